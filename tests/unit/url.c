#include "check.h"

#include "../fuzz/url_laws.h"
#include "base/error.h"

static Url url, base;
static Buf out;

static Str resolve(const char *link, const char *charset)
{
	CHECK(url_parse(&base, S("http://h:8/a/b?c"), NULL, S("")));
	return url_parse(&url, str_of(link), &base, str_of(charset)) ? url_text(&url)
								     : S("invalid");
}

static void links_resolve_as_in_a_browser(void)
{
	static const char *const cases[][2] = {
		{"", "http://h:8/a/b?c"},
		{"#top", "http://h:8/a/b?c"},
		{"?", "http://h:8/a/b?"},
		{"?d#e?f", "http://h:8/a/b?d"},
		{"x", "http://h:8/a/x"},
		{"http:x", "http://h:8/a/x"},
		{"https:x", "https://x/"},
		{".", "http://h:8/a/"},
		{"..", "http://h:8/"},
		{"../../../x/./y/%2E%2e/z/...", "http://h:8/x/z/..."},
		{"/x//../y", "http://h:8/x/y"},
		{"\\", "http://h:8/"},
		{"\\\\x\\y?\\", "http://x/y?\\"},
		{"///x", "http://x/"},
		{"\n /x\ty\r\n z \x01", "http://h:8/xy%20z"},
		{"/\u00E9\"^`{|}'?\u00E9\"^`{|}'",
		 "http://h:8/%C3%A9%22%5E%60%7B|%7D'?%C3%A9%22^`{|}%27"},
		{"/%7e%2f%zz\xE9", "http://h:8/%7e%2f%zz%E9"},
		{"1:x", "http://h:8/a/1:x"},
		{"http://h:80/x", "http://h/x"},
		{"http://h:8@other/", "http://other/"},
		{"HTTPS://EX%41MPLE.org:0443?x", "https://example.org/?x"},
		{"https://h:080", "https://h:80/"},
		{"//h:", "http://h/"},
		{"//Fa\u00DF.example", "http://xn--fa-hia.example/"},
		{"//\u2603.example", "http://xn--n3h.example/"},
		{"//\uFF11\u3002\uFF12", "http://1.0.0.2/"},
		{"//0x7F.1", "http://127.0.0.1/"},
		{"//0300.0250.258.", "http://192.168.1.2/"},
		{"//4294967295", "http://255.255.255.255/"},
		{"//[0:0:1:0:0:0:AB:0]:8", "http://[0:0:1::ab:0]:8/"},
		{"//[1:0:0:2:0:0:3:4]", "http://[1::2:0:0:3:4]/"},
		{"//[::ffff:1.2.3.4]", "http://[::ffff:102:304]/"},
		{"//[1::]", "http://[1::]/"},
	};
	for (size_t i = 0; i < COUNT(cases); i++)
		CHECK_STR(resolve(cases[i][0], ""), str_of(cases[i][1]));
}

static void invalid_links_are_refused_with_a_cause(void)
{
	static const char *const cases[][2] = {
		{"mailto:a@h", "scheme"},
		{"htt://h", "scheme"},
		{"httpss://h", "scheme"},
		{"http://", "no host"},
		{"//a@:8", "no host"},
		{"//h:65536", "port"},
		{"//h:8x", "port"},
		{"//a b", "character"},
		{"//a%2Fb", "character"},
		{"//\u00E9%00x", "character"},
		{"//\xFF", "not valid"},
		{"//4294967296", "IPv4"},
		{"//1.2.3.4.5", "IPv4"},
		{"//256.1", "IPv4"},
		{"//a.09", "IPv4"},
		{"//[", "IPv6"},
		{"//[::1]x", "IPv6"},
		{"//[1::2::3]", "IPv6"},
		{"//\u2603\u00DF\u200D", "not valid"},
	};
	for (size_t i = 0; i < COUNT(cases); i++) {
		CHECK_STR(resolve(cases[i][0], ""), S("invalid"));
		CHECK(strstr(failure(), cases[i][1]));
	}
}

static void the_parts_are_found_and_credentials_kept_apart(void)
{
	CHECK_STR(resolve("https://m@e:p:w@[::1]:8/a?b#c", ""), S("https://[::1]:8/a?b"));
	CHECK_STR(buf_str(&url.login), S("m%40e:p%3Aw"));
	CHECK_STR(url_origin(&url), S("https://[::1]:8"));
	CHECK_STR(url_host(&url), S("[::1]"));
	CHECK_STR(url_port(&url), S(":8"));
	CHECK_STR(url_path(&url), S("/a"));
	CHECK_STR(url_target(&url), S("/a?b"));
	url_copy(&base, &url);
	CHECK(same_url(&base, &url) && str_eq(buf_str(&base.login), buf_str(&url.login)));
	CHECK(url_parse(&url, S("x"), &base, S("")) && !url.login.n);
}

static void only_the_query_takes_the_pages_encoding(void)
{
	static const char *const cases[][3] = {
		{"windows-1252", "/\u00E9?\u00E9 \u20AC", "/%C3%A9?%E9%20%80"},
		{"windows-1252", "/?\u0434x\xFF", "/?%26%231076%3Bx%FF"},
		{"Shift_JIS", "/?\u8868\u00E9", "/?%95\\%26%23233%3B"},
		{"ISO-2022-JP", "/?\u3044a", "/?%1B$B$$%1B(Ba"},
		{"GBK", "/?\u20AC", "/?%80"},
		{"gb18030", "/?\u20AC", "/?%A2%E3"},
		{"UTF-16LE", "/?\u00E9", "/?%C3%A9"},
		{"unknown", "/?\u00E9", "/?%C3%A9"},
	};
	for (size_t i = 0; i < COUNT(cases); i++) {
		resolve(cases[i][1], cases[i][0]);
		CHECK_STR(url_target(&url), str_of(cases[i][2]));
	}
}

static void spellings_of_a_page_share_a_key(void)
{
	static const char *const cases[][2] = {
		{"/%7e%41%2f%c3%a9", "/~A%2F%C3%A9"},
		{"/?b=2&a=9&%61=1&ab&a", "/?a=9&a=1&a&ab&b=2"},
		{"/?a=%26b+c", "/?a=%26b+c"},
		{"/?", "/?"},
		{"/%%34%31%4%31", "/%%341%4%31"},
	};
	for (size_t i = 0; i < COUNT(cases); i++) {
		resolve(cases[i][0], "");
		buf_set(&out, S("%"));
		url_key(&out, &url);
		CHECK_STR(str_from(buf_str(&out), 1), str_of(cases[i][1]));
	}
}

static void a_long_query_is_sorted_too(void)
{
	Buf sorted = {0};
	buf_set(&out, S("/"));
	buf_set(&sorted, S("/"));
	for (int i = 0; i < 900; i++) {
		buf_printf(&out, "%c%d", i ? '&' : '?', 999 - i);
		buf_printf(&sorted, "%c%d", i ? '&' : '?', 100 + i);
	}
	resolve(buf_cstr(&out), "");
	out.n = 0;
	url_key(&out, &url);
	CHECK_STR(buf_str(&out), buf_str(&sorted));
	buf_free(&sorted);
}

static void a_parameter_is_stripped_wherever_it_stands(void)
{
	static const char *const cases[][2] = {
		{"/?id=1", "/"},
		{"/?id=1&a=id&id&%69d=2&idx=3", "/?a=id&idx=3"},
		{"/a;id=1/b;x=2;id=3?ID=4", "/a/b;x=2?ID=4"},
		{"/id=1;id?", "/id=1;id?"},
		{"/a/..;id=1/b", "/b"},
	};
	for (size_t i = 0; i < COUNT(cases); i++) {
		resolve(cases[i][0], "");
		url_strip_param(&url, S("id"));
		CHECK_STR(url_target(&url), str_of(cases[i][1]));
	}
}

static void a_fourth_repeat_is_a_trap(void)
{
	static const char *const cases[][2] = {{"/x/x/x/", "/x/x/x/x"},
					       {"/x/x/y/x/x?/x/x/x/x", "/y/x/x/x/x/y"},
					       {"/a////", "/a/////"}};
	for (size_t i = 0; i < 2 * COUNT(cases); i++) {
		resolve(cases[i / 2][i % 2], "");
		CHECK(url_repeats(&url) == i % 2);
	}
}

static void urls_are_taken_as_people_type_them(void)
{
	static const char *const cases[][2] = {
		{"example.org", "https://example.org/"},
		{" \"example.org:8080/x y\"\r", "https://example.org:8080/x%20y"},
		{"\uFEFF<http://example.org/>\u00A0", "http://example.org/"},
		{"\u201Cwww.example.org?q\u201D", "https://www.example.org/?q"},
		{"localhost:8000", "https://localhost:8000/"},
		{"localhost", "https://localhost/"},
		{"intranet:81/a", "https://intranet:81/a"},
		{"http://intranet", "http://intranet/"},
		{"//example.org/a", "https://example.org/a"},
		{"127.0.0.1:81", "https://127.0.0.1:81/"},
		{"[::1]:81", "https://[::1]:81/"},
		{"me:secret@example.org", "https://example.org/"},
		{"example.org/@me/a,b.txt", "https://example.org/@me/a,b.txt"},
		{"example.org/web/http://a.example/?u=1,http://b",
		 "https://example.org/web/http://a.example/?u=1,http://b"},
		{"https://example.org/Paris, Texas", "https://example.org/Paris,%20Texas"},
	};
	for (size_t i = 0; i < COUNT(cases); i++)
		CHECK_STR(url_parse_typed(&url, str_of(cases[i][0])) ? url_text(&url)
								     : str_of(failure()),
			  str_of(cases[i][1]));
	CHECK(url_line_is_comment(S(" \t")) && url_line_is_comment(S("\uFEFF # x")));
	CHECK(!url_line_is_comment(S("example.org/#x")));
}

static void likely_mistakes_are_refused_by_name(void)
{
	static const char *const cases[][2] = {
		{"\"\"", "empty"},
		{"\xFF\xFEh", "UTF-16"},
		{"example.org/caf\xE9", "UTF-8"},
		{"\x1F\x8B\x08", "compressed"},
		{"(\xB5/\xFD", "compressed"},
		{"\3757zXZ", "compressed"},
		{"PK\3\4", "compressed"},
		{"BZh91AY&SY", "compressed"},
		{"a.example\rb.example", "line break"},
		{"http://a.example/ http://b.example/", "several"},
		{"1,https://example.org/", "several"},
		{"http://a.example/ www.b.example", "several"},
		{"a.example b.example", "one URL"},
		{"https://example.org/\t200", "table"},
		{"\"https://example.org/\",\"Home\"", "table"},
		{"https://example.org/,Home", "table"},
		{"example.org,12", "table"},
		{"url,title", "table"},
		{"https://example.org/ # mine", "comment"},
		{"\"https://example.org/", "quote"},
		{"https://example.org/\"", "quote"},
		{"htps://example.org", "scheme"},
		{"ftp://example.org", "scheme"},
		{"mailto:me@example.org", "scheme"},
		{"https//example.org", "mistyped"},
		{"http;//example.org", "mistyped"},
		{"://example.org", "mistyped"},
		{"https://https://example.org", "doubled"},
		{"./urls", "file path"},
		{"/tmp/urls", "file path"},
		{"C:\\urls", "file path"},
		{"URLs.txt", "file name"},
		{"me@example.org", "e-mail"},
		{"status", "one word"},
		{"BZh", "one word"},
		{"8080", "number"},
		{"1.5", "number"},
		{"*.example.org", "looked up"},
		{"example.org:http", "port"},
	};
	for (size_t i = 0; i < COUNT(cases); i++)
		if (!CHECK(!url_parse_typed(&url, str_of(cases[i][0])) &&
			   strstr(failure(), cases[i][1])))
			printf("# %s: %s\n", cases[i][0], failure());
	CHECK(!url_parse_typed(&url, S("\0h\0t\0t\0p")) && strstr(failure(), "UTF-16"));
}

static void random_links_keep_the_laws(void)
{
	static const char *const pieces[] = {
		"http:", "https:", "http://h:8", "//",    "/",   "/",   "\\",     ".",
		"..",    "%2e",    "?",          "#",     "@",   ":",   "a",      "B",
		"0x",    "1",      "08",         "[::1]", ":80", "%41", "%34",    "%",
		"\n",    " ",      "'",          "=",     "&",   ";a=", "\u00E9", "\xFF"};
	for (int round = 0; round < 50000; round++) {
		out.n = 0;
		for (uint32_t count = check_random(10); count--;)
			buf_add(&out, str_of(pieces[check_random(COUNT(pieces))]));
		const char *law = broken_url_law(buf_str(&out), round % 8 ? S("") : S("Big5"));
		if (!CHECK(!law)) {
			printf("# %s: %s\n", law, buf_cstr(&out));
			return;
		}
	}
}

int main(void)
{
	RUN(links_resolve_as_in_a_browser);
	RUN(invalid_links_are_refused_with_a_cause);
	RUN(the_parts_are_found_and_credentials_kept_apart);
	RUN(only_the_query_takes_the_pages_encoding);
	RUN(spellings_of_a_page_share_a_key);
	RUN(a_long_query_is_sorted_too);
	RUN(a_parameter_is_stripped_wherever_it_stands);
	RUN(a_fourth_repeat_is_a_trap);
	RUN(urls_are_taken_as_people_type_them);
	RUN(likely_mistakes_are_refused_by_name);
	RUN(random_links_keep_the_laws);
	return check_done();
}
