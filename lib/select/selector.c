/* Selectors Level 4 as XPath 1.0: lists and combinators. simple_selectors.c has the rest. */
#include "select/selector.h"

#include "base/error.h"
#include "base/utf8.h"
#include "select/simple_selectors.h"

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

static bool list_as_condition(Selector *selector, Buf *out);
static bool list_as_relative_condition(Selector *selector, Buf *out);

/* One test of an element. Those that hold a list of selectors are translated here. */
static bool translate_test(Selector *selector, Buf *out, Str type)
{
	Str start = selector->rest;
	Str name =
		selector_take(selector, ':') ? css_name(&selector->rest, &selector->name) : S("");
	bool negated = str_case_eq(name, S("not")), relative = str_case_eq(name, S("has"));
	if (!(negated || relative || str_case_eq(name, S("is")) || str_case_eq(name, S("where"))) ||
	    !selector_take(selector, '(')) {
		selector->rest = start;
		return selector_take_test(selector, out, type);
	}
	buf_add(out, negated ? S("not(") : S(""));
	bool ok = (relative ? list_as_relative_condition : list_as_condition)(selector, out);
	buf_add(out, negated ? S(")") : S(""));
	return ok && (selector_take(selector, ')') || selector_unexpected(selector));
}

/* The tests of one element, such as a.next[href], as a node test and predicates. */
static bool translate_compound(Selector *selector, Buf *out)
{
	size_t before = selector->rest.n;
	Buf type = {0};
	selector_take_type(selector, &type);
	buf_add(out, buf_str(&type));
	bool ok = true;
	while (ok && selector->rest.n && str_contains(S("#.[:"), str_upto(selector->rest, 1))) {
		buf_addc(out, '[');
		ok = translate_test(selector, out, buf_str(&type));
		buf_addc(out, ']');
	}
	buf_free(&type);
	return ok && (selector->rest.n < before || selector_unexpected(selector));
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
	bool ok = translate_compound(selector, &test);
	while (ok && goes_on(selector)) {
		Buf left = test;
		size_t combinator = take_combinator(selector);
		test = (Buf){0};
		ok = translate_compound(selector, &test);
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
		if (!translate_compound(selector, out))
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
	bool ok = translate_compound(selector, out);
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

static bool list_as_condition(Selector *selector, Buf *out)
{
	return list(selector, out, complex_as_condition, S(" or "));
}

static bool list_as_relative_condition(Selector *selector, Buf *out)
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
