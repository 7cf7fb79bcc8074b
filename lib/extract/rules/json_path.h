/* Paths into JSON, such as .offers[0].price. */
#ifndef SWIM_JSON_PATH_H
#define SWIM_JSON_PATH_H

#include "base/buf.h"

/* Takes "| .path" off the end of a selector, if it is there. Fails if the path is malformed. */
bool json_path_take(Str *selector, Str *path);

/*
 * The first value at `path` in valid JSON, or an empty one. As JSON-LD may put a list wherever it
 * has an object, a name is also looked for in each member of a list, and under "@graph".
 */
Str json_path_find(Str json, Str path);

#endif
