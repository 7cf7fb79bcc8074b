/* Selectors Level 4 as XPath 1.0: lists and combinators. simple_selectors.c has the rest. */
#include "select/selector.h"

#include "base/error.h"
#include "base/utf8.h"

#include <libxml/chvalid.h>

enum { NESTING_LIMIT = 16, SELECTOR_LIMIT = 4096 };

#define COMBINATORS S(">+~")
enum { ANY_SIBLING = 2 };

/* The axes for each combinator, and last for white space. */
static const struct {
	const char *forward, *backward;
} axes[] = {
	{"child::", "parent::"},
	{"following-sibling::*[1]/self::", "preceding-sibling::*[1]/self::"},
	{"following-sibling::", NULL}, /* which xpath.h counts, rather than walks */
	{"descendant::", "ancestor::"},
};

bool selector_take(Selector *selector, char c)
{
	bool next = selector->rest.n && selector->rest.p[0] == c;
	selector->rest = str_from(selector->rest, next);
	return next;
}

bool selector_unexpected(const Selector *selector)
{
	if (!selector->rest.n)
		return fail("the selector ends too soon");
	return fail("the selector is not understood from '%.*s' on", FMT(selector->rest));
}

/* XPath's strings have no escapes. */
void xpath_add_string(Buf *out, Str text)
{
	if (!str_contains(text, S("'"))) {
		buf_printf(out, "'%.*s'", FMT(text));
		return;
	}
	buf_add(out, S("concat('"));
	for (size_t i = 0; i < text.n; i++)
		buf_add(out, text.p[i] == '\'' ? S("',\"'\",'") : (Str){text.p + i, 1});
	buf_add(out, S("')"));
}

void xpath_add_name(Buf *out, Str name)
{
	bool plain = ascii_letter(name.p[0]);
	for (size_t i = 0; i < name.n; i++)
		plain &= (name.p[i] >= 'a' && name.p[i] <= 'z') || ascii_digit(name.p[i]) ||
			 name.p[i] == '-';
	if (plain) {
		buf_add(out, name);
		return;
	}
	char *lower = str_dup(name);
	for (char *c = lower; *c; c++)
		*c = ascii_lower(*c);
	buf_add(out, S("*[name()="));
	xpath_add_string(out, name);
	buf_add(out, S(" or name()="));
	xpath_add_string(out, str_of(lower));
	buf_addc(out, ']');
	free(lower);
}

bool selector_take_attribute(Selector *selector, Buf *out)
{
	Buf *name = &selector->name;
	if (!css_name(&selector->rest, name).n)
		return selector_unexpected(selector);
	if (selector_take(selector, ':')) {
		if (!css_name(&selector->rest, &selector->value).n)
			return selector_unexpected(selector);
		buf_addc(name, ':');
		buf_add(name, buf_str(&selector->value));
	}
	buf_addc(out, '@');
	xpath_add_name(out, buf_str(name));
	return true;
}

/* Takes any combinator, and returns its index in `axes`. */
static size_t take_combinator(Selector *selector)
{
	css_skip_spaces(&selector->rest);
	size_t index =
		selector->rest.n ? str_find(COMBINATORS, selector->rest.p[0]) : COMBINATORS.n;
	selector->rest = str_from(selector->rest, index < COMBINATORS.n);
	css_skip_spaces(&selector->rest);
	return index;
}

/* After the tests of one element: whether a combinator or white space leads to another. */
static bool goes_on(Selector *selector)
{
	Str before = selector->rest;
	css_skip_spaces(&selector->rest);
	Str next = str_upto(selector->rest, 1);
	return !str_contains(S(",)@"), next) &&
	       (selector->rest.n < before.n || str_contains(COMBINATORS, next));
}

/*
 * From right to left, as a browser matches: "ul > li a" is a[ancestor::li[parent::ul]]. As a path
 * from left to right, it would have libxml2 merge sets of nodes, which takes quadratic time.
 */
static bool complex_as_test(Selector *selector, Buf *out)
{
	Buf test = {0};
	css_skip_spaces(&selector->rest);
	bool ok = simple_selectors_translate(selector, &test);
	while (ok && goes_on(selector)) {
		Buf left = test;
		size_t combinator = take_combinator(selector);
		test = (Buf){0};
		ok = simple_selectors_translate(selector, &test);
		if (combinator == ANY_SIBLING)
			buf_printf(&test, "[swim-before(/descendant::%.*s)>0]", FMT(left));
		else
			buf_printf(&test, "[%s%.*s]", axes[combinator].backward, FMT(left));
		buf_free(&left);
	}
	buf_add(out, buf_str(&test));
	buf_free(&test);
	return ok;
}

static bool complex_as_condition(Selector *selector, Buf *out)
{
	buf_add(out, S("self::"));
	return complex_as_test(selector, out);
}

static bool complex_as_path(Selector *selector, Buf *out)
{
	for (;; buf_addc(out, '/')) {
		buf_add(out, str_of(axes[take_combinator(selector)].forward));
		if (!simple_selectors_translate(selector, out))
			return false;
		if (!goes_on(selector))
			return true;
	}
}

/* For :has(), from left to right: "> ul a" is child::ul[descendant::a]. */
static bool complex_as_relative_condition(Selector *selector, Buf *out)
{
	size_t combinator = take_combinator(selector);
	buf_add(out, str_of(combinator == ANY_SIBLING ? "swim-after(/descendant::"
						      : axes[combinator].forward));
	bool ok = simple_selectors_translate(selector, out);
	if (ok && goes_on(selector)) {
		buf_addc(out, '[');
		ok = complex_as_relative_condition(selector, out);
		buf_addc(out, ']');
	}
	buf_add(out, combinator == ANY_SIBLING ? S(")>0") : S(""));
	return ok;
}

static bool list(Selector *selector, Buf *out, bool (*member)(Selector *, Buf *), Str joint)
{
	if (++selector->depth > NESTING_LIMIT)
		return fail("the selector is nested more than %d deep", NESTING_LIMIT);
	bool ok;
	while ((ok = member(selector, out)) && selector_take(selector, ','))
		buf_add(out, joint);
	selector->depth--;
	return ok;
}

bool list_as_condition(Selector *selector, Buf *out)
{
	return list(selector, out, complex_as_condition, S(" or "));
}

bool list_as_relative_condition(Selector *selector, Buf *out)
{
	return list(selector, out, complex_as_relative_condition, S(" or "));
}

static bool translate_elements(Selector *selector, Buf *xpath)
{
	Str first = str_upto(selector->rest, 1);
	if (str_eq(first, S("@"))) {
		buf_addc(xpath, '.');
		return true;
	}
	if (str_contains(COMBINATORS, first))
		return list(selector, xpath, complex_as_path, S(" | "));
	if (!str_contains(selector->rest, S(","))) {
		buf_add(xpath, S("descendant::"));
		return complex_as_test(selector, xpath);
	}
	buf_add(xpath, S("descendant::*["));
	bool ok = list_as_condition(selector, xpath);
	buf_addc(xpath, ']');
	return ok;
}

/* XPath's characters are XML's, and CSS can spell others. */
static bool check_characters(Str xpath)
{
	uint32_t c;
	for (size_t length; (length = utf8_decode(xpath, &c)); xpath = str_from(xpath, length))
		if (!xmlIsCharQ(c))
			return fail("the character U+%04X is not supported in a selector", c);
	return true;
}

bool selector_translate(Buf *xpath, Str css)
{
	if (css.n > SELECTOR_LIMIT)
		return fail("the selector is longer than %d bytes", SELECTOR_LIMIT);
	Selector selector = {.rest = css};
	buf_addc(xpath, '(');
	bool ok = translate_elements(&selector, xpath);
	buf_addc(xpath, ')');
	if (ok && selector_take(&selector, '@')) {
		buf_addc(xpath, '/');
		ok = selector_take_attribute(&selector, xpath);
	}
	ok = ok && (!selector.rest.n || selector_unexpected(&selector)) &&
	     check_characters(buf_str(xpath));
	buf_free(&selector.name);
	buf_free(&selector.value);
	return ok;
}
