#include "extract/auto/auto.h"

#include "base/error.h"
#include "base/json.h"
#include "extract/auto/product.h"
#include "extract/auto/words.h"
#include "http/headers.h"
#include "text/metadata.h"
#include "text/plain.h"

#include <time.h>

/* A reference is written as the thing that it stands for, within this many others. */
enum { REFERENCE_DEPTH = 3 };
enum { LONGEST_TITLE = 1000 };

bool auto_kind_check(Str kind)
{
	bool is_type = kind.n && kind.p[0] != ascii_lower(kind.p[0]);
	for (size_t i = 0; i < kind.n; i++)
		is_type &= ascii_letter(kind.p[i]) || ascii_digit(kind.p[i]);
	return is_type || str_listed(S("product article"), ' ', kind) ||
	       fail("it must be product, article, or a type of schema.org such as Event");
}

/* Adds a member to the object that `out` ends in. An empty value is null. */
static void add_member(Buf *out, Str name, Str value, bool is_json)
{
	buf_add(out, out->p[out->n - 1] == '{' ? S("") : S(","));
	json_add_string(out, name);
	buf_addc(out, ':');
	(is_json || !value.n ? buf_add : json_add_string)(out, value.n ? value : S("null"));
}

static void add_product(Buf *out, Page *page, const Facts *facts)
{
	Buf values[PRODUCT_FIELDS] = {0};
	if (!product_read(values, page, facts))
		return;
	Str names = S("name price currency availability sku gtin brand image");
	buf_addc(out, '{');
	for (ProductField field = 0; field < PRODUCT_FIELDS; field++) {
		add_member(out, str_cut(&names, ' '), buf_str(&values[field]),
			   field == PRODUCT_PRICE);
		buf_free(&values[field]);
	}
	buf_add(out, S("}\n"));
}

/* Appends what may follow a date: a time, and then a zone. */
static void add_iso_time(Buf *out, const char *rest)
{
	struct tm time = {0};
	const char *end;
	rest += strspn(rest, "T, ");
	if (!(end = strptime(rest, "%I:%M:%S %p", &time)) &&
	    !(end = strptime(rest, "%I:%M %p", &time)) && !(end = strptime(rest, "%T", &time)) &&
	    !(end = strptime(rest, "%R", &time)))
		return;
	buf_printf(out, "T%02d:%02d:%02d", time.tm_hour, time.tm_min, time.tm_sec);
	end += *end == '.' ? strspn(end, ".0123456789") : 0;
	end += strspn(end, " ");
	bool universal = *end == 'Z' || str_starts(str_of(end), S("GMT")) ||
			 str_starts(str_of(end), S("UTC"));
	if (strptime(end + strspn(end, "GMTUC"), "%z", &time) && *end != 'Z')
		buf_printf(out, "%c%02ld:%02ld", time.tm_gmtoff < 0 ? '-' : '+',
			   labs(time.tm_gmtoff) / 3600, labs(time.tm_gmtoff) / 60 % 60);
	else if (universal)
		buf_addc(out, 'Z');
}

/* A date in ISO 8601, or none if it is unclear, as 03/04/2026 is. */
static Str iso_date(Buf *out, const char *text)
{
	enum { FIRST_YEAR = 1000, TM_YEAR = 1900 };
	static const char *const formats[] = {"%Y-%m-%d",  "%Y/%m/%d",     "%d.%m.%Y",
					      "%b %d, %Y", "%a, %d %b %Y", "%a, %b %d, %Y",
					      "%d %b %Y",  "%a %b %d %Y",  "%Y%m%d"};
	out->n = 0;
	for (size_t i = 0; i < COUNT(formats) && !out->n; i++) {
		struct tm date = {0};
		const char *rest = strptime(text, formats[i], &date);
		if (!rest || date.tm_year + TM_YEAR < FIRST_YEAR || ascii_digit(*rest))
			continue;
		buf_printf(out, "%d-%02d-%02d", date.tm_year + TM_YEAR, date.tm_mon + 1,
			   date.tm_mday);
		add_iso_time(out, rest);
	}
	return buf_str(out);
}

/* A logo is often an h1 too, but it is a link, and the page's title does not start with it. */
static int rank_heading(const Dom *dom, uint32_t heading, Str text, Str title)
{
	bool links = false;
	for (uint32_t i = heading; i < dom->nodes.at[heading].end; i++)
		links |= dom->nodes.at[i].element == EL_A;
	bool agrees = text.n > title.n / 4 && words_shared(text, title) > 0.4;
	return text.n ? !links + 2 * agrees + str_starts(title, text) : 0;
}

/* The heading, where the declared title bears it out, since that often adds the site's name. */
static void add_title(Buf *out, const Facts *facts)
{
	const Dom *dom = facts->dom;
	Buf title = {0}, heading = {0}, best = {0};
	int rank = metadata_find(&title, METADATA_HEADLINE, facts, S("")).n ? 1 : 0;
	if (!title.n)
		dom_add_title(&title, dom);
	for (uint32_t i = 1; i < dom->nodes.n; i++) {
		if (dom->nodes.at[i].element != EL_H1)
			continue;
		heading.n = 0;
		plain_write(&heading, dom, i);
		dom_collapse(&heading, 0);
		int own = rank_heading(dom, i, str_upto(buf_str(&heading), LONGEST_TITLE),
				       str_upto(buf_str(&title), LONGEST_TITLE));
		if (own > rank) {
			rank = own;
			buf_set(&best, buf_str(&heading));
		}
		i = dom->nodes.at[i].end - 1;
	}
	add_member(out, S("title"), buf_str(best.n ? &best : &title), false);
	buf_free(&title);
	buf_free(&heading);
	buf_free(&best);
}

static void add_article(Buf *out, const Page *page, const Facts *facts)
{
	Buf text = {0}, date = {0};
	buf_addc(out, '{');
	add_title(out, facts);
	add_member(out, S("author"), metadata_find(&text, METADATA_AUTHOR, facts, S("")), false);
	metadata_find(&text, METADATA_PUBLISHED, facts, S(""));
	add_member(out, S("published"), iso_date(&date, buf_cstr(&text)), false);
	metadata_find(&text, METADATA_MODIFIED, facts, S(""));
	add_member(out, S("modified"), iso_date(&date, buf_cstr(&text)), false);
	add_member(out, S("language"),
		   metadata_find(&text, METADATA_LANGUAGE, facts, page->headers), false);
	buf_add(out, S("}\n"));
	buf_free(&text);
	buf_free(&date);
}

/* The things that references have led to, on the way to the present one. */
typedef struct {
	const Fact *things[REFERENCE_DEPTH + 1];
	size_t count;
} Trail;

static void add_thing(Buf *out, const Facts *facts, const Fact *thing, Trail trail);

static void add_fact(Buf *out, const Facts *facts, const Fact *fact, Trail trail)
{
	const Fact *meant = trail.count <= REFERENCE_DEPTH ? fact_follow(facts, fact) : fact;
	for (size_t i = 0; i < trail.count; i++)
		meant = meant == trail.things[i] ? fact : meant;
	if (meant != fact)
		trail.things[trail.count++] = meant;
	if (fact->kind == FACT_THING)
		add_thing(out, facts, meant, trail);
	else
		(fact->kind == FACT_TEXT ? json_add_string : buf_add)(
			out, (Str){facts->text.p + fact->value, fact->value_size});
}

static void add_thing(Buf *out, const Facts *facts, const Fact *thing, Trail trail)
{
	const Fact *list = facts->list.at, *end = list + thing->end;
	bool in_list = false;
	buf_addc(out, '{');
	for (const Fact *fact = thing + 1; fact < end && out->n <= FOUND_LIMIT;
	     fact = list + fact->end) {
		Str name = fact_name(facts, fact);
		if (str_eq(name, S("@context")))
			continue;
		bool more =
			list + fact->end < end && str_eq(name, fact_name(facts, list + fact->end));
		if (in_list) {
			buf_addc(out, ',');
		} else {
			add_member(out, name, S("["), true);
			in_list = more || fact->listed;
			out->n -= !in_list;
		}
		add_fact(out, facts, fact, trail);
		buf_add(out, in_list && !more ? S("]") : S(""));
		in_list = more;
	}
	buf_addc(out, '}');
}

void auto_read(Buf *out, Str kind, Page *page, const Facts *facts)
{
	if (str_eq(kind, S("product"))) {
		add_product(out, page, facts);
	} else if (str_eq(kind, S("article"))) {
		add_article(out, page, facts);
	} else {
		for (const Fact *thing = facts->list.at; thing < facts->list.at + facts->list.n;
		     thing++) {
			if (!thing_is(facts, thing, kind) || fact_follow(facts, thing) != thing)
				continue;
			add_thing(out, facts, thing, (Trail){{thing}, 1});
			buf_addc(out, '\n');
		}
	}
	if (out->n > FOUND_LIMIT)
		page_fail(page, "too-much-found", "its items take more than %d MiB",
			  FOUND_LIMIT >> 20);
	else if (facts->partial)
		page->warning =
			"some of what it declares is nested too deep or repeated too often, and is left out";
}
