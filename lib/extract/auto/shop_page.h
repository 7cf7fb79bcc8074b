/* A shop's page as a visitor sees it: its text, where each element lies in that, and landmarks. */
#ifndef SWIM_SHOP_PAGE_H
#define SWIM_SHOP_PAGE_H

#include "extract/auto/words.h"
#include "html/dom.h"

/* In the text, this stands between two digits that only markup parts. */
enum { MARKUP_GAP = '\1' };

/* What a node lies within. */
enum { IN_HIDDEN = 1, IN_STRUCK = 2, IN_LINK = 4, IN_ELSEWHERE = 8, ELSEWHERE_IS_KNOWN = 16 };

typedef struct {
	const Dom *dom;
	Buf text;         /* a line for each block, with plain spaces and ASCII digits */
	uint32_t *starts; /* of each node in that text, and then its length */
	uint8_t *within;  /* of each node */
	uint32_t title;   /* the element that names the product, or 0 */
	uint32_t button; /* the first one after it that buys, else the field for a quantity, or 0 */
	bool can_buy;    /* that is a button, and is neither hidden nor disabled */
	uint32_t box;    /* the least element around both, or 0 */
} ShopPage;

/* `names` is what the page calls itself, as in its title element. Call shop_page_free. */
void shop_page_read(ShopPage *shop, const Dom *dom, Str names);
void shop_page_free(ShopPage *shop);

/* Appends the text of a node, with plain spaces and ASCII digits. */
void shop_add_text(Buf *out, Str text);
/* A node's text, trimmed. */
Str shop_text(const ShopPage *shop, uint32_t node);
/* The text node that a place in the text belongs to. */
uint32_t shop_node_at(const ShopPage *shop, const char *place);
/* Whether its class, its id or a like attribute has one of the words. */
bool shop_is_named(const ShopPage *shop, uint32_t node, Words words);
/* Whether it lies in a part that is about something else, such as a menu or related products. */
bool shop_is_elsewhere(ShopPage *shop, uint32_t node);

#endif
