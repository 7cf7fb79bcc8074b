/* The first line is a target, and the rest a robots.txt. */
#include "fetch/robots/robots.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool allows(const Buf *file, Str target)
{
	Robots *robots = robots_parse(buf_str(file), S("swim"));
	bool allowed = robots_allow(robots, target);
	assert(robots_allow(robots, S("/robots.txt")) && robots_delay(robots) >= 0);
	for (size_t i = 0; i < robots_sitemap_count(robots); i++) {
		Str sitemap = robots_sitemap(robots, i);
		assert(sitemap.n && str_find(sitemap, '\n') == sitemap.n);
	}
	robots_free(robots);
	return allowed;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	Str text = {(const char *)data, size}, target = str_cut(&text, '\n');
	Buf file = {0}, rule = {0};
	buf_add(&file, text);
	allows(&file, target);

	/* Neither the kind of line ending nor another crawler's group changes the answer. */
	buf_set(&file, S("User-agent: swim\nDisallow: "));
	buf_add(&file, text);
	bool allowed = allows(&file, target);
	for (size_t i = 0; i < file.n; i++)
		if (file.p[i] == '\n')
			file.p[i] = '\r';
	buf_add(&file, S("\nAllow:\nUser-agent: other\nAllow: /\nDisallow: *a\n"));
	assert(allows(&file, target) == allowed);

	/* A target, as a URL spells it, is forbidden by a rule that spells it in the same way. */
	buf_set(&rule, S("/x"));
	for (size_t i = 0; i < target.n; i++)
		if (target.p[i] > ' ' && target.p[i] != '#' && target.p[i] != '*')
			buf_addc(&rule, target.p[i]);
	file.n = 0;
	buf_printf(&file, "User-agent: *\nDisallow: %s$", buf_cstr(&rule));
	assert(!allows(&file, buf_str(&rule)));
	buf_free(&file);
	buf_free(&rule);
	return 0;
}
