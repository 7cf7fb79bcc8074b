#include "scan/stylesheet.h"

#include "scan/values.h"
#include "select/css.h"

/* Takes what follows "url(" without a quote, and the parenthesis. False for a bad one. */
static bool take_url(Str *rest, Buf *out)
{
	bool good = true;
	out->n = 0;
	while (rest->n && rest->p[0] != ')') {
		if (ascii_space(rest->p[0])) {
			css_skip_spaces(rest);
			good &= !rest->n || rest->p[0] == ')';
		} else {
			good &= !css_at_string(*rest) && rest->p[0] != '(';
			css_take_character(rest, out);
		}
	}
	*rest = str_from(*rest, rest->n > 0);
	return good;
}

typedef struct {
	SheetVisitor *visit;
	void *context;
	Str rest;
	Buf token;
	bool importing;   /* a string here is a URL */
	bool naming;      /* in @namespace, whose URL is only a name */
	size_t depth;     /* of parentheses */
	size_t set_depth; /* of an open image-set(), whose strings are URLs, or 0 */
} Sheet;

/* Reports the token just taken, which is spelled from `start` up to its `closer`. */
static void add_url(Sheet *sheet, const char *start, char closer)
{
	Str spelling = {start, (size_t)(sheet->rest.p - start)};
	spelling.n -= str_ends(spelling, (Str){&closer, 1});
	Str url = str_trim(buf_str(&sheet->token));
	/* A bare fragment is a part of the page that uses the sheet. */
	if (url.n && url.p[0] != '#' && !sheet->naming)
		sheet->visit(sheet->context, url, spelling);
}

/* Reads a name and, if it is a function's, the parenthesis. Returns whether a URL is next. */
static bool read_name(Sheet *sheet)
{
	Str name = css_name(&sheet->rest, &sheet->token);
	if (!str_starts(sheet->rest, S("(")))
		return false;
	sheet->rest = str_from(sheet->rest, 1);
	css_skip_spaces(&sheet->rest);
	bool url = str_case_eq(name, S("url"));
	if (url && !css_at_string(sheet->rest)) {
		const char *start = sheet->rest.p;
		if (take_url(&sheet->rest, &sheet->token))
			add_url(sheet, start, ')');
		return false;
	}
	sheet->depth++;
	if (has_any_word(name, S("image-set -webkit-image-set")))
		sheet->set_depth = sheet->depth;
	return url;
}

static void read_punctuation(Sheet *sheet)
{
	char c = sheet->rest.p[0];
	sheet->rest = str_from(sheet->rest, 1);
	sheet->importing &= ascii_space(c);
	if (c == '@') {
		Str name = css_name(&sheet->rest, &sheet->token);
		sheet->importing = str_case_eq(name, S("import"));
		sheet->naming = str_case_eq(name, S("namespace"));
	} else if (c == '(') {
		sheet->depth++;
	} else if (c == ')' && sheet->depth) {
		sheet->set_depth = sheet->depth-- == sheet->set_depth ? 0 : sheet->set_depth;
	} else if (c == ';' || c == '{' || c == '}') {
		sheet->naming = false;
		sheet->depth = sheet->set_depth = 0;
	}
}

void stylesheet_urls(Str css, SheetVisitor *visit, void *context)
{
	Sheet sheet = {visit, context, .rest = css};
	Str *rest = &sheet.rest;
	while (rest->n) {
		if (str_starts(*rest, S("/*"))) {
			const char *end = memmem(rest->p + 2, rest->n - 2, "*/", 2);
			*rest = str_from(*rest, end ? (size_t)(end + 2 - rest->p) : rest->n);
		} else if (css_at_string(*rest)) {
			const char *quote = rest->p;
			if (css_string(rest, &sheet.token) &&
			    (sheet.importing || (sheet.depth && sheet.depth == sheet.set_depth)))
				add_url(&sheet, quote + 1, *quote);
			sheet.importing = false;
		} else if (css_in_name(rest->p[0])) {
			sheet.importing = read_name(&sheet);
		} else {
			read_punctuation(&sheet);
		}
	}
	buf_free(&sheet.token);
}
