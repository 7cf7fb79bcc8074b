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

/* GitHub keeps a heading's letters, marks, digits, _ and -. A repeat gains -1, -2 and so on. */
Str heading_slug(Buf *slug, Str title, Map *used)
{
	enum { KEPT = UC_CATEGORY_MASK_M | UC_CATEGORY_MASK_Nd | UC_CATEGORY_MASK_Pc };
	size_t size = slug->n = 0;
	uint8_t *lower = u8_tolower((const uint8_t *)title.p, title.n, NULL, NULL, NULL, &size);
	for (size_t at = 0, length; lower && at < size; at += MAX(length, 1)) {
		uint32_t c = 0;
		length = utf8_decode((Str){(const char *)lower + at, size - at}, &c);
		if (c == ' ' || c == '-')
			buf_addc(slug, '-');
		else if (uc_is_property_alphabetic(c) || uc_is_general_category_withtable(c, KEPT))
			utf8_add(slug, c);
	}
	free(lower);
	size_t *repeats = map_get(used, buf_str(slug));
	for (size_t length = slug->n; map_get(used, buf_str(slug));) {
		slug->n = length;
		buf_printf(slug, "-%zu", ++*repeats);
	}
	map_put(used, buf_str(slug), mem_new(sizeof *repeats));
	return buf_str(slug);
}

void fragments_pass_heading(Fragments *fragments, uint32_t end, const Phrase *heading)
{
	if (!fragments->relinker.anchor)
		return;
	Str title = buf_str(&heading->text),
	    slug = heading_slug(&fragments->slug, title, &fragments->slugs);
	/* Viewers differ on the slug of an image or a formula. A line break is written as a space.
	 */
	bool is_text = str_find(title, '\n') == title.n;
	for (size_t i = 0; i < heading->runs.n; i++)
		is_text &= heading->runs.at[i].style.typeface < IMAGE;
	offer_ids(fragments, end, is_text ? slug : S(""));
}

void fragments_free(Fragments *fragments)
{
	map_free(&fragments->ids, NULL);
	map_free(&fragments->slugs, free);
	buf_free(&fragments->slug);
	buf_free(&fragments->scratch);
	buf_free(&fragments->anchors);
}
