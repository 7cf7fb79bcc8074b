#include "report/sections.h"

/* clang-format off */
const Section sections[] = {
	{FOUND_BROKEN, ERROR, "Most linked broken URLs", "link",
	 "One redirect, or one edit to a shared menu or footer, may mend many of these links at once.",
	 {AS_LINK, FIELD_URL, "To"},
	 {{AS_LINK, FIELD_PAGE, "On the page"}, {AS_WORDS, FIELD_TEXT, "Link text"},
	  {AS_CAUSE, FIELD_DETAIL, "Problem"}}, true},
	{FOUND_BROKEN, ERROR, "Broken links", "link",
	 "These lead to an error. They are listed under the page to edit: correct or remove each.",
	 {AS_LINK, FIELD_PAGE, "On"},
	 {{AS_ROUTE, FIELD_URL, "Link"}, {AS_WORDS, FIELD_TEXT, "Link text"},
	  {AS_CAUSE, FIELD_DETAIL, "Problem"}}, false},
	{FOUND_LOOP, ERROR, "Redirect loops", "loop",
	 "These never arrive, so links to them are broken too. Correct the server's redirect rules.",
	 {0},
	 {{AS_LINK, FIELD_URL, "Link"}, {AS_PATH, FIELD_TARGET, "Leads to"},
	  {AS_LINK, FIELD_PAGE, "First found on"}}, false},
	{FOUND_ANCHOR, WARNING, "Broken anchors", "link",
	 "The page opens, but has no place with the name after the #. Correct the name, or restore it.",
	 {AS_LINK, FIELD_PAGE, "On"},
	 {{AS_ROUTE, FIELD_URL, "Link"}, {AS_WORDS, FIELD_TEXT, "Link text"}}, false},
	{FOUND_CHAIN, WARNING, "Redirect chains", "chain",
	 "Each redirect makes the visitor wait. Link straight to the last address.",
	 {0},
	 {{AS_LINK, FIELD_URL, "Link"}, {AS_PATH, FIELD_TARGET, "Leads to"},
	  {AS_LINK, FIELD_PAGE, "First found on"}}, false},
	{FOUND_MISSING_TITLE, WARNING, "Missing titles", "page",
	 "A title names a page in search results, tabs and bookmarks. Give each of these one.",
	 {0},
	 {{AS_LINK, FIELD_URL, "Page"}, {AS_LINK, FIELD_PAGE, "First found on"}}, false},
	{FOUND_DUPLICATE_TITLE, WARNING, "Duplicate titles", "page",
	 "Pages that share a title are hard to tell apart. Give each its own.",
	 {AS_WORDS, FIELD_DETAIL, "Titled"},
	 {{AS_LINK, FIELD_URL, NULL}}, false},
	{FOUND_DUPLICATE_CONTENT, WARNING, "Duplicate content", "page",
	 "The pages of each group are the same, byte for byte. Redirect them to one address, or "
	 "mark one as canonical.",
	 {AS_LINK, FIELD_DETAIL, "The same as"},
	 {{AS_LINK, FIELD_URL, NULL}}, false},
	{FOUND_SITEMAP_ONLY, WARNING, "Pages that only a sitemap leads to", "page",
	 "No visitor can reach these by following links. Link to them, or retire them.",
	 {0},
	 {{AS_LINK, FIELD_URL, "Page"}, {AS_LINK, FIELD_PAGE, "Found in"}}, false},
	{FOUND_UNCHECKED, NOTE, "Links that could not be checked", "link",
	 "These may well work in a browser.",
	 {AS_CAUSE, FIELD_DETAIL, NULL},
	 {{AS_LINK, FIELD_URL, "Link"}, {AS_LINK, FIELD_PAGE, "On the page"}}, false},
	{FOUND_SLOW, NOTE, "Slowest pages", NULL,
	 "The time to fetch each, without its images, scripts and styles.",
	 {0},
	 {{AS_LINK, FIELD_URL, "Page"}, {AS_SECONDS, FIELD_DETAIL, "Time"}}, false},
	{FOUND_LARGE, NOTE, "Largest pages", NULL,
	 "The size of each before compression.",
	 {0},
	 {{AS_LINK, FIELD_URL, "Page"}, {AS_BYTES, FIELD_DETAIL, "Size"}}, false},
	{FOUND_SKIPPED, NOTE, "Skipped", "URL",
	 "The crawl found these, and did not fetch them.",
	 {AS_CAUSE, FIELD_DETAIL, NULL},
	 {{AS_LINK, FIELD_URL, "URL"}, {AS_LINK, FIELD_PAGE, "First found on"}}, false},
	{0},
};

static const char *const causes[][2] = {
	{"400", "Bad request"}, {"401", "Needs a login"}, {"403", "Forbidden"},
	{"404", "Not found"}, {"405", "Method not allowed"}, {"410", "Gone"},
	{"429", "Too many requests"}, {"500", "Server error"}, {"502", "Bad gateway"},
	{"503", "Unavailable"}, {"504", "Gateway timeout"}, {"999", "Crawlers are blocked"},
	{"bad-redirect", "Redirects nowhere"}, {"certificate", "A bad certificate"}, {"connect", "No connection"},
	{"cookies", "Needs cookies"}, {"depth", "Beyond the depth limit"},
	{"dns", "No such host"}, {"excluded", "Excluded from the crawl"},
	{"host-down", "The host was down"}, {"invalid-link", "Not a valid URL"},
	{"logout", "Would log out"}, {"max-pages", "Beyond the page limit"},
	{"network", "The connection broke"}, {"no-body", "An anchor on a page that was not kept"},
	{"not-included", "Not included in the crawl"}, {"private", "A private address"},
	{"redirects", "Redirects for ever"}, {"repeats", "The path repeats itself"},
	{"robots", "Forbidden by robots.txt"}, {"scope", "Outside the site"},
	{"timeout", "Timed out"}, {"tls", "No secure connection"},
	{"too-large", "Too large"}, {"too-long", "The URL is too long"},
	{"unprocessed", "A page whose links were not read"},
};
/* clang-format on */

const char *cause_in_words(Str cause)
{
	for (size_t i = 0; i < COUNT(causes); i++)
		if (str_eq(cause, str_of(causes[i][0])))
			return causes[i][1];
	return NULL;
}
