/* Reads "INPUT<tab>BASE" lines, percent-encoded, and prints each URL, or "failure" and the cause.
 */
#include "base/error.h"
#include "url/percent.h"
#include "url/url.h"

#include <stdio.h>

static bool parse(Url *url, Str field, const Url *base)
{
	Buf input = {0};
	percent_decode(&input, field);
	bool valid = url_parse(url, buf_str(&input), base, S(""));
	buf_free(&input);
	return valid;
}

int main(void)
{
	Url url = {0}, base = {0};
	char *line = NULL;
	for (size_t room = 0; getline(&line, &room, stdin) > 0;) {
		Str rest = str_of(line), input = str_cut(&rest, '\t');
		if (parse(&url, input, parse(&base, rest, NULL) ? &base : NULL))
			printf("%.*s\t%.*s\n", FMT(url_text(&url)), FMT(buf_str(&url.login)));
		else
			printf("failure\t%s\n", failure());
	}
	free(line);
	url_free(&url);
	url_free(&base);
	return 0;
}
