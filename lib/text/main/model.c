#include "text/main/model.h"

#include "text/main/clues.h"
#include "text/main/features.h"

#include <math.h>
#include <pthread.h>

/* train.py has the same numbers. */
enum { TREES = 72, TREE_DEPTH = 5, LEAVES = 1 << TREE_DEPTH };
#define HOPELESS 0.04F /* a belief below this is not worth revising */

enum { BATCH = 12, CLEAR_ODDS = 3 };

/* A complete binary tree. The children of split i are 2i + 1 and 2i + 2, and then the leaves. */
typedef struct {
	uint8_t feature[LEAVES - 1];
	float threshold[LEAVES - 1];
	float leaf[LEAVES];
} DecisionTree;

static const DecisionTree forest[TREES] = {
#include "text/main/trees.def"
};

static const struct {
	const char *clue;
	float weight;
} weights[] = {
#include "text/main/weights.def"
};

/* Most clues have no weight, and a page has thousands. Looking them up in a Map is too slow. */
enum { SLOT_BITS = 13, SLOTS = 1 << SLOT_BITS };
_Static_assert(COUNT(weights) < SLOTS / 2, "the table of weights is too full");

typedef struct {
	uint32_t hash; /* 0 if the slot is free */
	float weight;
} WeightSlot;

static WeightSlot slots[SLOTS];

/* FNV-1a. Two clues that collide would only share a weight. */
static uint32_t hash_of(Str clue)
{
	uint32_t hash = 2166136261U;
	for (size_t i = 0; i < clue.n; i++)
		hash = (hash ^ (unsigned char)clue.p[i]) * 16777619U;
	return hash | 1;
}

static WeightSlot *slot_of(uint32_t hash)
{
	size_t i = hash >> (32 - SLOT_BITS);
	while (slots[i].hash && slots[i].hash != hash)
		i = (i + 1) % SLOTS;
	return &slots[i];
}

static void index_weights(void)
{
	for (size_t i = 0; i < COUNT(weights); i++) {
		uint32_t hash = hash_of(str_of(weights[i].clue));
		*slot_of(hash) = (WeightSlot){hash, weights[i].weight};
	}
}

static void add_weight(void *sum, Str clue)
{
	*(float *)sum += slot_of(hash_of(clue))->weight;
}

static float probability(float log_odds)
{
	return 1 / (1 + expf(-log_odds));
}

static void believe_clues(Blocks *blocks)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	pthread_once(&once, index_weights);
	const Dom *dom = blocks->dom;
	float *sums = mem_new(dom->nodes.n * sizeof *sums); /* of each node and its ancestors */
	add_weight(&sums[0], S("always"));
	for (uint32_t i = 1; i < dom->nodes.n; i++) {
		sums[i] = sums[dom->nodes.at[i].parent];
		if (blocks->contents[i].text > 0 && sums[i] > -CLEAR_ODDS - 1)
			clues_of_element(blocks, i, add_weight, &sums[i]);
	}
	for (Block *block = blocks->at; block < blocks->at + blocks->n; block++) {
		float sum = sums[block->longest];
		if (sum > -CLEAR_ODDS - 1)
			clues_of_text(blocks, block, add_weight, &sum);
		block->belief = probability(sum);
	}
	free(sums);
}

/* Goes down a batch of trees a level at a time, so that the processor can overlap their steps. */
static float ask_batch(const DecisionTree *trees, const float *features)
{
	unsigned at[BATCH] = {0};
	for (int level = 0; level < TREE_DEPTH; level++)
#pragma GCC unroll 12
		for (size_t i = 0; i < BATCH; i++)
			at[i] = 2 * at[i] + 1 +
				(features[trees[i].feature[at[i]]] > trees[i].threshold[at[i]]);
	float sum = 0;
	for (size_t i = 0; i < BATCH; i++)
		sum += trees[i].leaf[at[i] - (LEAVES - 1)];
	return sum;
}

/* Later trees make ever smaller corrections, so a clear case does without them. */
static float vote(const float *features)
{
	float log_odds = 0;
	for (size_t i = 0; i < TREES && fabsf(log_odds) < CLEAR_ODDS; i += BATCH)
		log_odds += ask_batch(forest + i, features);
	return probability(log_odds);
}

static void revise_beliefs(Blocks *blocks)
{
	Survey *survey = survey_new(blocks);
	for (size_t i = 0; i < blocks->n; i++) {
		float features[FEATURE_COUNT];
		if (blocks->at[i].belief < HOPELESS)
			continue;
		features_of_block(survey, i, features);
		blocks->at[i].belief = vote(features);
	}
	survey_free(survey);
}

void model_set_beliefs(Blocks *blocks)
{
	believe_clues(blocks);
	revise_beliefs(blocks);
}
