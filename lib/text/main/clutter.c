#include "text/main/clutter.h"

#include "text/conventions.h"
#include "text/names.h"

#include <pthread.h>

#define COMMENTS CLUTTER_KINDS

/* A word with an asterisk counts also as the start or the end of a longer one, such as docnav. */
static const char *const vocabulary[] = {
	[TRIMMING] =
		"meta date timestamp tags gallery slideshow carousel video player toc widget more "
		"next prev previous print follow hidden rating teaser popular tools signature",
	[NAVIGATION] =
		"*nav *menu *footer *sidebar *breadcrumb banner search toolbar pagination pager "
		"complementary contentinfo skip login feedback modal dialog popup cookie cookies consent",
	[CREDITS] = "*caption author byline bio credit credits disclaimer disclosure copyright",
	[PROMOTION] =
		"*share *sharing *social *related *advert *newsletter ad ads adv dfp promo promos "
		"sponsor sponsored cta signup subscribe subscription paywall recirc recommended "
		"recommendations trending",
	[COMMENTS] = "comment comments commentlist kommentar kommentare commentaire commentaires "
		     "comentario comentarios commenti",
};

typedef struct {
	Str text;
	Clutter kind;
	bool is_stem;
} Word;

/* A page has thousands of words, so each is compared only with those that start or end alike. */
typedef ARRAY(Word) Words;
static Words by_first[26], stems_by_last[26];

static void index_vocabulary(void)
{
	for (Clutter kind = TRIMMING; kind <= COMMENTS; kind++) {
		for (Str rest = str_of(vocabulary[kind]); rest.n;) {
			Str text = str_cut(&rest, ' ');
			Word word = {str_from(text, text.p[0] == '*'), kind, text.p[0] == '*'};
			PUSH(by_first[word.text.p[0] - 'a'], word);
			if (word.is_stem)
				PUSH(stems_by_last[text.p[text.n - 1] - 'a'], word);
		}
	}
}

/* A bit for each kind that the words of a class or an id name. */
static unsigned kinds_in(Str name)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	pthread_once(&once, index_vocabulary);
	unsigned kinds = 0;
	char letters[LONGEST_WORD];
	Str rest = str_upto(name, LONGEST_CLASS);
	for (Str text; (text = name_next_word(&rest, letters)).n;) {
		/* The "ad" of a hexadecimal hash is no word. */
		if (text.n == 2 && ((rest.n && ascii_digit(rest.p[0])) ||
				    (rest.p - name.p > 2 && ascii_digit(rest.p[-3]))))
			continue;
		const Words *words = &by_first[text.p[0] - 'a'];
		for (const Word *word = words->at; word && word < words->at + words->n; word++)
			if ((word->is_stem ? text.n >= word->text.n : text.n == word->text.n) &&
			    text.p[1] == word->text.p[1] && str_starts(text, word->text) &&
			    !str_eq(text, S("shared")))
				kinds |= 1U << word->kind;
		words = &stems_by_last[text.p[text.n - 1] - 'a'];
		for (size_t i = 0; i < words->n; i++)
			if (str_ends(text, words->at[i].text))
				kinds |= 1U << words->at[i].kind;
	}
	return kinds;
}

/* A section's id is made from its heading, which may be about menus or sharing. */
static Str id_of(const Blocks *blocks, uint32_t index)
{
	const DomNode *node = &blocks->dom->nodes.at[index];
	bool titled = blocks->contents[index].headings &&
		      (blocks->contents[index].prose ||
		       str_contains(class_of(blocks->dom, index), S("sect")));
	if (titled ||
	    (node->element != EL_DIV && node->element != EL_UL && node->element != EL_TABLE))
		return S("");
	Str id = dom_attribute(blocks->dom, node, S("id"));
	size_t hyphens = 0;
	for (size_t i = 0; i < MIN(id.n, LONGEST_CLASS); i++)
		hyphens += id.p[i] == '-';
	return hyphens > 4 && blocks->contents[index].prose ? S("") : id;
}

static Clutter clutter_of_element(Element element)
{
	switch (element) {
	case EL_NAV:
	case EL_FOOTER:
	case EL_DIALOG:
	case EL_SELECT:
	case EL_NOSCRIPT:
	case EL_VIDEO:
	case EL_AUDIO:
	case EL_FORM:
		return NAVIGATION;
	case EL_ASIDE:
	case EL_HEADER:
	case EL_BUTTON:
		return TRIMMING;
	default:
		return element == EL_FIGCAPTION ? CREDITS : NO_CLUTTER;
	}
}

static bool is_link_list(const Blocks *blocks, uint32_t index)
{
	Element element = blocks->dom->nodes.at[index].element;
	return element_is(element, OWN_LINE) && !element_is(element, HEADING) && element != EL_LI &&
	       element != EL_TR &&
	       blocks->contents[index].linked > 0.6F * blocks->contents[index].text;
}

Clutter clutter_named(const Blocks *blocks, uint32_t index)
{
	const Dom *dom = blocks->dom;
	const DomNode *node = &dom->nodes.at[index];
	if (node->is_text)
		return NO_CLUTTER;
	unsigned kinds = 1U << clutter_of_element(node->element) |
			 (unsigned)is_link_list(blocks, index) << LINKS;
	if (node->size)
		kinds |= kinds_in(class_of(dom, index)) | kinds_in(id_of(blocks, index)) |
			 kinds_in(dom_attribute(dom, node, S("role")));
	if (!node->element)
		kinds |= kinds_in(node->name);
	Clutter kind = PROMOTION;
	while (kind && !(kinds & 1U << kind))
		kind--;
	return kind && is_note(dom, index) ? NO_CLUTTER : kind;
}

bool is_signature(const Blocks *blocks, uint32_t index)
{
	Str classes = class_of(blocks->dom, index);
	return element_is(blocks->dom->nodes.at[index].element, OWN_LINE) &&
	       name_has_word(classes, S("signature sig postsignature postprofile")) &&
	       !name_has_word(classes, S("has with no"));
}

bool is_comments(const Blocks *blocks, uint32_t index)
{
	const Dom *dom = blocks->dom;
	const DomNode *node = &dom->nodes.at[index];
	Element element = node->element;
	if (node->is_text || (element && !element_is(element, OWN_LINE)) ||
	    element_is(element, HEADING | PRESERVES) || element == EL_MAIN)
		return false;
	unsigned kinds = kinds_in(class_of(dom, index)) |
			 kinds_in(dom_attribute(dom, node, S("id"))) |
			 kinds_in(dom_attribute(dom, node, S("itemtype"))) |
			 (element ? 0 : kinds_in(node->name));
	return kinds & 1U << COMMENTS;
}

bool is_comment_control(const Blocks *blocks, uint32_t index)
{
	enum { LONGEST_CONTROL = 40 };
	const Contents *contents = &blocks->contents[index];
	const DomNode *node = &blocks->dom->nodes.at[index];
	if (node->element == EL_FORM || node->element == EL_BUTTON || node->element == EL_NAV ||
	    node->element == EL_SELECT || node->element == EL_NOSCRIPT ||
	    name_has_word(dom_attribute(blocks->dom, node, S("id")), S("respond")))
		return true;
	return contents->text < LONGEST_CONTROL &&
	       (node->element == EL_A || contents->linked > 0) &&
	       name_has_word(class_of(blocks->dom, index),
			     S("reply actions vote votes like share report flag edit permalink"));
}

/* Whether `text` is one of the labels, in any case, and at most `slack` bytes more. */
static bool starts_with_any(Str text, Str labels, size_t slack)
{
	while (labels.n) {
		Str label = str_cut(&labels, ',');
		if (ascii_lower(text.p[0]) == label.p[0] && str_case_starts(text, label) &&
		    text.n - label.n <= slack)
			return true;
	}
	return false;
}

/* A header of one line with several links, such as to the next and the previous page. */
static bool is_bar(const Blocks *blocks, const Block *block)
{
	uint32_t node = block->holder;
	for (int level = 0; level < 3; level++, node = blocks->dom->nodes.at[node].parent) {
		const Contents *contents = &blocks->contents[node];
		if (contents->blocks > 1 || contents->links < 3 || contents->headings)
			return false;
		if (str_eq(class_of(blocks->dom, node), S("header")))
			return true;
	}
	return false;
}

bool is_clutter_label(const Blocks *blocks, const Block *block)
{
	enum { LONGEST_LABEL = 50 };
	bool story = blocks->genre.kind == STORY, brief = block->contents.text < LONGEST_LABEL;
	bool linked = story && block->contents.linked > 0.5F * block->contents.text;
	if (is_bar(blocks, block))
		return true;
	if (!brief && !linked)
		return false;
	Str start = str_trim(dom_text(blocks->dom, &blocks->dom->nodes.at[block->first]));
	if (block->first == block->last &&
	    starts_with_any(start, S("advertisement,anzeige,publicité,publicidad,pubblicità"), 2))
		return true;
	/* A button that would unfold a table of contents, or a link past the menus. */
	if (block->contents.linked >= block->contents.text &&
	    starts_with_any(start, S("on this page,skip to content,skip to main content"), 0))
		return true;
	return blocks->genre.kind != MANUAL &&
	       (starts_with_any(
			start,
			S("share this,share on,story continues,article continues,scroll to continue"),
			SIZE_MAX) ||
		(story &&
		 starts_with_any(
			 start,
			 S("related,read more,read also,also read,read next,see also,more:,"
			   "you may also,you might also,recommended,more from,more on,follow us,sign up,subscribe,click here,"
			   "continue reading,advertisement,lire aussi,à lire aussi,a lire aussi,lesen sie auch,mehr zum thema,lee también,leia também"),
			 SIZE_MAX)));
}
