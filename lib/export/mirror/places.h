/* The files and folders of a mirror. No two have names that any common system takes for one. */
#ifndef SWIM_PLACES_H
#define SWIM_PLACES_H

#include "base/buf.h"
#include "base/map.h"

typedef struct {
	uint64_t occupant; /* what the file holds, as its user defines that; 0 for nothing yet */
	bool is_folder, written;
	char path[];
} FilePlace;

/* Empty when zeroed. */
typedef struct {
	Map by_key;
	Buf key, name;
} Places;

/* The folder `name` within `outer`, which is NULL at the top. Another spelling may have it. */
FilePlace *places_folder(Places *places, const FilePlace *outer, Str name);
/* The file of that name, which is new unless it or something that clashes with it is there. */
FilePlace *places_file(Places *places, const FilePlace *outer, Str name, bool *is_new);
void places_free(Places *places);

#endif
