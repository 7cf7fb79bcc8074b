/* Selectors Level 4. */
#include "select/selector.h"

#include "base/error.h"
#include "select/css.h"

enum { NESTING_LIMIT = 16, SELECTOR_LIMIT = 4096 };

#define COMBINATORS S(">+~")

/* Pseudo-classes that others can spell. */
static const struct {
	const char *name, *meaning;
} shorthands[] = {
	{"link", ":is(a, area)[href]"},
	{"any-link", ":is(a, area)[href]"},
	{"checked", ":is(input[checked], option[selected])"},
	{"first-child", ":nth-child(1)"},
	{"last-child", ":nth-last-child(1)"},
	{"only-child", ":first-child:last-child"},
	{"first-of-type", ":nth-of-type(1)"},
	{"last-of-type", ":nth-last-of-type(1)"},
	{"only-of-type", ":first-of-type:last-of-type"},
};

typedef struct {
	Str rest;
	int depth; /* of lists within lists */
	Buf word;
} SelectorParser;

static bool take_list(SelectorParser *parser, Selector *selector, bool relative);
static bool take_tests(SelectorParser *parser, Selector *selector, Str type);

static bool take(SelectorParser *parser, char c)
{
	bool next = parser->rest.n && parser->rest.p[0] == c;
	parser->rest = str_from(parser->rest, next);
	return next;
}

static bool is_next(const SelectorParser *parser, Str characters)
{
	return parser->rest.n && str_find(characters, parser->rest.p[0]) < characters.n;
}

static bool unexpected(const SelectorParser *parser)
{
	if (!parser->rest.n)
		return fail("the selector ends too soon");
	return fail("the selector is not understood from '%.*s' on", FMT(parser->rest));
}

static bool expect(SelectorParser *parser, char c)
{
	return take(parser, c) || unexpected(parser);
}

static bool take_name(SelectorParser *parser, Buf *name)
{
	return css_name(&parser->rest, name).n || unexpected(parser);
}

/* The step is valid until the selector gains another. */
static SelectorStep *add_step(Selector *selector, StepKind kind)
{
	PUSH(selector->steps, (SelectorStep){.kind = kind});
	return &selector->steps.at[selector->steps.n - 1];
}

static size_t new_serial(void)
{
	static _Atomic size_t serial;
	return ++serial;
}

/* It may have a prefix, as xml:lang has. */
static bool take_attribute_name(SelectorParser *parser, Buf *name)
{
	if (!take_name(parser, name))
		return false;
	if (!take(parser, ':'))
		return true;
	bool ok = take_name(parser, &parser->word);
	buf_addc(name, ':');
	buf_add(name, buf_str(&parser->word));
	return ok;
}

/* A string or a name, with white space around it. */
static bool take_value(SelectorParser *parser, Buf *value)
{
	css_skip_spaces(&parser->rest);
	bool ok = css_at_string(parser->rest)
			  ? css_string(&parser->rest, value) || unexpected(parser)
			  : take_name(parser, value);
	css_skip_spaces(&parser->rest);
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

static bool take_attribute_test(SelectorParser *parser, SelectorStep *step)
{
	css_skip_spaces(&parser->rest);
	if (!take_attribute_name(parser, &step->name))
		return false;
	css_skip_spaces(&parser->rest);
	if (take(parser, ']'))
		return true;

	size_t equals = str_find(parser->rest, '=');
	if (equals > 1 || equals == parser->rest.n)
		return unexpected(parser);
	step->sign = parser->rest.p[0];
	if (!is_next(parser, S("=~|^$*")))
		return fail("the attribute test %c= is not supported", step->sign);
	parser->rest = str_from(parser->rest, equals + 1);
	if (!take_value(parser, &step->value))
		return false;
	if (take(parser, 'i') || take(parser, 'I'))
		step->case_rule = ANY_CASE;
	else if (!take(parser, 's') && !take(parser, 'S') &&
		 value_ignores_case(buf_str(&step->name)))
		step->case_rule = ANY_CASE_IN_HTML;
	css_skip_spaces(&parser->rest);
	return expect(parser, ']');
}

/* CSS Syntax 3, 6: the An+B notation, up to the closing parenthesis. */
static bool take_positions(SelectorParser *parser, SelectorStep *step)
{
	Str written = str_upto(parser->rest, str_find(parser->rest, ')'));
	parser->rest = str_from(parser->rest, written.n);
	for (size_t i = 0; i < written.n; i++)
		if (!ascii_space(written.p[i]))
			buf_addc(&step->value, ascii_lower(written.p[i]));
	Str text = buf_str(&step->value);
	text = str_eq(text, S("odd")) ? S("2n+1") : str_eq(text, S("even")) ? S("2n") : text;
	if (str_to_int(text, &step->b))
		return true;
	bool has_n = str_contains(text, S("n"));
	Str a = str_cut(&text, 'n');
	step->a = str_eq(a, S("-")) ? -1 : 1;
	return (has_n && (str_listed(S(",+,-"), ',', a) || str_to_int(a, &step->a)) &&
		(!text.n || (!ascii_digit(text.p[0]) && str_to_int(text, &step->b)))) ||
	       fail("'%.*s' is not a position such as 2, odd or 3n+1", FMT(written));
}

/* As in jQuery, text without quotes runs to the closing parenthesis. */
static bool take_text(SelectorParser *parser, Buf *text)
{
	Str *rest = &parser->rest;
	css_skip_spaces(rest);
	if (css_at_string(*rest))
		return take_value(parser, text);
	size_t end = 0;
	for (int depth = 0; rest->n && (rest->p[0] != ')' || depth);) {
		char c = rest->p[0];
		depth += (c == '(') - (c == ')');
		css_take_character(rest, text);
		end = ascii_space(c) ? end : text->n;
	}
	text->n = end;
	return end || unexpected(parser);
}

/* A pseudo-class that takes an argument, up to its closing parenthesis. */
static bool take_function(SelectorParser *parser, Selector *selector, Str name, Str type)
{
	if (str_listed(S("is where not has"), ' ', name)) {
		StepKind kind = str_eq(name, S("has"))   ? STEP_HAS
				: str_eq(name, S("not")) ? STEP_NOT
							 : STEP_IS;
		return take_list(parser, &add_step(selector, kind)->inner, kind == STEP_HAS);
	}
	if (str_eq(name, S("contains")))
		return take_text(parser, &add_step(selector, STEP_CONTAINS)->value);
	if (!str_listed(S("nth-child nth-last-child nth-of-type nth-last-of-type"), ' ', name))
		return fail("the pseudo-class :%.*s() is not supported", FMT(name));
	SelectorStep *step = add_step(selector, STEP_POSITION);
	step->inner.serial = new_serial();
	step->from_end = str_contains(name, S("last"));
	buf_add(&step->name, str_ends(name, S("type")) ? type : S(""));
	return take_positions(parser, step);
}

static bool take_pseudo_class(SelectorParser *parser, Selector *selector, Str type)
{
	bool element = take(parser, ':');
	if (!take_name(parser, &parser->word))
		return false;
	for (size_t i = 0; i < parser->word.n; i++)
		parser->word.p[i] = ascii_lower(parser->word.p[i]);
	Str name = buf_str(&parser->word);
	if (element)
		return fail(
			"the pseudo-element ::%.*s is not supported; a selector gives the text, or with @NAME after it an attribute",
			FMT(name));
	if (str_ends(name, S("-of-type")) && !type.n)
		return fail(":%.*s needs an element's name before it", FMT(name));
	if (take(parser, '('))
		return take_function(parser, selector, name, type) && expect(parser, ')');
	if (str_eq(name, S("root")) || str_eq(name, S("empty"))) {
		add_step(selector, str_eq(name, S("root")) ? STEP_ROOT : STEP_EMPTY);
		return true;
	}
	for (size_t i = 0; i < COUNT(shorthands); i++) {
		if (str_eq(name, str_of(shorthands[i].name))) {
			SelectorParser meaning = {.rest = str_of(shorthands[i].meaning)};
			take_tests(&meaning, selector, type);
			buf_free(&meaning.word);
			return true;
		}
	}
	return fail("the pseudo-class :%.*s is not supported", FMT(name));
}

static bool take_id_or_class(SelectorParser *parser, SelectorStep *step, bool id)
{
	buf_add(&step->name, id ? S("id") : S("class"));
	step->sign = id ? '=' : '~';
	return take_name(parser, &step->value);
}

/* What follows an element's name, which is `type` or is not given. */
static bool take_tests(SelectorParser *parser, Selector *selector, Str type)
{
	bool ok = true;
	while (ok && is_next(parser, S("#.[:"))) {
		char sign = parser->rest.p[0];
		take(parser, sign);
		if (sign == ':')
			ok = take_pseudo_class(parser, selector, type);
		else if (sign == '[')
			ok = take_attribute_test(parser, add_step(selector, STEP_ATTRIBUTE));
		else
			ok = take_id_or_class(parser, add_step(selector, STEP_ATTRIBUTE),
					      sign == '#');
	}
	return ok;
}

/* The tests of one element, such as a.next[href]. */
static bool take_compound(SelectorParser *parser, Selector *selector)
{
	size_t before = parser->rest.n;
	Str type = S("");
	if (!take(parser, '*') && css_name(&parser->rest, &parser->word).n)
		type = buf_set(&add_step(selector, STEP_TYPE)->name, buf_str(&parser->word));
	return take_tests(parser, selector, type) &&
	       (parser->rest.n < before || unexpected(parser));
}

/* After the tests of one element: whether a combinator or white space leads to another. */
static bool goes_on(SelectorParser *parser)
{
	size_t before = parser->rest.n;
	css_skip_spaces(&parser->rest);
	return parser->rest.n && !is_next(parser, S(",)@")) &&
	       (parser->rest.n < before || is_next(parser, COMBINATORS));
}

static bool take_complex(SelectorParser *parser, Selector *selector, bool relative)
{
	for (bool may_combine = relative;; may_combine = true) {
		css_skip_spaces(&parser->rest);
		char sign = (char)(may_combine && is_next(parser, COMBINATORS) ? parser->rest.p[0]
									       : ' ');
		take(parser, sign);
		css_skip_spaces(&parser->rest);
		add_step(selector, STEP_MOVE)->sign = sign;
		if (!take_compound(parser, selector))
			return false;
		if (!goes_on(parser))
			return true;
	}
}

/* The members of a relative list may start with a combinator. */
static bool take_list(SelectorParser *parser, Selector *selector, bool relative)
{
	if (++parser->depth > NESTING_LIMIT)
		return fail("the selector is nested more than %d deep", NESTING_LIMIT);
	selector->serial = new_serial();
	bool ok;
	while ((ok = take_complex(parser, selector, relative)) && take(parser, ','))
		add_step(selector, STEP_COMMA);
	parser->depth--;
	return ok;
}

bool css_parse(Css *css, Str text)
{
	SelectorParser parser = {.rest = text};
	*css = (Css){.relative = is_next(&parser, COMBINATORS)};
	if (text.n > SELECTOR_LIMIT)
		return fail("the selector is longer than %d bytes", SELECTOR_LIMIT);
	bool ok = (is_next(&parser, S("@")) || take_list(&parser, &css->elements, css->relative)) &&
		  (!take(&parser, '@') || take_attribute_name(&parser, &css->attribute)) &&
		  (!parser.rest.n || unexpected(&parser));
	buf_free(&parser.word);
	return ok;
}

static void selector_free(Selector *selector)
{
	for (size_t i = 0; i < selector->steps.n; i++) {
		buf_free(&selector->steps.at[i].name);
		buf_free(&selector->steps.at[i].value);
		selector_free(&selector->steps.at[i].inner);
	}
	free(selector->steps.at);
}

void css_free(Css *css)
{
	selector_free(&css->elements);
	buf_free(&css->attribute);
}
