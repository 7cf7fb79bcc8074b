/* Finds the modules that a script imports statically, and what an import map or a manifest names.
 */
#ifndef SWIM_MODULES_H
#define SWIM_MODULES_H

#include "base/str.h"

/*
 * `specifier` has its escapes undone, and `spelling` is the piece of the source within its quotes.
 * `name` is what an import map calls it, and is empty for an import.
 */
typedef void ModuleVisitor(void *context, Str name, Str specifier, Str spelling);

/* Visits the specifier of each `import` and `export ... from` declaration. */
void modules_imported(Str script, ModuleVisitor *visit, void *context);
/* Visits each value of an import map's JSON, and each scope or name that is a URL itself. */
void modules_mapped(Str json, ModuleVisitor *visit, ModuleVisitor *visit_key, void *context);

/* Visits the src of each icon and screenshot in the JSON of a web application's manifest. */
void manifest_images(Str json, void (*visit)(void *context, Str url, Str spelling), void *context);

/* Whether a specifier is a URL, and not a name for an import map (HTML Standard, 8.1.5.1). */
bool specifier_is_url(Str specifier);

#endif
