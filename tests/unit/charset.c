#include "check.h"

#include "base/utf8.h"
#include "charset/charset.h"
#include "charset/encoding.h"

static Buf out;

static Str decode(Str bytes, const char *label)
{
	out.n = 0;
	charset_decode(&out, bytes, charset_named(str_of(label)));
	return buf_str(&out);
}

static void labels_name_the_standards_encodings(void)
{
	static const char *const cases[][2] = {
		{" LATIN1\n", "windows-1252"},
		{"us-ascii", "windows-1252"},
		{"iso-8859-9", "windows-1254"},
		{"gb2312", "GBK"},
		{"utf8", "UTF-8"},
		{"utf-16", "UTF-16LE"},
		{"x-sjis", "Shift_JIS"},
		{"iso-2022-kr", "replacement"},
		{"utf-7", NULL},
		{"latin", NULL},
		{"utf-8//IGNORE", NULL},
		{" ", NULL},
		{"", NULL},
	};
	for (size_t i = 0; i < COUNT(cases); i++)
		CHECK_STR(str_of(charset_named(str_of(cases[i][0]))), str_of(cases[i][1]));
}

static void text_decodes_as_in_a_browser(void)
{
	static const char *const cases[][3] = {
		{"latin1", "a\xE9\x80\x81", "a\u00E9\u20AC\xC2\x81"},
		{"windows-1251", "\xE4\xE0", "\u0434\u0430"},
		{"windows-1253", "\xAA", "\uFFFD"},
		{"windows-1258", "a\xEC", "a\u0301"},
		{"koi8-u", "\xAE", "\u045E"},
		{"x-user-defined", "a\xFF", "a\uF7FF"},
		{"gb2312", "\xD6\xD0\x80\x94\x39\xFC\x36", "\u4E2D\u20AC\U0001F600"},
		{"big5", "\xA4\xA4", "\u4E2D"},
		{"shift_jis", "\\~\x87\x40", "\\~\u2460"},
		{"shift_jis", "\x82\"\x82", "\uFFFD\"\uFFFD"},
		{"euc-jp", "\xA4\xA2\xAD\xA1", "\u3042\u2460"},
		{"euc-jp", "\xA9\xA1\xA4\xA2", "\uFFFD\u3042"},
		{"iso-2022-jp", "\x1B$B$\"", "\u3042"},
		{"iso-2022-jp", "$\"", "$\""},
		{"euc-kr", "\x81\x41", "\uAC02"},
		{"utf-8", "\xF0\x9F\x98\"\xED\xA0\x80\xC3\xA9\xE2",
		 "\uFFFD\"\uFFFD\uFFFD\uFFFD\u00E9\uFFFD"},
		{"hz-gb-2312", "<a>", "\uFFFD"},
	};
	for (size_t i = 0; i < COUNT(cases); i++)
		CHECK_STR(decode(str_of(cases[i][1]), cases[i][0]), str_of(cases[i][2]));
	CHECK_STR(decode(S("\x3D\xD8\0\xDE\0\xD8x\0y"), "utf-16le"), S("\U0001F600\uFFFDx\uFFFD"));
}

static void a_broken_character_never_hides_the_quote_after_it(void)
{
	static const char *const labels[] = {"big5", "euc-jp", "euc-kr", "gbk", "sjis", "utf-8"};
	for (size_t i = 0; i < COUNT(labels); i++)
		for (int pair = 0x8000; pair <= 0xFFFF; pair++) {
			char bytes[] = {(char)(pair >> 8), (char)pair, '"', '>'};
			CHECK(str_ends(decode((Str){bytes, sizeof bytes}, labels[i]), S("\">")));
		}
}

static void long_text_is_decoded_whole(void)
{
	Buf bytes = {0}, text = {0};
	for (int i = 0; i < 100000; i++) {
		buf_add(&bytes, S("\xB1\x82\xA0"));
		buf_add(&text, S("\uFF71\u3042"));
	}
	CHECK(str_eq(decode(buf_str(&bytes), "shift_jis"), buf_str(&text)));
	buf_free(&bytes);
	buf_free(&text);
}

static void every_encoding_has_a_converter_that_goes_both_ways(void)
{
	static const char *const samples[] = {"\u00A0", "\u4E2D", "\u2020", "\uF7FF"};
	Buf bytes = {0};
	for (size_t i = 0; i < ENCODING_COUNT; i++) {
		const char *name = encodings[i].name;
		int encoded = 0;
		for (size_t k = 0; k < COUNT(samples) && charset_has_encoder(name); k++) {
			bytes.n = 0;
			if (!charset_encode(&bytes, str_of(samples[k]), name).n)
				encoded += CHECK_STR(decode(buf_str(&bytes), name),
						     str_of(samples[k]));
		}
		CHECK(encoded || !charset_has_encoder(name));
	}
	buf_free(&bytes);
}

static void any_bytes_decode_to_utf8(void)
{
	for (int round = 0; round < 20000; round++) {
		char bytes[12];
		for (size_t i = 0; i < sizeof bytes; i++)
			bytes[i] = (char)check_random(256);
		Str text =
			decode((Str){bytes, sizeof bytes}, encodings[round % ENCODING_COUNT].name);
		CHECK(text.n && utf8_valid(text));
	}
}

int main(void)
{
	RUN(labels_name_the_standards_encodings);
	RUN(text_decodes_as_in_a_browser);
	RUN(a_broken_character_never_hides_the_quote_after_it);
	RUN(long_text_is_decoded_whole);
	RUN(every_encoding_has_a_converter_that_goes_both_ways);
	RUN(any_bytes_decode_to_utf8);
	return check_done();
}
