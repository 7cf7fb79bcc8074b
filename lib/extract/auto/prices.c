#include "extract/auto/prices.h"

#include "base/map.h"
#include "extract/auto/currency.h"

#include <math.h>

/* Lengths of text, in bytes. */
enum { LABEL = 48, PRICE_BOX = 160, NEAR = 300 };
/* A price lies within so many elements of the one that is named for it. */
enum { BOX_DEPTH = 5, MOST_DIGITS = 13, SENTENCE_WORDS = 12 };

static size_t count_digits(Str text)
{
	size_t count = 0;
	while (count < text.n && ascii_digit(text.p[count]))
		count++;
	return count;
}

static double take_digits(Str *text, double value)
{
	for (; text->n && ascii_digit(text->p[0]); *text = str_from(*text, 1))
		value = value * 10 + (text->p[0] - '0');
	return value;
}

double amount_take(Str *text, char decimal_mark)
{
	size_t run = count_digits(*text);
	double value = take_digits(text, 0);
	for (char grouping = 0; text->n > 1;) {
		size_t length = str_starts(*text, S("’")) ? S("’").n : 1;
		Str rest = str_from(*text, length);
		size_t count = count_digits(rest);
		char mark = text->p[0];
		if (!count || (length == 1 && !strchr(".,' ", mark)))
			break;
		bool lakhs = mark == ',' && count == 2 && str_starts(str_from(rest, 2), S(",")) &&
			     count_digits(str_from(rest, 3)) > 1;
		if ((count == 3 || lakhs) && run <= 3 && value && mark != decimal_mark &&
		    (!grouping || mark == grouping)) {
			grouping = mark;
			*text = rest;
			value = take_digits(text, value);
		} else if (mark == '.' || mark == ',') {
			*text = rest;
			value = take_digits(text, value) / pow(10, (double)count);
			bool goes_on = text->n > 1 && text->p[0] == mark && ascii_digit(text->p[1]);
			return mark == grouping || goes_on ? 0 : value;
		} else {
			break;
		}
	}
	return value < pow(10, MOST_DIGITS) ? value : 0;
}

static Str between(const char *start, const char *end)
{
	return (Str){start, (size_t)(end - start)};
}

/* A sign on another line counts only if it is alone there. */
static Str sign_beside(Str text, bool before)
{
	Str trimmed = str_trim(text), sign = currency_sign(trimmed, before);
	if (!sign.n || (before ? text.p[text.n - 1] : text.p[0]) != '\n' || sign.n == trimmed.n)
		return sign;
	return (before ? sign.p[-1] : sign.p[sign.n]) == '\n' ? sign : S("");
}

/* Whether two digits are all of their text, but for a sign or a mark. */
static bool stand_alone(const ShopPage *shop, Str cents)
{
	Str own = shop_text(shop, shop_node_at(shop, cents.p));
	return own.n <= currency_sign(own, true).n + currency_sign(own, false).n + strlen(",99");
}

/* Whether two digits after a whole number are its cents, in an element of their own. */
static bool are_cents(const ShopPage *shop, const ShownPrice *price, Str gap, Str cents)
{
	enum { NEXT_NODES = 8 };
	uint32_t node = shop_node_at(shop, cents.p), element = shop->dom->nodes.at[node].parent;
	if (!stand_alone(shop, cents) || node == price->node || node > price->node + NEXT_NODES ||
	    ((shop->within[node] ^ shop->within[price->node]) & IN_STRUCK))
		return false;
	/* A space alone may part two numbers, such as a quantity and a price. */
	return str_trim(gap).n || shop->dom->nodes.at[element].element == EL_SUP ||
	       shop_is_named(shop, element, NAMES_CENTS);
}

/* Cents may be an element of their own, as in 19<sup>99</sup>, or follow the sign: 19€99. */
static void take_cents(const ShopPage *shop, Str *rest, ShownPrice *price)
{
	Str gap = str_upto(*rest, MIN(strspn(rest->p, "\1 \n.,"), 3)),
	    cents = str_from(*rest, gap.n);
	Str euro = str_upto(cents, !price->sign.n && str_starts(cents, S("€")) ? S("€").n : 0);
	bool spaced = euro.n && cents.p[euro.n] == ' ';
	cents = str_from(cents, euro.n + spaced);
	if (count_digits(cents) != 2 || (cents.n > 2 && strchr("%.,/", cents.p[2])))
		return;
	bool has_own_sign = currency_sign(str_trim(str_from(cents, 2)), false).n;
	if (euro.n ? has_own_sign || (spaced && !stand_alone(shop, cents))
		   : !are_cents(shop, price, gap, cents))
		return;
	price->sign = euro.n ? euro : price->sign;
	price->value = take_digits(&cents, price->value) / 100;
	*rest = cents;
}

/* In "2 $5" the sign is the next number's, but not in <b>2 $</b><b>5 $</b>. */
static bool is_sign_of_next(const ShopPage *shop, const ShownPrice *price, Str sign)
{
	if (!ascii_digit(sign.p[sign.n]))
		return false;
	uint32_t around = shop_node_at(shop, sign.p);
	for (int i = 0; i < BOX_DEPTH && around > price->node; i++)
		around = shop->dom->nodes.at[around].parent;
	return shop_node_at(shop, sign.p + sign.n) < shop->dom->nodes.at[around].end;
}

/* The length of a dash that stands for no cents, with its mark, as in "24,-". */
static size_t dash_length(Str text)
{
	if (!str_starts(text, S(",")) && !str_starts(text, S(".")))
		return 0;
	return text.p[1] == '-' ? 2 : str_starts(str_from(text, 1), S("–")) ? 1 + S("–").n : 0;
}

/* Reads the amount that starts `rest`, with any sign. `before` is the text since the last price. */
static ShownPrice take_price(const ShopPage *shop, Str before, Str *rest)
{
	const char *start = rest->p;
	ShownPrice price = {.node = shop_node_at(shop, start), .sign = sign_beside(before, true)};
	Str ahead = *rest;
	amount_take(&ahead, 0);
	Str code =
		currency_code(price.sign.n ? price.sign : sign_beside(ahead, false), S(""), S(""));
	bool has_mils = code.n && str_listed(S("KWD BHD OMR JOD TND"), ' ', code);
	price.value = amount_take(rest, (char)(has_mils ? rest->p[count_digits(*rest)] : 0));
	bool has_cents = rest->p - start >= 3 && count_digits(between(rest->p - 3, rest->p)) < 3;
	if (!has_cents)
		take_cents(shop, rest, &price);
	*rest = str_from(*rest, dash_length(*rest));
	start = price.sign.n ? MIN(price.sign.p, start) : start;
	Str after = sign_beside(*rest, false);
	/* In "$5 CAD" the code says more than the sign. */
	if (after.n && !is_sign_of_next(shop, &price, after) &&
	    (!price.sign.n || (after.n == strlen("CAD") && ascii_letter(after.p[0])))) {
		price.sign = after;
		*rest = between(after.p + after.n, rest->p + rest->n);
	}
	price.text = between(start, rest->p);
	return price;
}

/* Whether a number with no sign ends in a dash, or is all of an element that is named as a price.
 */
static bool is_bare_price(const ShopPage *shop, const ShownPrice *price)
{
	if (!ascii_digit(price->text.p[price->text.n - 1]))
		return true;
	uint32_t node = price->node;
	for (int i = 0; i < BOX_DEPTH && node; i++) {
		node = shop->dom->nodes.at[node].parent;
		Str text = shop_text(shop, node);
		if (text.n > price->text.n + 4 || str_contains(text, S("%")))
			break;
		if (shop_is_named(shop, node, NAMES_PRICE))
			return true;
	}
	return false;
}

/* The words before a price, back to the last one: on its line, or else a label above it. */
static Str label_of(Str before)
{
	before = str_from(before, before.n - MIN(before.n, LABEL));
	const char *line = memrchr(before.p, '\n', before.n - (before.n > 0));
	Str label = str_trim(line ? between(line, before.p + before.n) : before);
	if (str_ends(before, S("\n")) &&
	    (!line || label.n + 2 > LABEL / 2 || words_find(STATEMENT, label).p))
		return S("");
	return label;
}

/* Whether a number with no sign follows a label such as "Price:". */
static bool is_called_price(Str before, Str number)
{
	return number.n > 2 && str_ends(str_trim(before), S(":")) &&
	       words_find(BEFORE_PRICE, label_of(before)).p;
}

/* What the classes of the elements around a price say. `room` has no other price in it. */
static double score_names(const ShopPage *shop, ShownPrice *price, Str room)
{
	bool named = false, present = false, usual = false;
	uint32_t node = price->node;
	for (int i = 0; i < BOX_DEPTH && node; i++) {
		node = shop->dom->nodes.at[node].parent;
		Str text = shop_text(shop, node);
		if (text.n > PRICE_BOX)
			break;
		named |= shop_is_named(shop, node, NAMES_PRICE);
		if (text.p < room.p || text.p + text.n > room.p + room.n)
			continue;
		present |= shop_is_named(shop, node, NAMES_PRESENT);
		usual |= shop_is_named(shop, node, NAMES_USUAL);
		/* Further out, a name may be of what the box could hold, as "has-old-price" is. */
		if (i < 3 && text.n <= price->text.n + LABEL / 2 && !present) {
			price->former |= shop_is_named(shop, node, NAMES_FORMER);
			price->other |= shop_is_named(shop, node, NAMES_OTHER_SUM);
			price->net |= shop_is_named(shop, node, NAMES_NET);
		}
	}
	return 3 * named + 1 * present - 0.5 * usual;
}

/* How many words there are from a place to the end or the start of its line, up to a few. */
static size_t count_words(const ShopPage *shop, const char *at, int direction)
{
	size_t words = 0;
	for (int i = 0; i < NEAR && at > shop->text.p && *at && *at != '\n'; i++, at += direction)
		words += at[-1] == ' ' && (ascii_letter(*at) || (*at & 0x80));
	return words;
}

static double score_words(const ShopPage *shop, ShownPrice *price, Str room)
{
	Str before = between(room.p, price->text.p), label = label_of(before);
	Str after = str_upto(between(price->text.p + price->text.n, room.p + room.n), LABEL);
	after = str_cut(&after, '\n');
	price->former |= words_find(BEFORE_FORMER, label).p != NULL;
	price->other |= words_find(BEFORE_OTHER_SUM, label).p ||
			words_find(AFTER_OTHER_SUM, after).p || str_ends(before, S("\n-")) ||
			str_ends(before, S("−"));
	price->net |= words_find(BEFORE_NET, label).p || words_find(AFTER_NET, after).p;
	/* Words between two sums on a line may be the first one's, as "each" is. */
	bool is_own_label = str_ends(label, S(":")) ||
			    (str_contains(before, S("\n")) && !str_ends(before, S("\n")));
	price->qualified = (is_own_label && words_find(ANY_WORD, label).p &&
			    !words_find(BEFORE_PRESENT, label).p) ||
			   words_find(AFTER_CONDITION, after).p;
	size_t words = count_words(shop, price->text.p, -1) + count_words(shop, price->text.p, 1);
	price->in_prose = words > SENTENCE_WORDS;
	return (words_find(BEFORE_PRICE, label).p ? 1 : 0) - (price->sign.n ? 0 : 2) -
	       2 * price->in_prose;
}

/* From 0 down, by the bytes between two places. Those on the unlikely side count for more. */
static double nearness(double bytes)
{
	return -1.2 * log2(1 + (bytes < 0 ? NEAR - 3 * bytes : bytes) / NEAR);
}

/* A price is mostly just after the product's name, and just before the button that buys it. */
static double score_place(ShopPage *shop, const ShownPrice *price)
{
	double at = (double)(price->text.p - shop->text.p);
	double title = shop->title ? nearness(at - shop->starts[shop->title]) : nearness(at) / 2;
	double button =
		shop->button ? nearness(shop->starts[shop->button] + LABEL - at) : title - 1;
	unsigned within = shop->within[price->node];
	bool in_title = shop->title && price->node > shop->title &&
			price->node < shop->dom->nodes.at[shop->title].end;
	bool outside = price->node < shop->box || price->node >= shop->dom->nodes.at[shop->box].end;
	return 5 - 2 * outside + MAX(title, button - 1) + MAX(MIN(title, button) / 2, -2) -
	       2 * in_title - (within & IN_HIDDEN ? 2 : 0) - (within & IN_LINK ? 3 : 0) -
	       (shop_is_elsewhere(shop, price->node) ? 3 : 0);
}

/* The same for the prices of like boxes: a hash of the names around one, and of the classes up to
 * any product's number. */
static uint64_t shape_of(const Dom *dom, uint32_t node)
{
	uint64_t shape = 0;
	for (int i = 0; i < 2 * BOX_DEPTH && (node = dom->nodes.at[node].parent); i++) {
		Str class = i < 2 ? dom_attribute(dom, &dom->nodes.at[node], S("class")) : S("");
		shape = shape * 31 + dom->nodes.at[node].element;
		for (size_t j = 0; j < MIN(class.n, LABEL) && !ascii_digit(class.p[j]); j++)
			shape = shape * 31 + (unsigned char)class.p[j];
	}
	return shape;
}

/* Whether a small box around the node, without the title, has a link that is a picture or a
 * heading. */
static bool has_card_link(const ShopPage *shop, uint32_t box)
{
	enum { CARD_NODES = 300, CARD_TEXT = 600 };
	const DomNode *nodes = shop->dom->nodes.at;
	for (uint32_t up; (up = nodes[box].parent); box = up)
		if (nodes[up].end - up > CARD_NODES || shop_text(shop, up).n > CARD_TEXT ||
		    (up <= shop->title && shop->title < nodes[up].end))
			break;
	for (uint32_t i = box; i < nodes[box].end; i++)
		if ((shop->within[i] & IN_LINK) &&
		    (nodes[i].element == EL_IMG || element_is(nodes[i].element, HEADING) ||
		     element_is(nodes[nodes[i].parent].element, HEADING)))
			return true;
	return false;
}

static void count_likes(const ShopPage *shop, ShownPrices *prices)
{
	Map first = {0};
	for (int pass = 0; pass < 2; pass++) {
		for (ShownPrice *price = prices->at; price < prices->at + prices->n; price++) {
			uint64_t shape = shape_of(shop->dom, price->node);
			Str key = {(const char *)&shape, sizeof shape};
			ShownPrice *like = map_get(&first, key);
			if (!like)
				map_put(&first, key, like = price);
			if (pass) {
				price->likes = like->likes;
				price->in_card = price->likes && has_card_link(shop, price->node);
			} else if (like != price &&
				   str_contains(between(price[-1].text.p, price->text.p),
						S("\n"))) {
				like->likes++;
			}
		}
	}
	map_free(&first, NULL);
}

/* Of two prices side by side, the higher is mostly the old one, though only a style may say so. */
static bool is_undercut(const ShownPrice *price, const ShownPrice *neighbour)
{
	return !is_other_sum(neighbour) && neighbour->qualified <= price->qualified &&
	       neighbour->value < price->value && neighbour->value > price->value / 4 &&
	       labs(neighbour->text.p - price->text.p) < LABEL &&
	       neighbour->score > price->score - 4 && !neighbour->in_card;
}

/* A sum that is qualified, just after one that is not, is a remark on that price. */
static bool is_remark(const ShownPrice *price, const ShownPrice *last)
{
	return price->qualified && !last->qualified && !is_other_sum(last) &&
	       last->score > price->score - 3 && price->text.p - last->text.p < 2L * LABEL;
}

/* An old price stands beside the one that has taken its place. */
static bool replaces(const ShownPrice *price, const ShownPrice *neighbour)
{
	return neighbour->former && !price->former && neighbour->value > price->value &&
	       labs(neighbour->text.p - price->text.p) < LABEL;
}

static void score_prices(ShopPage *shop, ShownPrices *prices)
{
	ShownPrice *first = prices->at, *last = first + prices->n - 1;
	for (ShownPrice *price = first; price <= last; price++) {
		Str room =
			between(price > first ? price[-1].text.p + price[-1].text.n : shop->text.p,
				price < last ? price[1].text.p : shop->text.p + shop->text.n);
		price->former = shop->within[price->node] & IN_STRUCK;
		price->score = score_names(shop, price, room) + score_words(shop, price, room) +
			       score_place(shop, price);
	}
	count_likes(shop, prices);
	for (ShownPrice *price = first; price <= last; price++) {
		bool undercut = (price > first && is_undercut(price, price - 1)) ||
				(price < last && is_undercut(price, price + 1));
		price->score += (price > first && replaces(price, price - 1)) ||
				(price < last && replaces(price, price + 1));
		bool remark = price > first && is_remark(price, price - 1);
		price->score -= 2 * remark + 6 * price->former + 5 * price->other +
				1.5 * price->net + (double)MIN(price->likes, 4) / 4 +
				4 * price->in_card + 2 * undercut;
	}
}

ShownPrices prices_find(ShopPage *shop)
{
	ShownPrices prices = {0};
	const char *last_end = shop->text.p;
	for (Str rest = buf_str(&shop->text); rest.n;) {
		if (!ascii_digit(rest.p[0])) {
			rest = str_from(rest, 1);
			continue;
		}
		ShownPrice price = take_price(shop, between(last_end, rest.p), &rest);
		if (price.value && !str_starts(rest, S("%")) &&
		    (price.sign.n || is_bare_price(shop, &price) ||
		     is_called_price(between(last_end, price.text.p), price.text))) {
			PUSH(prices, price);
			last_end = rest.p;
		}
	}
	if (prices.n)
		score_prices(shop, &prices);
	return prices;
}
