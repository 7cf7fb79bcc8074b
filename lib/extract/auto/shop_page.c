#include "extract/auto/shop_page.h"

#include "base/utf8.h"
#include "html/looks.h"

#include <unictype.h>

enum { LONGEST_NAME = 300, LONGEST_BUTTON = 60 };

static void add_gap(Buf *out, char gap)
{
	if (out->n && out->p[out->n - 1] == ' ')
		out->p[out->n - 1] = gap;
	else if (out->n && out->p[out->n - 1] != '\n')
		buf_addc(out, gap);
}

/* A style may part what markup joins, as in <b>SKU 123</b><b>In stock</b>. */
static void part_from_last(Buf *out, Str text)
{
	uint32_t first;
	if (!out->n || !utf8_decode(text, &first))
		return;
	char last = out->p[out->n - 1];
	if (ascii_digit(last) && ascii_digit(text.p[0]))
		buf_addc(out, MARKUP_GAP);
	else if (ascii_digit(last) ? uc_is_alpha(first)
				   : uc_is_upper(first) && (ascii_letter(last) || (last & 0x80)))
		buf_addc(out, ' ');
}

void shop_add_text(Buf *out, Str text)
{
	part_from_last(out, text);
	for (size_t length; text.n; text = str_from(text, MAX(length, 1))) {
		uint32_t c = (unsigned char)text.p[0];
		length = c < 0x80 ? 1 : utf8_decode(text, &c);
		if (c > ' ' && c < 0x80)
			buf_addc(out, (char)c);
		else if (c <= ' ' || uc_is_general_category(c, UC_SPACE_SEPARATOR))
			add_gap(out, ' ');
		else if (uc_decimal_value(c) >= 0)
			buf_addc(out, (char)('0' + uc_decimal_value(c)));
		else if (c == 0x66B || c == 0x66C ||
			 c == 0xFF0C) /* Arabic marks, and a wide comma */
			buf_addc(out, c == 0x66B ? '.' : ',');
		else if (!uc_is_general_category(c, UC_FORMAT))
			utf8_add(out, c);
	}
}

static bool leads_away(const Dom *dom, const DomNode *node)
{
	Str href = node->element == EL_A ? dom_attribute(dom, node, S("href")) : S("");
	return href.n && href.p[0] != '#' && !str_case_starts(href, S("javascript:"));
}

static void add_node(ShopPage *shop, uint32_t index, bool shown)
{
	const Dom *dom = shop->dom;
	const DomNode *node = &dom->nodes.at[index];
	bool block = element_is(node->element, OWN_LINE | TABLE_PART) || node->element == EL_BUTTON;
	shown &= !element_is(node->element, UNSEEN) && node->element != EL_SELECT &&
		 node->element != EL_NOSCRIPT && !node->foreign;
	if (block)
		add_gap(&shop->text, '\n');
	shop->starts[index] = (uint32_t)shop->text.n;
	shop->within[index] = shop->within[node->parent];
	if (shown && node->is_text)
		shop_add_text(&shop->text, node->blank ? S(" ") : dom_text(dom, node));
	else if (shown)
		shop->within[index] |= (looks_hidden(dom, node) ? IN_HIDDEN : 0) |
				       (looks_struck(dom, node) ? IN_STRUCK : 0) |
				       (leads_away(dom, node) ? IN_LINK : 0);
	EACH_CHILD (child, dom, index)
		add_node(shop, child, shown);
	if (block)
		add_gap(&shop->text, '\n');
}

Str shop_text(const ShopPage *shop, uint32_t node)
{
	Str upto_end = str_upto(buf_str(&shop->text), shop->starts[shop->dom->nodes.at[node].end]);
	return str_trim(str_from(upto_end, shop->starts[node]));
}

uint32_t shop_node_at(const ShopPage *shop, const char *place)
{
	uint32_t low = 0, high = (uint32_t)shop->dom->nodes.n;
	while (high - low > 1) {
		uint32_t middle = low + (high - low) / 2;
		*(shop->starts[middle] <= place - shop->text.p ? &low : &high) = middle;
	}
	return low;
}

bool shop_is_named(const ShopPage *shop, uint32_t node, Words words)
{
	const DomNode *element = &shop->dom->nodes.at[node];
	for (uint32_t i = 0; !element->is_text && i < MIN(element->size, ATTRIBUTE_LIMIT); i++) {
		const Attribute *each = &shop->dom->attributes.at[element->start + i];
		if ((str_eq(each->name, S("class")) || str_eq(each->name, S("id")) ||
		     str_eq(each->name, S("name")) || str_eq(each->name, S("itemprop")) ||
		     str_starts(each->name, S("data-test")) ||
		     str_eq(each->name, S("data-price-type"))) &&
		    words_find(words, str_upto(each->value, LONGEST_NAME)).p)
			return true;
	}
	return !element->element && words_find(words, str_upto(element->name, LONGEST_NAME)).p;
}

bool shop_is_elsewhere(ShopPage *shop, uint32_t node)
{
	const DomNode *element = &shop->dom->nodes.at[node];
	if (!node || (node <= shop->title && shop->title < element->end) ||
	    element->element == EL_BODY)
		return false;
	if (!(shop->within[node] & ELSEWHERE_IS_KNOWN)) {
		bool elsewhere = shop_is_elsewhere(shop, element->parent) ||
				 element->element == EL_NAV || element->element == EL_FOOTER ||
				 element->element == EL_DIALOG ||
				 shop_is_named(shop, node, NAMES_ELSEWHERE);
		shop->within[node] |= ELSEWHERE_IS_KNOWN | (elsewhere ? IN_ELSEWHERE : 0);
	}
	return shop->within[node] & IN_ELSEWHERE;
}

/* A heading that the page's title repeats is best. A logo that links home is often an h1 too. */
static double score_title(const ShopPage *shop, uint32_t index, Str names)
{
	const DomNode *node = &shop->dom->nodes.at[index];
	Str text = shop_text(shop, index);
	if (node->is_text || text.n < 3 || text.n > LONGEST_NAME)
		return 0;
	double score = node->element == EL_H1                    ? 3
		       : element_is(node->element, HEADING)      ? 1
		       : shop_is_named(shop, index, NAMES_TITLE) ? 0.5
								 : 0;
	if (!score)
		return 0;
	unsigned within = shop->within[shop_node_at(shop, text.p)];
	return score + 3 * words_shared(text, names) + str_starts(names, text) -
	       (within & IN_LINK ? 2 : 0) - (within & IN_HIDDEN ? 1 : 0);
}

static bool buys(const ShopPage *shop, uint32_t index)
{
	const DomNode *node = &shop->dom->nodes.at[index];
	Element element = node->element;
	Str label = shop_text(shop, index);
	if (element == EL_DIV || element == EL_SPAN) /* a script may make a button of one */
		return label.n && label.n < LONGEST_BUTTON / 2 && node->end - index <= 2 &&
		       words_find(BUY, label).p && shop_is_named(shop, index, NAMES_BUY);
	if ((element != EL_BUTTON && element != EL_INPUT && element != EL_A) ||
	    str_case_eq(dom_attribute(shop->dom, node, S("type")), S("hidden")))
		return false;
	for (Str names = S("value alt title aria-label"); !label.n && names.n;)
		label = dom_attribute(shop->dom, node, str_cut(&names, ' '));
	return label.n < LONGEST_BUTTON &&
	       (words_find(BUY, label).p || shop_is_named(shop, index, NAMES_BUY));
}

static void find_button(ShopPage *shop)
{
	const Dom *dom = shop->dom;
	for (uint32_t i = shop->title + 1; i < dom->nodes.n && !shop->button; i++)
		shop->button = buys(shop, i) && !shop_is_elsewhere(shop, i) ? i : 0;
	shop->can_buy = shop->button && !(shop->within[shop->button] & IN_HIDDEN) &&
			!dom_attribute(dom, &dom->nodes.at[shop->button], S("disabled")).p &&
			!words_find(OUT_OF_STOCK, shop_text(shop, shop->button)).p;
	for (uint32_t i = shop->title + 1; i < dom->nodes.n && !shop->button; i++)
		if (dom->nodes.at[i].element == EL_INPUT &&
		    shop_is_named(shop, i, NAMES_QUANTITY) && !shop_is_elsewhere(shop, i))
			shop->button = i;
	for (shop->box = shop->button; shop->box > shop->title;)
		shop->box = dom->nodes.at[shop->box].parent;
}

void shop_page_read(ShopPage *shop, const Dom *dom, Str names)
{
	*shop = (ShopPage){.dom = dom,
			   .starts = mem_new((dom->nodes.n + 1) * sizeof *shop->starts),
			   .within = mem_new(dom->nodes.n)};
	add_node(shop, 0, true);
	shop->starts[dom->nodes.n] = (uint32_t)shop->text.n;
	buf_cstr(&shop->text);
	double best = 2;
	for (uint32_t i = 1; i < dom->nodes.n; i++) {
		double score = score_title(shop, i, str_upto(names, (size_t)3 * LONGEST_NAME));
		if (score > best) {
			best = score + 0.3; /* a later one has to be clearly better */
			shop->title = i;
		}
	}
	find_button(shop);
}

void shop_page_free(ShopPage *shop)
{
	buf_free(&shop->text);
	free(shop->starts);
	free(shop->within);
}
