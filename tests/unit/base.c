#include "check.h"

#include "base/error.h"
#include "base/io.h"
#include "base/map.h"
#include "base/options.h"
#include "base/utf8.h"

#include <unistd.h>

static Buf out;

/* Sends `input` through a pipe, `step` bytes at a time, and describes the lines that come out. */
static Str lines_of(Str input, size_t step, size_t limit)
{
	int ends[2];
	CHECK(pipe(ends) == 0);
	LineReader reader = {.fd = ends[0], .limit = limit};
	for (out.n = 0; !reader.at_end; input = str_from(input, MIN(step, input.n))) {
		CHECK(input.n ? io_write(ends[1], str_upto(input, step)) : close(ends[1]) == 0);
		CHECK(lines_fill(&reader));
		CHECK(reader.buf.n <= limit + step + strlen("\uFEFF\r"));
		for (Str line; lines_next(&reader, &line);)
			buf_printf(&out, "%ld[%.*s]%s%s", reader.number, FMT(line),
				   reader.too_long ? "long" : "", reader.unended ? "unended" : "");
	}
	close(ends[0]);
	buf_free(&reader.buf);
	return buf_str(&out);
}

static void lines_are_the_same_however_the_reads_fall(void)
{
	static const char *const cases[][2] = {
		{"", ""},
		{"a\n\nb\n", "1[a]2[]3[b]"},
		{"\uFEFFa\r\n\uFEFF\rb\r", "1[a]2[\uFEFF\rb]unended"},
		{"123456\n1234567\na\n", "1[123456]2[]long3[a]"},
		{"\uFEFF123456\r\n1234567\r\n", "1[123456]2[]long"},
		{"a\n12345678901234567890123456789", "1[a]2[]longunended"},
	};
	for (size_t i = 0; i < COUNT(cases); i++)
		for (size_t step = 1; step < 40; step++)
			CHECK_STR(lines_of(str_of(cases[i][0]), step, 6), str_of(cases[i][1]));
}

/* Parses the words as swim's, and describes the result. */
static Str parse(const char *words)
{
	char *copy = str_dup(str_of(words)), *argv[16] = {"swim"};
	int argc = 1;
	for (char *rest = copy; rest;)
		argv[argc++] = strsep(&rest, " ");
	Options options = {0};
	bool ok = options_parse(&options, SWIM, argc, argv);
	out.n = 0;
	for (size_t i = 0; i < options.given.n; i++)
		buf_printf(&out, "%s=%s ", option_table[options.given.at[i].id].name,
			   options.given.at[i].value);
	for (size_t i = 0; i < options.operands.n; i++)
		buf_printf(&out, "[%s]", options.operands.at[i]);
	options_free(&options);
	free(copy);
	return ok ? buf_str(&out) : str_of(failure());
}

static void command_lines_follow_the_conventions(void)
{
	static const char *const cases[][2] = {
		{"a -j4 - --db=x=y -- -j", "jobs=4 db=x=y [a][-][-j]"},
		{"-hj 1 --jobs 2 --priority -1", "help= jobs=2 priority=-1 "},
		{"--include a --include b", "include=a include=b "},
		{"--dept 1", "unknown option --dept"},
		{"--fail-empty", "unknown option --fail-empty"},
		{"--depth", "--depth needs a value: N"},
		{"--help=1", "--help takes no value, not '1'"},
		{"-j0", "--jobs takes a whole number from 1 to two billion, not '0'"},
		{"--rate 1,5", "--rate takes a number such as 2 or 0.5, not '1,5'"},
		{"--scope hos", "--scope takes prefix|host|domain|any, not 'hos'"},
	};
	clearenv();
	for (size_t i = 0; i < COUNT(cases); i++)
		CHECK_STR(parse(cases[i][0]), str_of(cases[i][1]));
}

static void the_environment_gives_what_the_command_line_does_not(void)
{
	setenv("SWIM_DB", "a", 1);
	setenv("SWIM_HEADER", "A: 1\nB: 2", 1);
	CHECK_STR(parse("-db"), S("db=b header=A: 1 header=B: 2 "));
	setenv("SWIM_TRIES", "x", 1);
	CHECK(str_starts(parse("-db"), S("SWIM_TRIES: --tries takes")));
	clearenv();
}

static void durations_are_in_milliseconds(void)
{
	static const struct {
		const char *text;
		Millis value;
	} cases[] = {{"0", 0},  {"1.1", 1100}, {".0001", 1}, {"1.5m", 90000}, {"2W", 14 * DAY},
		     {"s", -1}, {"1ms", -1},   {"-1", -1},   {"1e3", -1},     {"999999999w", -1}};
	for (size_t i = 0; i < COUNT(cases); i++) {
		Options options = {0};
		options_add(&options, OPT_DETACH, str_of(cases[i].text));
		CHECK((opt_has(&options, OPT_DETACH) ? opt_int(&options, OPT_DETACH) : -1) ==
		      cases[i].value);
		options_free(&options);
	}
}

static void no_letter_has_two_meanings_nor_a_program_two_options_of_one_name(void)
{
	for (const Option *a = option_table; a < option_table + OPTION_COUNT; a++)
		for (const Option *b = option_table; b < a; b++) {
			bool clash = strcmp(a->name, b->name) == 0
					     ? a->programs & b->programs
					     : a->letter && a->letter == b->letter;
			if (!CHECK(!clash))
				printf("# --%s and --%s\n", a->name, b->name);
		}
}

static bool is_set(void *value, void *context)
{
	++*(size_t *)context;
	return *(bool *)value;
}

static void a_map_agrees_with_an_array(void)
{
	static bool values[] = {false, true};
	bool *model[500] = {0};
	Map map = {0};
	for (int round = 1; round <= 20000; round++) {
		uint32_t i = check_random(COUNT(model));
		Str key = {(const char *)&i, i ? sizeof i : 0};
		CHECK(map_get(&map, key) == model[i]);
		if (check_random(3)) {
			map_put(&map, key, model[i] = &values[check_random(2)]);
		} else {
			CHECK(map_take(&map, key) == model[i]);
			model[i] = NULL;
		}
		if (round % 1000)
			continue;
		size_t visits = 0, held = 0, kept = 0;
		map_sweep(&map, is_set, &visits);
		for (i = 0; i < COUNT(model); i++) {
			held += model[i] != NULL;
			model[i] = model[i] == &values[false] ? model[i] : NULL;
			kept += model[i] != NULL;
		}
		CHECK(visits == held && map.n == kept);
	}
	map_free(&map, NULL);
	CHECK(!map_get(&map, S("")) && !map_take(&map, S("")));
}

static void utf8_holds_every_scalar_value_and_nothing_else(void)
{
	for (uint32_t c = 0, back; c <= 0x110000; c++) {
		out.n = 0;
		utf8_add(&out, c);
		bool scalar = c < 0xD800 || (c > 0xDFFF && c <= 0x10FFFF);
		CHECK((utf8_decode(buf_str(&out), &back) == out.n && back == c) == scalar);
	}
	for (Str bad = S("\x80 \xC1\xBF \xE0\x9F\xBF \xF0\x8F\xBF\xBF \xE2\x82 \xC3x"); bad.n;)
		CHECK(!utf8_valid(str_cut(&bad, ' ')));
}

static void printf_grows_a_buffer_at_any_length(void)
{
	for (int width = 1; width < 300; width++) {
		Buf buf = {0};
		buf_printf(&buf, "%*d", width, 7);
		CHECK(buf.n == (size_t)width && str_ends(buf_str(&buf), S("7")));
		buf_free(&buf);
	}
}

int main(void)
{
	RUN(lines_are_the_same_however_the_reads_fall);
	RUN(command_lines_follow_the_conventions);
	RUN(the_environment_gives_what_the_command_line_does_not);
	RUN(durations_are_in_milliseconds);
	RUN(no_letter_has_two_meanings_nor_a_program_two_options_of_one_name);
	RUN(a_map_agrees_with_an_array);
	RUN(utf8_holds_every_scalar_value_and_nothing_else);
	RUN(printf_grows_a_buffer_at_any_length);
	return check_done();
}
