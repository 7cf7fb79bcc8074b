/* Usage: ask-robots AGENT URL <robots.txt. Prints ALLOWED or DISALLOWED. */
#include "fetch/robots/robots.h"
#include "url/url.h"

#include <stdio.h>

int main(int argc, char **argv)
{
	Url url = {0};
	Buf text = {0};
	if (argc != 3 || !url_parse(&url, str_of(argv[2]), NULL, S("")))
		return 2;
	text.n = fread(buf_room(&text, ROBOTS_LIMIT), 1, ROBOTS_LIMIT, stdin);
	Robots *robots = robots_parse(buf_str(&text), str_of(argv[1]));
	puts(robots_allow(robots, url_target(&url)) ? "ALLOWED" : "DISALLOWED");
	robots_free(robots);
	buf_free(&text);
	url_free(&url);
	return 0;
}
