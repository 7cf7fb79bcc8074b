#include "text/main/features.h"

#include <assert.h>

/* What is known of an element once its blocks have beliefs. "Likely" text is weighted by them. */
typedef struct {
	float likely;
	float direct; /* the likely text of the blocks that are its children */
	float depth;
	uint32_t group;   /* the nearest ancestor that holds more blocks */
	uint32_t section; /* the nearest that is an article, main, nav, aside, header or footer */
	uint32_t meeting; /* the nearest that is or holds the core */
} Branch;

/* A block's belief, and the sums over the blocks before it. */
typedef struct {
	float belief, text, likely, prose;
	float heading_belief, since_heading;
} Step;

struct Survey {
	const Blocks *blocks;
	Branch *branches; /* by node */
	Step *steps;      /* by block, with one more for the totals */
	uint32_t core;    /* the element with the most likely text in blocks of its own */
	uint32_t body;    /* the element that best holds the likely text and nothing else */
	size_t title;     /* the block of the likeliest h1 */
};

static float share(float part, float whole)
{
	return part / (whole + 1);
}

static bool is_landmark(Element element)
{
	return element == EL_ARTICLE || element == EL_MAIN || element == EL_NAV ||
	       element == EL_ASIDE || element == EL_HEADER || element == EL_FOOTER ||
	       element == EL_FORM || element == EL_FIGURE;
}

static bool holds(const Survey *survey, uint32_t outer, uint32_t inner)
{
	return outer <= inner && inner < survey->blocks->dom->nodes.at[outer].end;
}

static void place_branches(Survey *survey)
{
	const Dom *dom = survey->blocks->dom;
	const Contents *contents = survey->blocks->contents;
	for (uint32_t i = 1; i < dom->nodes.n; i++) {
		uint32_t parent = dom->nodes.at[i].parent;
		Branch *branch = &survey->branches[i], *outer = &survey->branches[parent];
		branch->depth = outer->depth + 1;
		branch->group =
			contents[parent].blocks > contents[i].blocks ? parent : outer->group;
		branch->section = is_landmark(dom->nodes.at[i].element) ? i : outer->section;
	}
}

static uint32_t group_of(const Survey *survey, const Block *block)
{
	bool alone = survey->blocks->contents[block->holder].blocks <= 1;
	return alone ? survey->branches[block->holder].group : block->holder;
}

static void sum_blocks(Survey *survey)
{
	const Blocks *blocks = survey->blocks;
	Step sums = {0};
	float best_title = -1;
	for (size_t i = 0; i < blocks->n; i++) {
		const Block *block = &blocks->at[i];
		Element element = blocks->dom->nodes.at[block->holder].element;
		float likely = block->belief * block->contents.text;
		sums.belief = block->belief;
		survey->steps[i] = sums;
		sums.text += block->contents.text;
		sums.prose += block->contents.prose;
		sums.likely += likely;
		sums.since_heading++;
		if (element_is(element, HEADING)) {
			sums.heading_belief = block->belief;
			sums.since_heading = 0;
		}
		if (element == EL_H1 && likely > best_title) {
			best_title = likely;
			survey->title = i;
		}
		survey->branches[block->first].likely = likely;
		survey->branches[group_of(survey, block)].direct += likely;
	}
	survey->steps[blocks->n] = sums;
}

static void sum_branches(Survey *survey)
{
	const Dom *dom = survey->blocks->dom;
	Branch *branches = survey->branches;
	float total = survey->steps[survey->blocks->n].likely, best_fit = 0;
	for (uint32_t i = (uint32_t)dom->nodes.n; i--;) {
		if (!branches[i].likely && !branches[i].direct)
			continue;
		if (i)
			branches[dom->nodes.at[i].parent].likely += branches[i].likely;
		if (branches[i].direct > branches[survey->core].direct)
			survey->core = i;
		float fit = share(branches[i].likely, survey->blocks->contents[i].text + total);
		if (fit > best_fit) {
			best_fit = fit;
			survey->body = i;
		}
	}
	for (uint32_t i = 1; i < dom->nodes.n; i++)
		branches[i].meeting = holds(survey, i, survey->core)
					      ? i
					      : branches[dom->nodes.at[i].parent].meeting;
}

Survey *survey_new(const Blocks *blocks)
{
	Survey *survey = mem_new(sizeof *survey);
	survey->blocks = blocks;
	survey->branches = mem_new(blocks->dom->nodes.n * sizeof(Branch));
	survey->steps = mem_new((blocks->n + 1) * sizeof(Step));
	place_branches(survey);
	sum_blocks(survey);
	sum_branches(survey);
	return survey;
}

void survey_free(Survey *survey)
{
	free(survey->branches);
	free(survey->steps);
	free(survey);
}

/* Each of the functions below writes some features at `to`, and returns where the next goes. */

static float *describe_text(float *to, const Survey *survey, const Block *block)
{
	Element element = survey->blocks->dom->nodes.at[block->holder].element;
	float size = block->contents.text;
	*to++ = size;
	*to++ = share(block->contents.linked, size);
	*to++ = share(block->bold, size);
	*to++ = share(block->italic, size);
	*to++ = share(block->digits, block->sampled);
	*to++ = share(block->capitals, block->spaces);
	*to++ = share(block->marks, block->sampled);
	*to++ = (float)(block->final == '.' ? 2 : block->final == '?' || block->final == ':');
	*to++ = block->copies;
	*to++ = block->in_title;
	*to++ = block->in_description;
	*to++ = block->since_image;
	*to++ = block->repeats;
	*to++ = (float)(element == EL_P);
	*to++ = (float)(element == EL_LI);
	*to++ = (float)(element == EL_TR || element == EL_PRE || element == EL_DT ||
			element == EL_DD);
	*to++ = element_is(element, HEADING) ? (float)(1 + EL_H6 - element) : 0;
	return to;
}

static float *describe_element(float *to, const Survey *survey, uint32_t node)
{
	const Contents *contents = &survey->blocks->contents[node];
	float likely = survey->branches[node].likely;
	*to++ = share(likely, contents->text);
	*to++ = share(likely, survey->steps[survey->blocks->n].likely);
	*to++ = share(contents->linked, contents->text);
	*to++ = share(contents->text, contents->blocks);
	*to++ = share(contents->prose, survey->blocks->contents[0].prose);
	*to++ = contents->blocks;
	*to++ = share(contents->images, contents->blocks);
	*to++ = share(contents->fields, contents->blocks);
	*to++ = share(contents->headings, contents->blocks);
	return to;
}

/* The likely share of the text in the blocks from `start` to before `end`. */
static float likely_between(const Survey *survey, size_t start, size_t end)
{
	const Step *from = &survey->steps[start], *to = &survey->steps[MIN(end, survey->blocks->n)];
	return share(to->likely - from->likely, to->text - from->text);
}

static float *describe_neighbours(float *to, const Survey *survey, size_t index)
{
	const Blocks *blocks = survey->blocks;
	size_t neighbours[] = {index - (index > 0), index + (index + 1 < blocks->n)};
	for (size_t i = 0; i < COUNT(neighbours); i++) {
		const Block *other = &blocks->at[neighbours[i]];
		*to++ = survey->steps[neighbours[i]].belief;
		*to++ = other->contents.text;
		*to++ = share(other->contents.linked, other->contents.text);
		*to++ = survey->branches[other->holder].depth -
			survey->branches[blocks->at[index].holder].depth;
	}
	for (size_t reach = 3; reach <= 12; reach *= 4) {
		*to++ = likely_between(survey, index - MIN(index, reach), index);
		*to++ = likely_between(survey, index + 1, index + 1 + reach);
	}
	*to++ = survey->steps[index].heading_belief;
	*to++ = survey->steps[index].since_heading;
	return to;
}

static float *describe_place(float *to, const Survey *survey, size_t index)
{
	const Block *block = &survey->blocks->at[index];
	const Step *step = &survey->steps[index], *total = &survey->steps[survey->blocks->n];
	const Step *title = &survey->steps[survey->title];
	const Branch *branches = survey->branches, *branch = &branches[block->holder];
	*to++ = share(step->text, total->text);
	*to++ = share(step->likely, total->likely);
	*to++ = share(total->likely - step[1].likely, total->likely);
	*to++ = (float)index - (float)survey->title;
	*to++ = step->prose - title->prose;
	*to++ = (step->text - step->likely) - (title->text - title->likely);
	*to++ = holds(survey, survey->body, block->first);
	*to++ = holds(survey, branch->section, survey->core);
	*to++ = branch->depth - branches[branch->meeting].depth;
	*to++ = branches[survey->core].depth - branches[branch->meeting].depth;
	*to++ = share(branches[branch->meeting].likely,
		      survey->blocks->contents[branch->meeting].text);
	*to++ = (float)(block->first < survey->core ? -1
						    : !holds(survey, survey->core, block->first));
	*to++ = share(branches[group_of(survey, block)].direct, branches[survey->core].direct);
	return to;
}

static float *describe_page(float *to, const Survey *survey)
{
	const Contents *page = &survey->blocks->contents[0], *core = page + survey->core;
	float likely = survey->steps[survey->blocks->n].likely;
	*to++ = survey->blocks->genre.is_article;
	*to++ = survey->blocks->genre.is_product;
	*to++ = likely;
	*to++ = survey->blocks->genre.script_size;
	*to++ = survey->blocks->genre.metas;
	*to++ = share(page->code, page->blocks);
	*to++ = share(page->images, page->blocks);
	*to++ = share(likely, page->text);
	*to++ = share(page->prose, page->text);
	*to++ = share(survey->branches[survey->core].direct, likely);
	*to++ = share(survey->branches[survey->core].likely, likely);
	*to++ = share(survey->branches[survey->core].likely, core->text);
	*to++ = share(survey->branches[survey->body].likely, page[survey->body].text);
	*to++ = share(survey->branches[survey->body].likely, likely);
	return to;
}

void features_of_block(const Survey *survey, size_t index, float features[FEATURE_COUNT])
{
	const Block *block = &survey->blocks->at[index];
	float *to = features;
	*to++ = survey->steps[index].belief;
	*to++ = survey->blocks->contents[block->holder].links;
	to = describe_text(to, survey, block);
	uint32_t group = group_of(survey, block);
	for (int level = 0; level < 4; level++, group = survey->branches[group].group)
		to = describe_element(to, survey, group);
	to = describe_element(to, survey, survey->branches[block->holder].section);
	to = describe_neighbours(to, survey, index);
	to = describe_place(to, survey, index);
	to = describe_page(to, survey);
	assert(to == features + FEATURE_COUNT);
}
