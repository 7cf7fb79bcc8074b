/* --auto product: the product that a page is about, from what it declares and what it shows. */
#ifndef SWIM_PRODUCT_H
#define SWIM_PRODUCT_H

#include "declared/facts.h"
#include "extract/page.h"

typedef enum {
	PRODUCT_NAME,
	PRODUCT_PRICE,
	PRODUCT_CURRENCY,
	PRODUCT_AVAILABILITY,
	PRODUCT_SKU,
	PRODUCT_GTIN,
	PRODUCT_BRAND,
	PRODUCT_IMAGE,
	PRODUCT_FIELDS
} ProductField;

/* Fills empty `values`, but for what it cannot tell. False if it is no product's page. */
bool product_read(Buf values[PRODUCT_FIELDS], Page *page, const Facts *facts);

#endif
