/* The small languages of attribute values and headers. What they give is a piece of their input. */
#ifndef SWIM_VALUES_H
#define SWIM_VALUES_H

#include "base/str.h"

/* Where an image has its URLs until a script moves them to src and srcset. */
#define LAZY_SRC "data-src data-lazy-src data-original"
#define LAZY_SRCSET "data-srcset data-lazy-srcset"

/* The URL of a meta refresh or a Refresh header; empty if it has none. */
Str refresh_url(Str content);
/* Whether it comes so soon that the page is only a way to that URL. */
bool refresh_is_prompt(Str content);
/* Takes the next URL of a srcset, and moves `srcset` past its descriptor. */
bool srcset_next(Str *srcset, Str *url);

/* One link of a Link header. A parameter that it lacks is empty. */
typedef struct {
	Str url, rel, type, anchor;
} HeaderLink;

/* Takes the next link of a Link header's value, and moves `value` past it. */
bool link_header_next(Str *value, HeaderLink *link);

/* Whether a robots meta element's content, or an X-Robots-Tag, gives swim any of these words. */
bool robots_directives_have(Str directives, Str words);

static inline bool says_nofollow(Str directives)
{
	return robots_directives_have(directives, S("nofollow none"));
}

/* Whether a URL's path has a name that manifests of web applications have. */
static inline bool path_is_of_manifest(Str path)
{
	return str_ends(path, S(".webmanifest")) || str_ends(path, S("manifest.json"));
}

/* Whether any of `words`, which single spaces separate, is among those of `list`, in any case. */
bool has_any_word(Str list, Str words);

#endif
