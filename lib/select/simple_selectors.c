#include "select/simple_selectors.h"

#include "base/error.h"

#define UPPER "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define LOWER "abcdefghijklmnopqrstuvwxyz"

/* In a template, % stands for the subject and ? for the value. */
static const struct {
	char sign;
	const char *template;
} comparisons[] = {
	{'=', "%=?"},
	{'~',
	 "contains(%,?) and not(contains(?,' ')) and contains(concat(' ',normalize-space(%),' '),concat(' ',?,' '))"},
	{'|', "starts-with(concat(%,'-'),concat(?,'-'))"},
	{'^', "starts-with(%,?)"},
	{'$', "substring(%,string-length(%)-string-length(?)+1)=?"},
	{'*', "contains(%,?)"},
};

/* Here % is the element's name, which the selector must then give. */
static const struct {
	const char *name, *template;
} pseudo_classes[] = {
	{"root", "not(parent::*)"},
	{"empty", "not(node())"},
	{"link", "(self::a or self::area) and @href"},
	{"any-link", "(self::a or self::area) and @href"},
	{"checked", "self::input[@checked] or self::option[@selected]"},
	{"first-child", "not(preceding-sibling::*[1])"},
	{"last-child", "not(following-sibling::*[1])"},
	{"only-child", "not(preceding-sibling::*[1] or following-sibling::*[1])"},
	{"first-of-type", "not(preceding-sibling::%[1])"},
	{"last-of-type", "not(following-sibling::%[1])"},
	{"only-of-type", "not(preceding-sibling::%[1] or following-sibling::%[1])"},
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
static void xpath_add_string(Buf *out, Str text)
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

/* A test for an element or attribute of that name, in lower case or as it is written. */
static void xpath_add_name(Buf *out, Str name)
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

static void fill(Buf *out, const char *template, Str subject, Str value)
{
	for (; *template; template ++) {
		if (*template == '%')
			buf_add(out, subject);
		else if (*template == '?')
			xpath_add_string(out, value);
		else
			buf_addc(out, *template);
	}
}

static bool compare(Buf *out, char sign, Str subject, Str value)
{
	for (size_t i = 0; i < COUNT(comparisons); i++) {
		if (comparisons[i].sign == sign) {
			/* Selectors 4, 6.2: nothing has the empty string as a part. */
			bool never = !value.n && sign != '=' && sign != '|';
			fill(out, never ? "false()" : comparisons[i].template, subject, value);
			return true;
		}
	}
	return fail("the attribute test %c= is not supported", sign);
}

static bool take_name(Selector *selector, Buf *name)
{
	return css_name(&selector->rest, name).n || selector_unexpected(selector);
}

/* A string or a name, with white space around it. */
static bool take_value(Selector *selector)
{
	css_skip_spaces(&selector->rest);
	bool ok = css_at_string(selector->rest) ? css_string(&selector->rest, &selector->value) ||
							  selector_unexpected(selector)
						: take_name(selector, &selector->value);
	css_skip_spaces(&selector->rest);
	return ok;
}

/* HTML Standard, 4.16.2. */
static bool value_ignores_case(Str attribute)
{
	Str names = S(
		"accept accept-charset align alink axis bgcolor charset checked clear codetype color "
		"compact declare defer dir direction disabled enctype face frame hreflang http-equiv "
		"lang language link media method multiple nohref noresize noshade nowrap readonly rel "
		"rev rules scope scrolling selected shape target text type valign valuetype vlink");
	while (names.n)
		if (str_case_eq(attribute, str_cut(&names, ' ')))
			return true;
	return false;
}

static bool compare_in_any_case(Buf *out, char sign, Buf *value)
{
	for (size_t i = 0; i < value->n; i++)
		value->p[i] = ascii_lower(value->p[i]);
	return compare(out, sign, S("translate(.,'" UPPER "','" LOWER "')"), buf_str(value));
}

static bool translate_attribute(Selector *selector, Buf *out)
{
	css_skip_spaces(&selector->rest);
	if (!selector_take_attribute(selector, out))
		return false;
	css_skip_spaces(&selector->rest);
	if (selector_take(selector, ']'))
		return true;

	Str rest = selector->rest;
	size_t equals = str_find(rest, '=');
	if (equals > 1 || equals == rest.n)
		return selector_unexpected(selector);
	selector->rest = str_from(rest, equals + 1);
	if (!take_value(selector))
		return false;
	bool any_case = selector_take(selector, 'i') || selector_take(selector, 'I');
	bool exact = !any_case && (selector_take(selector, 's') || selector_take(selector, 'S'));
	css_skip_spaces(&selector->rest);
	buf_addc(out, '[');
	bool ok = any_case || compare(out, rest.p[0], S("string()"), buf_str(&selector->value));
	if (any_case || (!exact && value_ignores_case(buf_str(&selector->name)))) {
		buf_add(out, any_case ? S("") : S(" or swim-html() and "));
		ok = compare_in_any_case(out, rest.p[0], &selector->value);
	}
	buf_addc(out, ']');
	return ok && (selector_take(selector, ']') || selector_unexpected(selector));
}

/* CSS Syntax 3, 6: the An+B notation, up to the closing parenthesis. */
static bool take_positions(Selector *selector, int64_t *a, int64_t *b)
{
	Str *rest = &selector->rest, written = str_upto(*rest, str_find(*rest, ')'));
	*rest = str_from(*rest, written.n);
	selector->value.n = 0;
	for (size_t i = 0; i < written.n; i++)
		if (!ascii_space(written.p[i]))
			buf_addc(&selector->value, ascii_lower(written.p[i]));
	Str text = buf_str(&selector->value);
	text = str_eq(text, S("odd")) ? S("2n+1") : str_eq(text, S("even")) ? S("2n") : text;
	*a = *b = 0;
	if (str_to_int(text, b))
		return true;
	bool has_n = str_contains(text, S("n"));
	Str step = str_cut(&text, 'n');
	*a = str_eq(step, S("-")) ? -1 : 1;
	return (has_n && (str_listed(S(",+,-"), ',', step) || str_to_int(step, a)) &&
		(!text.n || (!ascii_digit(text.p[0]) && str_to_int(text, b)))) ||
	       fail("'%.*s' is not a position such as 2, odd or 3n+1", FMT(written));
}

static bool translate_nth(Selector *selector, Buf *out, bool from_end, Str test)
{
	int64_t a, b;
	if (!take_positions(selector, &a, &b))
		return false;
	Buf siblings = {0};
	buf_printf(&siblings, "%s-sibling::%.*s", from_end ? "following" : "preceding", FMT(test));
	const char *all = buf_cstr(&siblings);
	long long step = a, others = b - 1;
	/* libxml2 stops at a numbered sibling, but its count() would walk them all. */
	buf_add(out, S("true()"));
	if (step >= 0 && others > 0)
		buf_printf(out, " and %s[%lld]", all, others);
	if (step <= 0 && others >= 0)
		buf_printf(out, " and not(%s[%lld])", all, others + 1);
	if (step <= 0 && others < 0)
		buf_add(out, S(" and false()"));
	if (llabs(step) > 1)
		buf_printf(out, " and (swim-%s(/descendant::%.*s) - %lld) mod %lld = 0",
			   from_end ? "after" : "before", FMT(test), others, step);
	buf_free(&siblings);
	return true;
}

/* As in jQuery, text without quotes runs to the closing parenthesis. */
static bool take_text(Selector *selector)
{
	Str *rest = &selector->rest;
	css_skip_spaces(rest);
	if (css_at_string(*rest))
		return take_value(selector);
	size_t end = selector->value.n = 0;
	for (int depth = 0; rest->n && (rest->p[0] != ')' || depth);) {
		char c = rest->p[0];
		depth += (c == '(') - (c == ')');
		css_take_character(rest, &selector->value);
		end = ascii_space(c) ? end : selector->value.n;
	}
	selector->value.n = end;
	return end || selector_unexpected(selector);
}

/* A pseudo-class that takes an argument, up to its closing parenthesis. */
static bool translate_function(Selector *selector, Buf *out, Str name, Str type)
{
	if (str_listed(S("nth-child nth-last-child nth-of-type nth-last-of-type"), ' ', name))
		return translate_nth(selector, out, str_contains(name, S("last")),
				     str_ends(name, S("type")) ? type : S("*"));
	if (str_eq(name, S("contains")))
		return take_text(selector) &&
		       compare(out, '*', S("normalize-space()"), buf_str(&selector->value));
	return fail("the pseudo-class :%.*s() is not supported", FMT(name));
}

static bool translate_pseudo(Selector *selector, Buf *out, Str type)
{
	bool element = selector_take(selector, ':');
	if (!take_name(selector, &selector->name))
		return false;
	for (size_t i = 0; i < selector->name.n; i++)
		selector->name.p[i] = ascii_lower(selector->name.p[i]);
	Str name = buf_str(&selector->name);
	if (element)
		return fail(
			"the pseudo-element ::%.*s is not supported; a selector gives the text, or with @NAME after it an attribute",
			FMT(name));
	if (str_ends(name, S("-of-type")) && str_eq(type, S("*")))
		return fail(":%.*s needs an element's name before it", FMT(name));
	if (selector_take(selector, '('))
		return translate_function(selector, out, name, type) &&
		       (selector_take(selector, ')') || selector_unexpected(selector));
	for (size_t i = 0; i < COUNT(pseudo_classes); i++) {
		if (str_eq(name, str_of(pseudo_classes[i].name))) {
			fill(out, pseudo_classes[i].template, type, S(""));
			return true;
		}
	}
	return fail("the pseudo-class :%.*s is not supported", FMT(name));
}

bool selector_take_test(Selector *selector, Buf *out, Str type)
{
	if (selector_take(selector, '['))
		return translate_attribute(selector, out);
	if (selector_take(selector, ':'))
		return translate_pseudo(selector, out, type);
	bool id = selector->rest.p[0] == '#';
	selector->rest = str_from(selector->rest, 1);
	return take_name(selector, &selector->value) &&
	       compare(out, id ? '=' : '~', id ? S("@id") : S("@class"), buf_str(&selector->value));
}

void selector_take_type(Selector *selector, Buf *out)
{
	if (!selector_take(selector, '*') && css_name(&selector->rest, &selector->name).n)
		xpath_add_name(out, buf_str(&selector->name));
	else
		buf_addc(out, '*');
}
