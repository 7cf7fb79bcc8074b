#include "extract/auto/product.h"

#include "extract/auto/currency.h"
#include "extract/auto/prices.h"
#include "text/metadata.h"

#include <math.h>

#define PRODUCT_TYPES S("Product ProductGroup ProductModel Book Vehicle Car")

/* Scores of prices.h: a shown price is believed from the first, and beyond doubt from the second.
 */
static const double LIKELY = 1, CERTAIN = 5.5;
/* The text around the product's name, in bytes, which is about that product. */
enum { BEFORE_TITLE = 300, AFTER_BUTTON = 200, AFTER_TITLE = 1500 };
enum { MOST_OFFERS = 200, MANY_CARDS = 8 };

/* A price that the page declares. */
typedef struct {
	double value;
	const Fact *offer, *product; /* NULL if a meta element declares it */
	Str currency;
} Offer;

typedef struct {
	Page *page;
	const Facts *facts;
	const Fact *root, *product;
	Buf *values;
	ShopPage shop;
	ShownPrices shown;
	const ShownPrice *best; /* of those, if it is likely */
	ARRAY(Offer) offers;
	Offer chosen;
} ProductReader;

/* Sets a field, unless it has a value. Templates print these words for a value that they lack. */
static void offer(ProductReader *reader, ProductField field, Str text)
{
	Buf *value = &reader->values[field];
	text = field == PRODUCT_SKU ? words_find(DECLARED_CODE, text) : text;
	if (value->n || str_listed(S("null undefined None N/A n/a 0 -"), ' ', text))
		return;
	for (size_t i = 0; i < text.n; i++)
		if (text.p[i] != MARKUP_GAP)
			buf_addc(value, text.p[i]);
	dom_collapse(value, 0);
}

/* Offers what the chosen variant, the product or the offer declares, and then the meta elements. */
static void offer_declared(ProductReader *reader, ProductField field, Str names, Str meta_names)
{
	const Fact *things[] = {reader->chosen.product, reader->product, reader->chosen.offer};
	for (size_t i = 0; i < COUNT(things); i++)
		offer(reader, field, thing_text(reader->facts, things[i], names));
	offer(reader, field, thing_text(reader->facts, reader->root, meta_names));
}

/* Whether the thing lies in a list or in another product, as related products do. */
static bool is_mentioned(const Facts *facts, const Fact *thing)
{
	for (; thing != facts->list.at; thing = &facts->list.at[thing->parent])
		if (!str_listed(
			    S(",@graph,mainEntity,mainEntityOfPage,mainContentOfPage,about,object,itemOffered"),
			    ',', fact_name(facts, thing)) ||
		    thing_is(facts, thing, S("ItemList OfferCatalog CollectionPage")))
			return true;
	return false;
}

static bool is_named_like(Str name, Str title)
{
	return name.n && title.n && (str_case_starts(name, title) || str_case_starts(title, name));
}

/* Of several, the one that the heading names. Many that it does not name are a list. */
static const Fact *find_product(ProductReader *reader)
{
	const Facts *facts = reader->facts;
	const ShopPage *shop = &reader->shop;
	const Fact *best = NULL;
	Str title = shop->title ? shop_text(shop, shop->title) : S(""), first_name = {0};
	int best_score = -1, others = 0;
	for (const Fact *thing = reader->root; thing < reader->root + facts->list.n; thing++) {
		if (thing->kind != FACT_THING || !thing_is(facts, thing, PRODUCT_TYPES) ||
		    is_mentioned(facts, thing))
			continue;
		Str name = thing_text(facts, thing, S("name"));
		bool own = is_named_like(name, title) ||
			   (thing->element <= shop->title &&
			    shop->title < facts->dom->nodes.at[thing->element].end);
		if (!own && thing->notation == BY_MICRODATA &&
		    shop_is_elsewhere(&reader->shop, thing->element))
			continue;
		first_name = first_name.n ? first_name : name;
		others += name.n && !is_named_like(name, first_name);
		int score = 4 * own + str_case_eq(name, title) +
			    2 * (fact_next(facts, thing, S("offers"), NULL) ||
				 fact_next(facts, thing, S("hasVariant"), NULL));
		if (score > best_score) {
			best = thing;
			best_score = score;
		}
	}
	return others > 1 && best_score < 4 ? NULL : best;
}

static void add_offer(ProductReader *reader, Offer offer, Str declared)
{
	Buf *plain = &reader->page->scratch;
	plain->n = 0;
	shop_add_text(plain, declared);
	char *end;
	double as_machines_write = strtod(buf_cstr(plain), &end);
	Str text = buf_str(plain);
	while (text.n && !ascii_digit(text.p[0]))
		text = str_from(text, 1);
	/* For machines the decimal mark is a point, but many write "1.299,00 €" or "1.299" even so.
	 */
	Str grouped = text;
	double as_people_write = amount_take(&grouped, 0);
	offer.value = !*end && as_machines_write < 1e13 ? MAX(as_machines_write, 0)
		      : str_contains(text, S(","))      ? 0
							: amount_take(&text, '.');
	if (reader->offers.n >= MOST_OFFERS ||
	    (grouped.n > 1 && grouped.p[0] == ' ' && ascii_digit(grouped.p[1])))
		return;
	if (offer.value)
		PUSH(reader->offers, offer);
	if (as_people_write && as_people_write != offer.value) {
		offer.value = as_people_write;
		PUSH(reader->offers, offer);
	}
}

/* An offer may hold further offers, and a product its variants. */
static void gather_offers(ProductReader *reader, Offer from, const Fact *thing, int *budget)
{
	const Facts *facts = reader->facts;
	if (--*budget < 0 || thing_text(facts, thing, S("validForMemberTier")).n ||
	    str_listed(S("ListPrice StrikethroughPrice MSRP SRP"), ' ',
		       term_of(thing_text(facts, thing, S("priceType")))))
		return;
	Str currency = thing_text(facts, thing, S("priceCurrency"));
	from.currency = currency.n ? currency : from.currency;
	add_offer(reader, from, thing_text(facts, thing, S("price lowPrice minPrice")));
	EACH_FACT (part, facts, thing, S("priceSpecification"))
		gather_offers(reader, from, part, budget);
	EACH_FACT (part, facts, thing, S("offers"))
		gather_offers(reader, (Offer){0, part, from.product, from.currency}, part, budget);
	EACH_FACT (part, facts, thing, S("hasVariant"))
		gather_offers(reader, (Offer){0, NULL, part, from.currency}, part, budget);
}

/* Whether it shows many prices, and none that stands out as its own. */
static bool is_listing(const ProductReader *reader)
{
	const ShownPrice *best = reader->best;
	size_t cards = 0, others = 0;
	for (const ShownPrice *each = reader->shown.at; each < reader->shown.at + reader->shown.n;
	     each++) {
		cards += each->in_card;
		others += each->likes && !each->former && !each->other && each->score > -LIKELY;
	}
	if (others >= MANY_CARDS && (!reader->shop.button || !best || best->score < CERTAIN - 1))
		return true;
	return cards >= MANY_CARDS && (!best || best->in_card || best->score < CERTAIN - 2);
}

static void find_offers(ProductReader *reader)
{
	const Facts *facts = reader->facts;
	const Fact *root = reader->root;
	int budget = MOST_OFFERS;
	gather_offers(reader, (Offer){.product = reader->product}, reader->product, &budget);
	/* An offer, or a price alone, may stand apart from its product. */
	bool astray = !reader->offers.n && (reader->product || reader->shop.button);
	EACH_FACT (thing, facts, astray ? root : NULL, S(""))
		if (thing_is(facts, thing, S("Offer")) &&
		    !shop_is_elsewhere(&reader->shop, thing->element))
			gather_offers(reader, (Offer){.offer = thing}, thing, &budget);
	Offer meta = {
		.currency = thing_text(
			facts, root, S("product:price:currency og:price:currency priceCurrency"))};
	add_offer(reader, meta, thing_text(facts, root, S("product:sale_price:amount")));
	add_offer(reader, meta, thing_text(facts, root, S("product:price:amount og:price:amount")));
	if (astray && !reader->offers.n && !is_listing(reader))
		add_offer(reader, meta, thing_text(facts, root, S("price")));
}

static bool is_same_sum(double a, double b)
{
	return fabs(a - b) < 0.0051;
}

/* How well the page bears out a declared price: the best score of that sum where it is shown. */
static double support(const ProductReader *reader, double value, bool *only_former)
{
	double best = -INFINITY;
	for (const ShownPrice *each = reader->shown.at; each < reader->shown.at + reader->shown.n;
	     each++) {
		if (is_same_sum(each->value, value) && each->score > best) {
			best = each->score;
			*only_former = is_other_sum(each);
		}
	}
	return best;
}

/* Whether a declared sum is the shown one in cents, or before a tax of some whole percent. */
static bool is_derived(double declared, double shown)
{
	double percent = round(100 * shown / declared);
	return is_same_sum(declared / 100, shown) ||
	       (percent >= 105 && percent <= 127 && fabs(declared * percent / 100 - shown) < 0.012);
}

/*
 * The declared price that is best shown wins, or else the first. But shops also declare the old
 * price, the price before tax, and cents. So a certain price wins if none is shown as the price.
 */
static void choose_price(ProductReader *reader, Str language)
{
	double best = -INFINITY;
	bool former = false;
	for (size_t i = 0; i < reader->offers.n; i++) {
		bool is_former = false;
		double score = support(reader, reader->offers.at[i].value, &is_former);
		if (!i || score > MAX(best + 1, LIKELY)) {
			reader->chosen = reader->offers.at[i];
			best = score;
			former = is_former;
		}
	}
	const ShownPrice *shown = reader->best;
	const ShopPage *shop = &reader->shop;
	/* Where a script writes the price, the best sum may be that of a related product. */
	if (shown && shown->in_card && shown->node >= shop->dom->nodes.at[shop->box].end)
		shown = NULL;
	double value = reader->chosen.value;
	Str declared = reader->chosen.currency;
	bool overruled =
		shown && (!value || ((former || isinf(best)) &&
				     (shown->score >= CERTAIN || is_derived(value, shown->value))));
	if (overruled || (shown && is_same_sum(shown->value, value))) /* the shown one is rounded */
		value = shown->value;
	if (value)
		buf_printf(&reader->values[PRODUCT_PRICE], "%.13g", value);
	if (!overruled && declared.n == strlen("EUR") && ascii_letter(declared.p[0]))
		for (size_t i = 0; i < declared.n; i++)
			buf_addc(&reader->values[PRODUCT_CURRENCY], (char)(declared.p[i] & ~0x20));
	Str sign =
		shown && shown->sign.n && is_same_sum(shown->value, value) ? shown->sign : declared;
	if (!value || reader->values[PRODUCT_CURRENCY].n)
		return;
	if (!declared.n && !currency_code(sign, S(""), S("")).n)
		declared = words_find(CURRENCY_SETTING, reader->page->document.text);
	offer(reader, PRODUCT_CURRENCY,
	      currency_code(sign.n ? sign : declared, declared, language));
}

/* The first code after one of these labels that is about this product. */
static Str find_labelled(ProductReader *reader, Words label)
{
	ShopPage *shop = &reader->shop;
	Str rest = buf_str(&shop->text);
	rest = str_from(rest,
			shop->starts[shop->title] - MIN(shop->starts[shop->title], BEFORE_TITLE));
	for (Str code; (code = words_find(label, rest)).p;) {
		uint32_t node = shop_node_at(shop, code.p);
		if (!shop_is_elsewhere(shop, node) && !(shop->within[node] & IN_LINK))
			return code;
		rest = str_from(rest, (size_t)(code.p - rest.p));
	}
	return S("");
}

/* The text of an element that is named for it. */
static Str find_named_sku(ProductReader *reader)
{
	enum { LONGEST_SKU = 40 };
	ShopPage *shop = &reader->shop;
	for (uint32_t i = shop->title; i < shop->dom->nodes.n; i++) {
		const DomNode *node = &shop->dom->nodes.at[i];
		Str text = node->element == EL_INPUT ? dom_attribute(shop->dom, node, S("value"))
						     : shop_text(shop, i);
		Str code = node->is_text || text.n > LONGEST_SKU ? (Str){0}
								 : words_find(CODE_ALONE, text);
		if (code.p && shop_is_named(shop, i, NAMES_SKU) && !shop_is_elsewhere(shop, i) &&
		    !(shop->within[i] & IN_LINK))
			return code;
	}
	return S("");
}

/* The code that attributes and scripts give beside the product's name, or else their only one. */
static Str find_setting(const ProductReader *reader, Words setting)
{
	enum { BESIDE = 200 };
	Str source = reader->page->document.text, name = buf_str(&reader->values[PRODUCT_NAME]);
	name = str_upto(name, BESIDE);
	Str only = {0};
	bool several = false;
	for (Str code, rest = source; (code = words_find(setting, rest)).p; only = code) {
		size_t at = (size_t)(code.p - source.p);
		Str around = str_from(str_upto(source, at + BESIDE + name.n),
				      at - MIN(at, BESIDE + name.n));
		const char *named = name.n ? memmem(around.p, around.n, name.p, name.n) : NULL;
		if (named && named > source.p && strchr("\"';", named[-1])) /* it is quoted */
			return code;
		several |= only.p && !str_eq(code, only);
		rest = str_from(source, at);
	}
	return several ? S("") : only;
}

static void find_codes(ProductReader *reader)
{
	Buf *sku = &reader->values[PRODUCT_SKU];
	Str address = url_target(&reader->page->url);
	offer_declared(reader, PRODUCT_SKU, S("sku"), S("sku product:sku"));
	if (!sku->n)
		offer(reader, PRODUCT_SKU, find_labelled(reader, SKU_LABEL));
	if (!sku->n)
		offer(reader, PRODUCT_SKU, find_named_sku(reader));
	offer(reader, PRODUCT_SKU, thing_text(reader->facts, reader->product, S("productID")));
	offer_declared(reader, PRODUCT_SKU, S("productGroupID mpn"),
		       S("product:retailer_item_id product:retailer_part_no"));
	if (!sku->n)
		offer(reader, PRODUCT_SKU, find_setting(reader, SKU_SETTING));
	offer(reader, PRODUCT_SKU, words_find(CODE_IN_QUERY, address));
	offer(reader, PRODUCT_SKU, words_find(CODE_IN_PATH, address));
	if (!sku->n)
		offer(reader, PRODUCT_SKU, find_setting(reader, CODE_SETTING));
	if (!sku->n)
		offer(reader, PRODUCT_SKU, find_labelled(reader, MODEL_LABEL));

	offer_declared(reader, PRODUCT_GTIN, S("gtin gtin13 gtin14 gtin12 gtin8 isbn"),
		       S("product:ean product:upc product:gtin product:isbn og:upc"));
	if (!reader->values[PRODUCT_GTIN].n)
		offer(reader, PRODUCT_GTIN, find_labelled(reader, GTIN_LABEL));
}

/* The name in schema.org for "in stock", "http://schema.org/InStock" and the like, if it has one.
 */
static Str availability_of(Str text, Buf *letters)
{
	letters->n = 0;
	text = term_of(text);
	for (size_t i = 0; i < text.n; i++)
		if (ascii_letter(text.p[i]))
			buf_addc(letters, text.p[i]);
	Str terms =
		S("InStock OutOfStock SoldOut PreOrder PreSale BackOrder Discontinued InStoreOnly "
		  "OnlineOnly LimitedAvailability MadeToOrder Reserved");
	while (terms.n) {
		Str term = str_cut(&terms, ' ');
		if (str_case_eq(term, buf_str(letters)))
			return term;
	}
	return words_find(OUT_OF_STOCK, text).p || str_eq(text, S("oos")) ? S("OutOfStock")
	       : words_find(IN_STOCK, text).p                             ? S("InStock")
									  : S("");
}

/* A short line from the name to the button may say it. Else a button that works does. */
static Str shown_availability(ProductReader *reader)
{
	enum { LONGEST_LINE = 60 };
	ShopPage *shop = &reader->shop;
	size_t start = shop->starts[shop->title];
	size_t end = shop->button ? shop->starts[shop->button] + AFTER_BUTTON : start + AFTER_TITLE;
	for (Str rest = str_from(str_upto(buf_str(&shop->text), end), start); rest.n;) {
		Str line = str_cut(&rest, '\n'), out = words_find(OUT_OF_STOCK, line);
		Str words = out.p ? out : words_find(IN_STOCK, line);
		uint32_t node = words.p ? shop_node_at(shop, words.p) : 0;
		/* Themes hold "Sold out" ready on every page, and leave it to a style to hide. */
		if (node && line.n < LONGEST_LINE && !(shop->within[node] & IN_HIDDEN) &&
		    !shop_is_elsewhere(shop, node) && !(out.p && shop->can_buy))
			return out.p ? S("OutOfStock") : S("InStock");
	}
	return shop->can_buy ? S("InStock") : S("");
}

/* Shops declare a listing or themselves as a product too, and reviews what they are about. */
static bool is_product_page(const ProductReader *reader)
{
	const Facts *facts = reader->facts;
	const ShownPrice *price = reader->best;
	Str type = thing_text(facts, reader->root, S("og:type"));
	bool listing = is_listing(reader);
	if (thing_text(facts, reader->product, S("sku")).n && (reader->offers.n || !listing))
		return true;
	if (reader->offers.n)
		return !listing ||
		       !thing_is(facts, reader->offers.at[0].offer, S("AggregateOffer"));
	if (listing)
		return false;
	if (str_listed(S("product Product og:product product.item"), ' ', type))
		return true;
	if (reader->product)
		return price || reader->shop.button;
	if (!price || price->in_card)
		return false;
	/* Like boxes may be those of variants or currencies, if the button can buy just this one.
	 */
	if (price->likes >= MANY_CARDS)
		return reader->shop.title && reader->shop.can_buy && price->score >= CERTAIN - 1;
	if (reader->shop.button)
		return price->score >= 2;
	return reader->shop.title && price->likes < 2 && !price->in_prose &&
	       price->score >= CERTAIN - 1.5;
}

static void fill(ProductReader *reader)
{
	const Facts *facts = reader->facts;
	Buf text = {0};
	choose_price(reader, metadata_find(&text, METADATA_LANGUAGE, facts, reader->page->headers));
	offer(reader, PRODUCT_NAME, thing_text(facts, reader->product, S("name")));
	offer(reader, PRODUCT_NAME,
	      reader->shop.title ? shop_text(&reader->shop, reader->shop.title) : S(""));
	offer(reader, PRODUCT_NAME, thing_text(facts, reader->root, S("og:title")));
	find_codes(reader);
	offer_declared(reader, PRODUCT_BRAND, S("brand manufacturer"),
		       S("product:brand og:brand brand"));

	const Fact *offers =
		fact_follow(facts, fact_next(facts, reader->product, S("offers"), NULL));
	const Fact *things[] = {reader->chosen.offer, offers, reader->product, reader->root};
	for (size_t i = 0; i < COUNT(things); i++)
		offer(reader, PRODUCT_AVAILABILITY,
		      availability_of(
			      thing_text(facts, things[i],
					 S("availability product:availability og:availability")),
			      &text));
	offer(reader, PRODUCT_AVAILABILITY, shown_availability(reader));

	const Fact *image = fact_follow(facts, fact_next(facts, reader->product, S("image"), NULL));
	Str address = thing_text(facts, image, S("contentUrl url"));
	address = address.n ? address : fact_value(facts, image);
	address =
		address.n ? address : thing_text(facts, reader->root, S("og:image twitter:image"));
	if (address.n && page_resolve(reader->page, address))
		offer(reader, PRODUCT_IMAGE, url_text(&reader->page->resolved));
	buf_free(&text);
}

bool product_read(Buf values[PRODUCT_FIELDS], Page *page, const Facts *facts)
{
	ProductReader reader = {
		.page = page, .facts = facts, .root = facts->list.at, .values = values};
	const Dom *dom = facts->dom;
	Buf *names = &page->scratch;
	buf_set(names, thing_text(facts, reader.root, S("og:title")));
	dom_add_title(names, dom);
	shop_page_read(&reader.shop, dom, buf_str(names));
	reader.shown = prices_find(&reader.shop);
	for (const ShownPrice *each = reader.shown.at; each < reader.shown.at + reader.shown.n;
	     each++)
		if (each->score > (reader.best ? reader.best->score : LIKELY) &&
		    !(each->node < reader.shop.title &&
		      shop_is_elsewhere(&reader.shop, each->node)))
			reader.best = each;
	reader.product = find_product(&reader);
	find_offers(&reader);
	bool found = is_product_page(&reader);
	if (found)
		fill(&reader);
	shop_page_free(&reader.shop);
	free(reader.shown.at);
	free(reader.offers.at);
	return found;
}
