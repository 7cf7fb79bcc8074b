#include "check.h"

#include "fetch/robots/robots.h"

#include <fnmatch.h>

#define ALL "User-agent: *\n"

static Buf text;

static bool allows(Str file, Str target)
{
	Robots *robots = robots_parse(file, S("swim"));
	bool allowed = robots_allow(robots, target);
	robots_free(robots);
	return allowed;
}

/* A file, and the targets that it allows and forbids, with spaces between. */
static void check_file(const char *file, const char *allowed, const char *forbidden)
{
	for (int allow = 0; allow < 2; allow++) {
		for (Str targets = str_of(allow ? allowed : forbidden); targets.n;) {
			Str target = str_cut(&targets, ' ');
			if (!CHECK(allows(str_of(file), target) == allow))
				printf("# %.*s\n", FMT(target));
		}
	}
}

static void only_the_closest_groups_count(void)
{
	check_file(ALL "Disallow: /a\nUser-agent: SWIM/1.0\nDisallow: /b\n" ALL "Disallow: /c\n"
		       "User-agent: x\n\nUser-agent: swim\nUser-agent: y\nDisallow: /d",
		   "/a /c", "/b /d");
	check_file("Disallow: /a\nUser-agent: swimmer\nUser-agent: sw\nDisallow: /b\n" ALL
		   "Disallow: /c",
		   "/a /b", "/c");
	check_file(ALL "Disallow: /\nUser-agent: swim\n", "/", "");
	check_file("User-agent: swim\nDisallow:\n" ALL "Disallow: /", "/", "");
	check_file("User-agent: swim\nSitemap: /s\nCrawl-delay: 1\nUser-agent: x\nDisallow: /", "",
		   "/");
}

static void the_longest_match_wins_and_allow_breaks_a_tie(void)
{
	check_file(ALL "Disallow: /a/b/c\nAllow: /a/b\nDisallow: /a\nDisallow: /t\nAllow: /t",
		   "/a/b/x /A /t", "/a/x /a/b/c");
	check_file(ALL "Disallow: /\nAllow: /$", "/ /robots.txt", "/a /?a");
	check_file(ALL "Disallow: /*.pdf$\nDisallow: *k=\nDisallow: /a$b", "/a.pdf?x /k /a",
		   "/a.pdf.pdf /s?k=1 /a$b");
}

static void spellings_of_a_path_are_one(void)
{
	check_file(ALL "Disallow: /\u00E9\nDisallow: /%7ea\nDisallow: /b c\nDisallow: /5%x", "/%C3",
		   "/%c3%a9 /~%61 /b%20c /5%25x");
	check_file(ALL "Disallow: /a%2A\nDisallow: /b%24\nDisallow: /c/d\nDisallow: /e%2ff",
		   "/ax /b /c%2Fd /e/f", "/a* /b$ /e%2Ff");
	check_file(ALL "Disallow: /a?u=https://h\nDisallow: /*v=%2F\nDisallow: /*&w=",
		   "/?x=%26w%3D", "/a?u=https%3A%2F%2Fh /a?u=https://h /b?v=%2f");
}

static void files_are_read_as_people_save_them(void)
{
	check_file("\uFEFF user-AGENT :\t* # all\r\nDISALLOW:/a#b\rdisallow /c\ndisallow /d or not",
		   "/b /d", "/a /c");
	text.n = 0;
	for (const char *c = ALL "Disallow: /\r\n"; *c; c++)
		buf_add(&text, text.n ? (Str){(char[]){*c, 0}, 2} : S("\xFF\xFEU\0"));
	CHECK(!allows(buf_str(&text), S("/")));
}

static void the_delay_is_for_the_agents_above_it(void)
{
	static const struct {
		const char *file;
		Millis delay;
	} cases[] = {
		{ALL "Crawl-delay: 0.25", 250},
		{ALL "Crawl-delay: 2\nCrawl-delay: 1\nUser-agent: x\nCrawl-delay: 9", 2000},
		{ALL "Crawl-delay: 9\nUser-agent: swim\nCrawl-delay: 1", 1000},
		{ALL "Crawl-delay: 9\nAllow: /\nUser-agent: swim\nAllow: /", 0},
		{"Crawl-delay: 9\n" ALL "Crawl-delay: -1\nCrawl-delay: soon", 0},
	};
	for (size_t i = 0; i < COUNT(cases); i++) {
		Robots *robots = robots_parse(str_of(cases[i].file), S("swim"));
		CHECK(robots_delay(robots) == cases[i].delay);
		robots_free(robots);
	}
}

static void sitemaps_belong_to_no_group(void)
{
	Robots *robots = robots_parse(
		S("Sitemap: http://h/a \nUser-agent: x\nsitemap:/b\nSitemap:\nUser-agent: swim"),
		S("swim"));
	if (CHECK(robots_sitemap_count(robots) == 2)) {
		CHECK_STR(robots_sitemap(robots, 0), S("http://h/a"));
		CHECK_STR(robots_sitemap(robots, 1), S("/b"));
	}
	robots_free(robots);
}

static void a_line_cut_by_the_limit_is_dropped(void)
{
	Str last = S("Disallow: /a\nDisallow: /b");
	buf_set(&text, S(ALL));
	while (text.n < ROBOTS_LIMIT - last.n)
		buf_addc(&text, '\n');
	buf_add(&text, last);
	CHECK(!allows(buf_str(&text), S("/a")) && allows(buf_str(&text), S("/b")));
	buf_add(&text, S("c\nDisallow: /d\n"));
	CHECK(allows(buf_str(&text), S("/bc")) && allows(buf_str(&text), S("/d")));
}

/* A matcher that backtracks would never finish this. */
static void many_wildcards_are_no_burden(void)
{
	Buf target = {0};
	buf_set(&text, S(ALL "Disallow: "));
	for (int i = 0; i < 100000; i++) {
		buf_add(&text, S("*a"));
		buf_add(&target, S("aa"));
	}
	buf_add(&text, S("b"));
	CHECK(allows(buf_str(&text), buf_str(&target)));
	buf_addc(&target, 'b');
	CHECK(!allows(buf_str(&text), buf_str(&target)));
	buf_free(&target);
}

static void wildcards_agree_with_fnmatch(void)
{
	for (int round = 0; round < 50000; round++) {
		char pattern[12] = "/", target[200] = "/";
		for (uint32_t i = check_random(8); i; i--)
			pattern[i] = "ab*"[check_random(3)];
		/* Long targets are mostly one letter, so that a piece may first fit far along. */
		uint32_t length = check_random(round % 3 ? 10 : sizeof target - 1);
		for (uint32_t i = length; i; i--)
			target[i] = check_random(2 + length / 4) ? 'a' : 'b';
		text.n = 0;
		buf_printf(&text, ALL "Disallow: %s%s", pattern, round % 2 ? "$" : "");
		pattern[strlen(pattern)] = round % 2 ? '\0' : '*';
		CHECK(allows(buf_str(&text), str_of(target)) == (fnmatch(pattern, target, 0) != 0));
	}
}

int main(void)
{
	RUN(only_the_closest_groups_count);
	RUN(the_longest_match_wins_and_allow_breaks_a_tie);
	RUN(spellings_of_a_path_are_one);
	RUN(files_are_read_as_people_save_them);
	RUN(the_delay_is_for_the_agents_above_it);
	RUN(sitemaps_belong_to_no_group);
	RUN(a_line_cut_by_the_limit_is_dropped);
	RUN(many_wildcards_are_no_burden);
	RUN(wildcards_agree_with_fnmatch);
	return check_done();
}
