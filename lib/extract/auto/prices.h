/* The sums of money that a shop's page shows, each scored for being its product's price. */
#ifndef SWIM_PRICES_H
#define SWIM_PRICES_H

#include "extract/auto/shop_page.h"

typedef struct {
	double value, score;
	Str text; /* in the page's text, with its sign */
	Str sign;
	uint32_t node;
	bool former;    /* it is struck out, or is called the old price */
	bool other;     /* it is called something else, such as the cost of shipping */
	bool net;       /* it is before tax */
	bool qualified; /* it has a label or a condition that a plain price has not */
	bool in_prose;  /* it shares its line with more than a label */
	bool in_card;   /* its box links to another page, and there are like boxes */
	size_t likes;   /* how many other sums stand in boxes like its own */
} ShownPrice;

typedef ARRAY(ShownPrice) ShownPrices;

/* Whether the page itself says that a buyer does not pay this sum for the product. */
static inline bool is_other_sum(const ShownPrice *price)
{
	return price->former || price->other || price->net;
}

/* In the order of the page. The caller frees `at`. */
ShownPrices prices_find(ShopPage *shop);
/*
 * Takes the amount that starts a text with a digit. Three digits after a mark are thousands, since
 * few currencies have three decimals, unless `decimal_mark` is that mark. It gives 0 for a date.
 */
double amount_take(Str *text, char decimal_mark);

#endif
