#include "text/main/region.h"

#include "text/main/clutter.h"
#include "text/names.h"

/* Sums over the blocks within a node. */
typedef struct {
	float likely;  /* its text, weighted by belief */
	float chosen;  /* the text of the blocks that the model alone would keep */
	float unnamed; /* its text that is not clutter */
	float gain;    /* how much better it is to keep that text than to leave it */
	bool clutter;  /* it is clutter, or within some */
} Tally;

typedef struct {
	Blocks *blocks;
	const DomNode *nodes;
	uint32_t count; /* of nodes */
	GenreKind genre;
	Tally *tallies; /* by node; a block's are at its longest text */
	float cutoff;
	uint32_t headed_main; /* of a manual, which has nothing beside it; or 0 */
	uint32_t first, last; /* the nodes between which a name could change what is kept */
} Chooser;

/*
 * The least belief worth keeping. The expected F1 of a choice of blocks is highest when it takes
 * those whose belief is over half of that F1, which a few steps from a first guess find.
 */
static float find_cutoff(const Blocks *blocks)
{
	float cutoff = 0;
	for (int step = 0; step < 5; step++) {
		double likely = 0, kept = 0, kept_likely = 0;
		for (const Block *block = blocks->at; block < blocks->at + blocks->n; block++) {
			double size = block->contents.text;
			likely += size * block->belief;
			kept += block->belief >= cutoff ? size : 0;
			kept_likely += block->belief >= cutoff ? size * block->belief : 0;
		}
		cutoff = (float)(kept_likely / (kept + likely + 1));
	}
	return cutoff;
}

static bool holds(const Chooser *chooser, uint32_t outer, uint32_t inner)
{
	return outer <= inner && inner < chooser->nodes[outer].end;
}

static float unlinked(const Contents *contents)
{
	return contents->text - contents->linked;
}

static void tally_beliefs(Chooser *chooser)
{
	Blocks *blocks = chooser->blocks;
	Tally *tallies = chooser->tallies;
	for (Block *block = blocks->at; block < blocks->at + blocks->n; block++) {
		block->kept = block->belief >= chooser->cutoff;
		tallies[block->longest].likely = block->belief * block->contents.text;
		tallies[block->longest].chosen = block->kept ? block->contents.text : 0;
	}
	for (uint32_t i = chooser->count - 1; i; i--) {
		tallies[chooser->nodes[i].parent].likely += tallies[i].likely;
		tallies[chooser->nodes[i].parent].chosen += tallies[i].chosen;
	}
}

/* A name is only a hint. It counts unless the model's mean belief reaches this. */
static float belief_that_overrules(const Chooser *chooser, Clutter kind, uint32_t node)
{
	enum { NONE = 2 };
	static const float by_genre[][CLUTTER_KINDS] = {
		/* none, links, trimming, navigation, credits, promotion */
		[OTHER_PAGE] = {0, 0.15F, 0.4F, 0.7F, 0.4F, 0.4F},
		[STORY] = {0, 0.4F, 0.5F, 0.6F, 0.95F, 0.9F},
		[MANUAL] = {0, 0, 0, 0.5F, 0, 0.5F},
	};
	const Contents *contents = &chooser->blocks->contents[node];
	Element element = chooser->nodes[node].element;
	bool linked = contents->linked > 0.6F * contents->text, manual = chooser->genre == MANUAL;
	if (kind == PROMOTION && element != EL_TABLE && (linked || contents->prose < 200) &&
	    (linked || manual || !contents->headings))
		return NONE;
	if (linked &&
	    (element == EL_NAV || (kind && element == EL_ASIDE) || (kind == NAVIGATION && !manual)))
		return NONE;
	/* Books call a box of prose a sidebar. */
	if (manual && kind == NAVIGATION && contents->prose > 0.3F * contents->text)
		return 0.1F;
	return by_genre[chooser->genre][kind];
}

static bool is_declared_main(const Dom *dom, const DomNode *node)
{
	return node->element == EL_ARTICLE || is_main_element(dom, node);
}

static bool is_within_main(const Chooser *chooser, uint32_t node)
{
	for (int level = 0; level < 4 && (node = chooser->nodes[node].parent); level++)
		if (is_declared_main(chooser->blocks->dom, &chooser->nodes[node]))
			return true;
	return false;
}

/* A manual's list of a page's own sections is part of the page. */
static bool is_table_of_contents(const Chooser *chooser, uint32_t node)
{
	enum { NEAR = 16 };
	const Dom *dom = chooser->blocks->dom;
	uint32_t link = node, end = MIN(chooser->nodes[node].end, node + NEAR);
	while (link < end && chooser->nodes[link].element != EL_A)
		link++;
	if (link == end ||
	    !str_starts(dom_attribute(dom, &chooser->nodes[link], S("href")), S("#")))
		return false;
	uint32_t parent = chooser->nodes[node].parent;
	for (uint32_t i = parent + 1; i < MIN(node, parent + 4); i++)
		if (chooser->nodes[i].element == EL_H1)
			return true;
	return is_within_main(chooser, node);
}

static bool is_clutter(const Chooser *chooser, uint32_t node)
{
	const Contents *contents = &chooser->blocks->contents[node];
	const Tally *tally = &chooser->tallies[node];
	if (!contents->text || contents->code || chooser->nodes[node].is_text)
		return false;
	Element element = chooser->nodes[node].element;
	float share = tally->chosen / (chooser->tallies[0].chosen + 1);
	bool manual = chooser->genre == MANUAL, found;
	/* The wrappers of the content have all kinds of names, such as has-sidebar. */
	if (share > 0.5F) {
		found = (element == EL_NAV || element == EL_FOOTER) &&
			(share < 0.9F || (manual && contents->linked > 0.6F * contents->text));
	} else {
		Clutter kind = clutter_named(chooser->blocks, node);
		found = tally->likely < belief_that_overrules(chooser, kind, node) * contents->text;
	}
	return found && !(manual && is_table_of_contents(chooser, node));
}

/* A manual's section on the comments of a language has only the id that readers' comments have. */
static bool has_class_of_comments(const Chooser *chooser, uint32_t root)
{
	enum { NEAR = 32 };
	for (uint32_t i = root; i < MIN(chooser->nodes[root].end, root + NEAR); i++)
		if (element_is(chooser->nodes[i].element, OWN_LINE) &&
		    str_starts(class_of(chooser->blocks->dom, i), S("comment")))
			return true;
	return false;
}

/* Below a text, comments are no part of it however well they read. */
static bool is_commentary(const Chooser *chooser, uint32_t node, float text_before,
			  bool after_article)
{
	const Contents *contents = &chooser->blocks->contents[node];
	if (!contents->text || text_before < (chooser->genre == OTHER_PAGE ? 1000.0F : 150.0F))
		return false;
	bool doubted =
		chooser->tallies[node].likely < 0.3F * contents->text && contents->blocks > 1;
	if (doubted || chooser->genre == STORY)
		return is_comments(chooser->blocks, node);
	return chooser->genre == MANUAL && is_comments(chooser->blocks, node) &&
	       (after_article || has_class_of_comments(chooser, node));
}

/* Most nodes are in the header or the footer. Only in a manual may those come to be kept. */
static void find_span(Chooser *chooser)
{
	const Blocks *blocks = chooser->blocks;
	bool manual = chooser->genre == MANUAL;
	chooser->first = chooser->count;
	for (const Block *block = blocks->at; block < blocks->at + blocks->n; block++) {
		if (manual || block->kept) {
			chooser->first = MIN(chooser->first, block->first);
			chooser->last = block->last;
		}
	}
}

static void find_clutter(Chooser *chooser)
{
	Blocks *blocks = chooser->blocks;
	Tally *tallies = chooser->tallies;
	float text_before = 0;
	uint32_t article_end = chooser->count;
	for (uint32_t i = 1; i < chooser->count; i++) {
		tallies[i].clutter = tallies[chooser->nodes[i].parent].clutter;
		if (chooser->nodes[i].end <= chooser->first || i > chooser->last)
			continue;
		if (chooser->nodes[i].element == EL_ARTICLE && article_end == chooser->count &&
		    blocks->contents[i].headings && blocks->contents[i].prose)
			article_end = chooser->nodes[i].end;
		if (chooser->nodes[i].is_text) {
			text_before += tallies[i].clutter ? 0 : tallies[i].chosen;
		} else if (!tallies[i].clutter &&
			   is_commentary(chooser, i, text_before, i >= article_end)) {
			tallies[i].clutter = true;
			for (uint32_t j = i; j < chooser->nodes[i].end; j++)
				tallies[j].chosen = 0;
		} else if (!tallies[i].clutter) {
			tallies[i].clutter = is_clutter(chooser, i);
		}
	}
}

/* Applies the marks of the nodes to the blocks. */
static void drop_clutter(Chooser *chooser)
{
	enum { LEAST_DOCUMENT = 200 };
	Blocks *blocks = chooser->blocks;
	Tally *tallies = chooser->tallies;
	float lost = 0, left = 0;
	for (Block *block = blocks->at; block < blocks->at + blocks->n; block++) {
		Tally *tally = &tallies[block->longest];
		tally->clutter =
			(tallies[block->first].clutter && tallies[block->last].clutter) ||
			(block->first >= chooser->first && block->last <= chooser->last &&
			 !tallies[block->holder].clutter && is_clutter_label(blocks, block));
		lost += tally->clutter ? tally->chosen : 0;
		left += tally->clutter ? 0 : block->contents.text;
	}
	/*
	 * If the names disown much of what the model believes in, it is the names that are wrong.
	 * But a manual's menu may be far longer than its page.
	 */
	bool misnamed = lost > 0.3F * tallies[0].chosen;
	bool only_prose = chooser->genre == MANUAL && left >= LEAST_DOCUMENT;
	for (Block *block = blocks->at; block < blocks->at + blocks->n; block++) {
		Tally *tally = &tallies[block->longest];
		if (misnamed && tally->chosen > 0 && (block->contents.prose || !only_prose))
			tally->clutter = false;
		block->kept &= !tally->clutter;
	}
}

static void tally_gains(Chooser *chooser)
{
	Blocks *blocks = chooser->blocks;
	Tally *tallies = chooser->tallies;
	float cutoff = chooser->cutoff * (chooser->genre == MANUAL ? 0.6F : 1);
	for (Block *block = blocks->at; block < blocks->at + blocks->n; block++) {
		Tally *tally = &tallies[block->longest];
		tally->unnamed = tally->clutter ? 0 : block->contents.text;
		tally->gain = tally->unnamed * (block->belief - cutoff);
	}
	for (uint32_t i = chooser->count - 1; i; i--) {
		tallies[chooser->nodes[i].parent].unnamed += tallies[i].unnamed;
		tallies[chooser->nodes[i].parent].gain += tallies[i].gain;
	}
}

/* A manual may have an article for each of a page's entries. */
static bool is_whole_main(const Chooser *chooser, uint32_t node)
{
	const Dom *dom = chooser->blocks->dom;
	if (chooser->genre == MANUAL && chooser->nodes[node].element == EL_ARTICLE)
		EACH_CHILD (other, dom, chooser->nodes[node].parent)
			if (other != node && chooser->nodes[other].element == EL_ARTICLE)
				return false;
	return is_declared_main(dom, &chooser->nodes[node]);
}

/* The first main element with a headline, or 0. An article may be only a teaser for another page.
 */
static uint32_t find_headed_main(const Chooser *chooser)
{
	const Dom *dom = chooser->blocks->dom;
	for (uint32_t i = 1; i < chooser->count; i++) {
		const DomNode *node = &chooser->nodes[i];
		if (!chooser->blocks->contents[i].headings || !is_main_element(dom, node))
			continue;
		for (uint32_t j = i; j < node->end; j++)
			if (chooser->nodes[j].element == EL_H1 &&
			    chooser->blocks->contents[j].text > 0)
				return i;
		i = node->end - 1;
	}
	return 0;
}

/* The main element, if it holds most of the page's text outside links; or 0. */
static uint32_t find_main(const Chooser *chooser)
{
	const Contents *contents = chooser->blocks->contents;
	uint32_t found = 0;
	for (uint32_t i = 1; i < chooser->count; i++)
		if (unlinked(&contents[i]) > (found ? 0.9F : 0.5F) * unlinked(&contents[found]) &&
		    !chooser->nodes[i].is_text && is_whole_main(chooser, i))
			found = i;
	return found;
}

static bool is_called_content(const Chooser *chooser, uint32_t node)
{
	Str id = dom_attribute(chooser->blocks->dom, &chooser->nodes[node], S("id"));
	return str_listed(S("content main main-content"), ' ', id);
}

/*
 * The links beside an element are not the document's, if that element has the headline and all
 * other text. Or if it is called the content, and has nearly all other text.
 */
static uint32_t without_outer_links(const Chooser *chooser, uint32_t region)
{
	const Contents *contents = chooser->blocks->contents, *whole = &contents[region];
	uint32_t headline = region, end = chooser->nodes[region].end, inner = region;
	while (headline < end && chooser->nodes[headline].element != EL_H1)
		headline++;
	for (uint32_t i = region + 1; i < end; i++) {
		float beside = unlinked(whole) - unlinked(&contents[i]);
		if (!contents[i].prose || contents[i].blocks < 2)
			continue;
		if ((beside <= 0 && i < headline && holds(chooser, i, headline)) ||
		    (contents[i].prose >= 0.99F * whole->prose && contents[i].code == whole->code &&
		     beside < 0.3F * (whole->text - contents[i].text) &&
		     is_called_content(chooser, i)))
			inner = i;
	}
	return inner;
}

static bool is_part(Element element)
{
	return element == EL_P || element == EL_PRE || element == EL_UL || element == EL_OL ||
	       element == EL_DL || element == EL_LI || element == EL_DD || element == EL_TABLE ||
	       element == EL_TBODY;
}

/* The element that gains most, or one around it that the page calls main, or that costs little. */
static uint32_t choose_region(const Chooser *chooser)
{
	const Tally *tallies = chooser->tallies;
	bool manual = chooser->genre == MANUAL;
	uint32_t best = manual ? find_main(chooser) : 0;
	if (best || chooser->headed_main)
		return best ? best : chooser->headed_main;
	for (uint32_t i = 1; i < chooser->count; i++)
		if (tallies[i].gain >= tallies[best].gain && tallies[i].unnamed > 0 &&
		    !chooser->nodes[i].is_text)
			best = i;
	/* A list, a table or a paragraph is part of a document, and not the whole of one. */
	while (manual && is_part(chooser->nodes[best].element))
		best = chooser->nodes[best].parent;
	float most = tallies[best].unnamed * (manual ? 5 : 1.05F);
	float least_gain = tallies[best].gain - 0.01F * tallies[best].unnamed - 10;
	uint32_t region = best;
	for (uint32_t i = best; i && tallies[i].unnamed <= most; i = chooser->nodes[i].parent) {
		if (is_whole_main(chooser, i))
			return i;
		/* Not the body itself, which would bring in the site's banner and footer. */
		if (manual && tallies[i].gain >= least_gain &&
		    chooser->nodes[chooser->nodes[i].parent].element != EL_HTML &&
		    chooser->nodes[i].parent)
			region = i;
	}
	return manual ? without_outer_links(chooser, region) : region;
}

/* The element whose children are the paragraphs around this block. */
static uint32_t flow_of(const Chooser *chooser, const Block *block)
{
	uint32_t node = block->holder;
	while (node && chooser->blocks->contents[node].blocks <= 1)
		node = chooser->nodes[node].parent;
	return node;
}

/* Code, a heading, or part of a table or a list. */
static bool is_structure(const Blocks *blocks, const Block *block)
{
	const DomNode *nodes = blocks->dom->nodes.at, *part = &nodes[block->holder];
	Element element = (part->element == EL_P ? &nodes[part->parent] : part)->element;
	return element_is(element, HEADING | PRESERVES | TABLE_PART) || element == EL_LI ||
	       element == EL_DT || element == EL_DD;
}

static Element element_of(const Chooser *chooser, const Block *block)
{
	return chooser->nodes[block->holder].element;
}

/* Keeps what stands between two kept blocks. Unless `all`, only what is in the flow of one. */
static void fill_gaps(Chooser *chooser, uint32_t region, bool all)
{
	Blocks *blocks = chooser->blocks;
	Block *previous = NULL;
	for (Block *block = blocks->at; block < blocks->at + blocks->n; block++) {
		if (!block->kept)
			continue;
		if (previous && previous + 1 < block) {
			uint32_t before = flow_of(chooser, previous),
				 after = flow_of(chooser, block);
			bool inside = holds(chooser, region, previous->longest) &&
				      holds(chooser, region, block->longest);
			for (Block *gap = previous + 1; gap < block; gap++) {
				bool structure = is_structure(blocks, gap);
				bool in_text = before == after &&
					       (chooser->genre != OTHER_PAGE || structure ||
						(element_of(chooser, gap) == EL_P &&
						 !gap->contents.prose));
				bool in_flow = holds(chooser, before, gap->longest) ||
					       holds(chooser, after, gap->longest);
				gap->kept =
					!chooser->tallies[gap->longest].clutter &&
					(in_text || (inside && (all || (structure && in_flow))));
			}
		}
		previous = block;
	}
}

/* A paragraph straight after the headline, which is no byline or date. */
static bool is_lead(const Chooser *chooser, const Block *block)
{
	const Blocks *blocks = chooser->blocks;
	Element element = element_of(chooser, block);
	return (element == EL_P || element == EL_H2) && !block->contents.linked &&
	       block->contents.text >= 10 && block->digits < 0.1F * block->sampled &&
	       block->capitals < MAX(2, 0.6F * block->spaces) &&
	       chooser->nodes[block->holder].parent == chooser->nodes[block[-1].holder].parent &&
	       !clutter_named(blocks, block->holder);
}

static bool is_title(const Chooser *chooser, const Block *block)
{
	Element element = element_of(chooser, block);
	if (chooser->genre != MANUAL)
		return element == EL_H1;
	return !chooser->tallies[block->longest].clutter &&
	       block->contents.linked < 0.5F * block->contents.text &&
	       (element_is(element, HEADING) ||
		name_has_word(class_of(chooser->blocks->dom, block->holder), S("title")));
}

/* The headline and the lead often stand apart from the region, in a header just before it. */
static void keep_opening(Chooser *chooser)
{
	enum { NEAR = 8 }; /* blocks */
	Block *start = chooser->blocks->at, *end = start + chooser->blocks->n, *first = start;
	while (first < end && !(first->kept && element_of(chooser, first) != EL_H1))
		first++;
	Block *title = first;
	do {
		if (first == end || title == start || first - title == NEAR)
			return;
	} while (!is_title(chooser, --title));
	if (chooser->genre == STORY)
		title->kept = false; /* the page's title has a field of its own */
	for (Block *block = title; chooser->genre == MANUAL && block < first; block++)
		block->kept |= !chooser->tallies[block->longest].clutter;
	title[1].kept |= is_lead(chooser, title + 1);
}

/* A headline that is a link, straight before one that is not, is the name of the site. */
static void drop_site_name(const Chooser *chooser)
{
	Block *name = NULL, *end = chooser->blocks->at + chooser->blocks->n;
	for (Block *block = chooser->blocks->at; block < end; block++) {
		if (!block->kept)
			continue;
		if (element_of(chooser, block) != EL_H1)
			return;
		if (name && unlinked(&block->contents) > 0)
			name->kept = false;
		name = unlinked(&block->contents) > 0 ? NULL : block;
	}
}

/* Links after a text lead away from it. A story also ends with notes, often in italics. */
static void drop_closing_notes(Blocks *blocks)
{
	float text = 0, prose = 0;
	for (const Block *block = blocks->at; block < blocks->at + blocks->n; block++) {
		text += block->kept ? block->contents.text : 0;
		prose += block->kept ? block->contents.prose : 0;
	}
	float room = prose > 0.5F * text ? 0.2F * text : 0; /* more than that is no mere note */
	for (size_t i = blocks->n; i--;) {
		Block *block = &blocks->at[i];
		float most = 0.9F * block->contents.text;
		float least = blocks->genre.kind != STORY ? 0
			      : block->italic > most      ? 0.95F
							  : 0.55F;
		room -= block->kept ? block->contents.text : 0;
		if (block->kept &&
		    (room < 0 || (block->contents.linked < most && block->belief >= least)))
			return;
		block->kept = false;
	}
}

/* A thread has no one region, and names such as "comment" and "author" tell nothing there. */
static void keep_posts(Chooser *chooser)
{
	Blocks *blocks = chooser->blocks;
	Tally *tallies = chooser->tallies;
	for (uint32_t i = 1; i < chooser->count; i++)
		tallies[i].clutter = tallies[chooser->nodes[i].parent].clutter ||
				     (tallies[i].chosen < 0.3F * tallies[0].chosen &&
				      blocks->contents[i].text > 0 && is_signature(blocks, i));
	for (Block *block = blocks->at; block < blocks->at + blocks->n; block++) {
		block->kept |= block > blocks->at && block[-1].kept &&
			       element_is(element_of(chooser, block), PRESERVES);
		block->kept &= !tallies[block->longest].clutter;
	}
}

uint32_t region_keep(Blocks *blocks)
{
	Chooser chooser = {.blocks = blocks,
			   .nodes = blocks->dom->nodes.at,
			   .count = (uint32_t)blocks->dom->nodes.n,
			   .genre = blocks->genre.kind,
			   .cutoff = find_cutoff(blocks),
			   .tallies = mem_new(blocks->dom->nodes.n * sizeof(Tally))};
	tally_beliefs(&chooser);
	if (blocks->genre.is_forum) {
		keep_posts(&chooser);
		free(chooser.tallies);
		return 0;
	}
	find_span(&chooser);
	find_clutter(&chooser);
	drop_clutter(&chooser);
	tally_gains(&chooser);
	chooser.headed_main = chooser.genre == MANUAL ? find_headed_main(&chooser) : 0;
	uint32_t region = choose_region(&chooser);
	const Tally *whole = &chooser.tallies[region];
	bool manual = chooser.genre == MANUAL;
	bool fenced = manual && is_whole_main(&chooser, region);
	/* In a shop, the content is scattered among much that has no telling name. */
	bool dense = fenced || (chooser.genre != OTHER_PAGE &&
				whole->chosen > (manual ? 0.2F : 0.9F) * whole->unnamed);
	for (Block *block = blocks->at; block < blocks->at + blocks->n; block++) {
		if (!holds(&chooser, region, block->longest))
			block->kept &=
				!manual || (holds(&chooser, chooser.headed_main, block->longest) &&
					    block->belief > 0.6F &&
					    block->contents.linked <= 0.5F * block->contents.text);
		else if (manual && dense)
			block->kept = !chooser.tallies[block->longest].clutter;
	}
	fill_gaps(&chooser, region, dense);
	keep_opening(&chooser);
	drop_site_name(&chooser);
	if (!manual)
		drop_closing_notes(blocks);
	free(chooser.tallies);
	return region;
}
