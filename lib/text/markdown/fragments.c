#include "text/markdown/fragments.h"

#include "base/utf8.h"

#include <unicase.h>
#include <unictype.h>

static void offer_id(Fragments *fragments, Str source, Str slug)
{
	Str id = html_value(source, &fragments->scratch);
	if (!id.n || str_find(id, '\n') < id.n || map_get(&fragments->ids, id))
		return;
	map_put(&fragments->ids, id, fragments);
	if (fragments->relinker.anchor(fragments->relinker.context, id, slug) && !slug.n) {
		buf_add(&fragments->anchors, S("<a id=\""));
		html_escape(&fragments->anchors, id, "\"");
		buf_add(&fragments->anchors, S("\"></a>"));
	}
}

static void offer_ids(Fragments *fragments, uint32_t end, Str slug)
{
	const Dom *dom = fragments->dom;
	for (; fragments->next < end; fragments->next++) {
		const DomNode *node = &dom->nodes.at[fragments->next];
		/* A permalink is hidden, and may have its heading's id. */
		if (node->hidden && (node->element != EL_A || dom->nodes.at[node->parent].hidden))
			continue;
		offer_id(fragments, dom_attribute(dom, node, S("id")), slug);
		if (node->element == EL_A)
			offer_id(fragments, dom_attribute(dom, node, S("name")), slug);
	}
}

void fragments_pass(Fragments *fragments, uint32_t end)
{
	if (fragments->relinker.anchor)
		offer_ids(fragments, end, S(""));
}

/* GitHub keeps letters, digits, marks, _ and -, in lower case, and makes each space a hyphen. */
static void set_slug(Buf *slug, Str text)
{
	enum {
		KEPT = UC_CATEGORY_MASK_L | UC_CATEGORY_MASK_M | UC_CATEGORY_MASK_Nd |
		       UC_CATEGORY_MASK_Nl | UC_CATEGORY_MASK_Pc
	};
	for (slug->n = 0; text.n;) {
		uint32_t c = 0;
		size_t length = utf8_decode(text, &c);
		text = str_from(text, MAX(length, 1));
		if (c == ' ' || c == '\n' || c == '-')
			buf_addc(slug, '-');
		else if (uc_is_general_category_withtable(c, KEPT))
			utf8_add(slug, uc_tolower(c));
	}
}

/* The second heading with one slug gets SLUG-1, or the next such that is free. */
static void number_slug(Fragments *fragments)
{
	Buf *slug = &fragments->slug;
	size_t *repeats = map_get(&fragments->slugs, buf_str(slug));
	for (size_t length = slug->n; map_get(&fragments->slugs, buf_str(slug));) {
		slug->n = length;
		buf_printf(slug, "-%zu", ++*repeats);
	}
	map_put(&fragments->slugs, buf_str(slug), mem_new(sizeof *repeats));
}

void fragments_pass_heading(Fragments *fragments, uint32_t end, const Phrase *heading)
{
	if (!fragments->relinker.anchor)
		return;
	set_slug(&fragments->slug, buf_str(&heading->text));
	number_slug(fragments);
	/* Viewers differ on the slug of an image or a formula. */
	bool is_text = true;
	for (size_t i = 0; i < heading->runs.n; i++)
		is_text &= heading->runs.at[i].style.typeface < IMAGE;
	offer_ids(fragments, end, is_text ? buf_str(&fragments->slug) : S(""));
}

void fragments_free(Fragments *fragments)
{
	map_free(&fragments->ids, NULL);
	map_free(&fragments->slugs, free);
	buf_free(&fragments->slug);
	buf_free(&fragments->scratch);
	buf_free(&fragments->anchors);
}
