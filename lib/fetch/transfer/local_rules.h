/* A folder's _redirects file, as Netlify's documentation of redirects and rewrites describes it. */
#ifndef SWIM_LOCAL_RULES_H
#define SWIM_LOCAL_RULES_H

#include "base/map.h"
#include "url/url.h"

#define RULES_FILE "_redirects"

typedef struct {
	long line;
	char *from;       /* a path with no slash at its end; for a bad line, all its text */
	char *parameters; /* such as "id=:id tag=:tag" */
	char *to;
	int status;
	bool forced;       /* it holds even where there is a file */
	const char *fault; /* why its line is bad, or NULL */
} HostRule;

/* Empty when zeroed. */
typedef struct {
	ARRAY(HostRule) all;    /* in order, with the bad lines */
	Map by_path;            /* the first rule for each plain path */
	ARRAY(size_t) patterns; /* the indexes of those with a splat, placeholders or parameters */
} HostRules;

/* Reads the file of the folder that stands at `prefix`. */
void host_rules_read(HostRules *rules, Str text, const Url *prefix);
/* The first rule that matches, or NULL. `to` gets its target, with the placeholders filled in. */
const HostRule *host_rules_match(const HostRules *rules, const Url *url, Buf *to);
/* Whether it rewrites all that a splat matches to one page, as for a single-page application. */
bool host_rule_catches_all(const HostRule *rule);
void host_rules_free(HostRules *rules);

#endif
