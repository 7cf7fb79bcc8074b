#include "check.h"

#include "../fuzz/record_laws.h"
#include "base/error.h"
#include "http/status.h"
#include "record/item.h"

static Buf out, scratch;
static Record record;

static void fields_are_escaped_as_the_manual_says(void)
{
	record_begin(&out, RECORD_HOST);
	record_add(&out, S(""));
	record_add(&out, S("-"));
	record_add(&out, S("\t\n\r\\\0\x7F"));
	record_add(&out, S("\u00E9\xE9\xC2\x85\u2028"));
	record_end(&out, RECORD_HOST);
	CHECK_STR(buf_str(&out), S("host\t-\t\\x2D\t\\t\\n\\r\\\\\\x00\\x7F\t"
				   "\u00E9\\xE9\\xC2\\x85\\xE2\\x80\\xA8\t.\n"));
	out.n = 0;
	unescape(&out, S("\\x4a\\d\\x4\\\\n\\"));
	CHECK_STR(buf_str(&out), S("J\\d\\x4\\n\\"));
}

static void every_byte_survives_at_every_place_in_a_block(void)
{
	for (int i = 0; i < 256 * 40; i++) {
		char value[40];
		memset(value, 'x', sizeof value);
		value[i / 256] = (char)i;
		CHECK_STR(str_of(broken_record_law((Str){value, sizeof value})), S(""));
	}
}

static void random_values_survive(void)
{
	static const char *const pieces[] = {"-",
					     "\\",
					     "x41",
					     "n",
					     "%",
					     "+",
					     "\u00E9",
					     "\u2028",
					     "\U0001F600",
					     "\xED\xA0\x80",
					     "a longer stretch of text"};
	for (int round = 0; round < 5000; round++) {
		out.n = 0;
		while (round % 100 == 0 && out.n < 4090)
			buf_addc(&out, 'x');
		for (uint32_t count = check_random(20); count--;) {
			if (check_random(4))
				buf_add(&out, str_of(pieces[check_random(COUNT(pieces))]));
			else
				buf_addc(&out, (char)check_random(256));
		}
		CHECK_STR(str_of(broken_record_law(buf_str(&out))), S(""));
	}
}

static void lines_are_told_apart(void)
{
	static const struct {
		const char *line;
		RecordKind kind;
	} cases[] = {
		{"job\t1\tu\t-\t-\t-", RECORD_JOB},
		{"page\t1\tu\t-\t-\t-\t0\t-\t-\t-\t.", RECORD_PAGE},
		{"link\t1\tu", RECORD_LINK},
		{"item\t1\t-\t-\ta=1\tb=2", RECORD_ITEM},
		{"host\t-\to\t-\t-\t.", RECORD_HOST},
		{"my-kind\t1", RECORD_OTHER},
		{"jobs.example.org", RECORD_TEXT},
		{"http://h/\t1", RECORD_TEXT},
		{" \t", RECORD_BLANK},
		{"", RECORD_BLANK},
	};
	for (size_t i = 0; i < COUNT(cases); i++)
		CHECK(record_parse(&record, str_of(cases[i].line)) && record.kind == cases[i].kind);
}

static void a_malformed_record_names_its_fault_and_keeps_its_id(void)
{
	static const char *const cases[][2] = {
		{"job\t1\tu\t-\t-", "cut short"},
		{"job\t1\t-\t-\t-\t-", "no URL"},
		{"link\t1\tu\t-\t-\t-\t1\t2\t3\t4\t5\t6\t7", "13 fields"},
		{"item\t1\t-\t-", "cut short"},
		{"page\t1\tu\t-\t-\t-\tOK\t-\t-\t-\t.", "status"},
		{"page\t1\tu\t-\t-\t-\t1000\t-\t-\t-\t.", "status"},
	};
	for (size_t i = 0; i < COUNT(cases); i++) {
		CHECK(!record_parse(&record, str_of(cases[i][0])) &&
		      strstr(failure(), cases[i][1]));
		CHECK_STR(record.field[F_ID], S("1"));
	}
}

static void a_page_torn_anywhere_is_refused(void)
{
	Str line = S("page\t1\tu\t.\t.\t.\t200\t.\t.\t.\t.");
	CHECK(record_parse(&record, line) && record.status == 200);
	for (size_t length = strlen("page"); length < line.n; length++)
		CHECK(!record_parse(&record, str_upto(line, length)));
}

static void rewriting_changes_only_meta(void)
{
	out.n = 0;
	CHECK(record_parse(&record, S("link\t1\ta\\tb")));
	record_rewrite(&out, &record, S("k=v"));
	CHECK_STR(buf_str(&out), S("link\t1\ta\\tb\t-\t-\tk=v\n"));
}

static void meta_is_read_by_whole_keys_and_the_last_wins(void)
{
	Str meta = S("try=1&tries=9&&flag&x=a+b%26%zz&try=-2&wait=1.25&bad=1x");
	CHECK(meta_int(meta, "try", 0) == -2 && meta_is(meta, "try", "-2"));
	CHECK(meta_has(meta, "flag") && !meta_has(meta, "tr") && !meta_has((Str){0}, "try"));
	CHECK(meta_int(meta, "bad", 7) == 7 && meta_time(meta, "none", 7) == 7);
	CHECK(meta_time(meta, "wait", 0) == 1250 && meta_number(meta, "wait", 0) == 1.25);
	CHECK_STR(meta_text(meta, "x", &scratch), S("a b&%zz"));
	out.n = 0;
	meta_copy(&out, S("tries=9&&=1&flag&wait=1.25"));
	meta_add_int(&out, "n", INT64_MIN);
	meta_add_time(&out, "t", 2050);
	CHECK_STR(buf_str(&out), S("tries=9&flag&wait=1.25&n=-9223372036854775808&t=2.05"));
}

static void times_keep_their_milliseconds(void)
{
	for (Millis time = 1798000000000; time < 1798000002000; time++) {
		out.n = 0;
		meta_add_time(&out, "t", time);
		CHECK(meta_time(buf_str(&out), "t", 0) == time);
	}
}

static void items_become_json(void)
{
	static const char *const cases[][2] = {
		{"a=1\tb=x=y\ta=", "{\"a\":[\"1\",\"\"],\"b\":\"x=y\"}"},
		{"a=1\t\\x61=2", "{\"a\":[\"1\",\"2\"]}"},
		{"\"=\\n\\\\\\x00\\xFF", "{\"\\\"\":\"\\n\\\\\\u0000\uFFFD\"}"},
		{" {\"a\":\t\"\\n\"}", "{\"a\":\t\"\\n\"}"},
		{"{\"\xFF\":1}", "item's JSON is not UTF-8"},
		{"-", "item has no fields"},
		{"a=1\t=2", "item field '=2' is neither name=value nor a JSON object"},
	};
	for (size_t i = 0; i < COUNT(cases); i++) {
		scratch.n = 0;
		buf_printf(&scratch, "item\t1\t-\t-\t%s", cases[i][0]);
		CHECK(record_parse(&record, buf_str(&scratch)));
		CHECK_STR(item_json(&record, &out) ? buf_str(&out) : str_of(failure()),
			  str_of(cases[i][1]));
	}
}

static void headers_are_found_in_any_case(void)
{
	Str headers = S("X-Link: 0\nLINK: a: b \nLinks: 0\nlink:c"), value;
	CHECK(headers_next(&headers, S("Link"), &value) && str_eq(value, S("a: b")));
	CHECK(headers_next(&headers, S("Link"), &value) && str_eq(value, S("c")));
	CHECK(!headers_next(&headers, S("Link"), &value));
}

static void status_lists_take_numbers_ranges_and_classes(void)
{
	Str list = S("404, 5XX,420-429");
	CHECK(status_list_check(list));
	for (int status = 0; status < 1000; status++)
		CHECK(status_listed(list, status) ==
		      (status == 404 || status / 100 == 5 || status / 10 == 42));
	for (Str bad = S("4x 404- -404 429-420 1000 404,,5xx"); bad.n;)
		CHECK(!status_list_check(str_cut(&bad, ' ')));
}

int main(void)
{
	RUN(fields_are_escaped_as_the_manual_says);
	RUN(every_byte_survives_at_every_place_in_a_block);
	RUN(random_values_survive);
	RUN(lines_are_told_apart);
	RUN(a_malformed_record_names_its_fault_and_keeps_its_id);
	RUN(a_page_torn_anywhere_is_refused);
	RUN(rewriting_changes_only_meta);
	RUN(meta_is_read_by_whole_keys_and_the_last_wins);
	RUN(times_keep_their_milliseconds);
	RUN(items_become_json);
	RUN(headers_are_found_in_any_case);
	RUN(status_lists_take_numbers_ranges_and_classes);
	return check_done();
}
