#include "export/mirror/places.h"

#include "export/file_name.h"

FilePlace *places_file(Places *places, const FilePlace *outer, Str name, bool *is_new)
{
	/* The folder's address stands for its path. */
	buf_set(&places->key, (Str){(const char *)&outer, sizeof(void *)});
	file_name_add_folded(&places->key, name);
	FilePlace *place = map_get(&places->by_key, buf_str(&places->key));
	*is_new = !place;
	if (place)
		return place;
	size_t start = outer ? strlen(outer->path) + 1 : 0;
	place = mem_new(sizeof *place + start + name.n + 1);
	if (outer) {
		memcpy(place->path, outer->path, start);
		place->path[start - 1] = '/';
	}
	memcpy(place->path + start, name.p, name.n);
	map_put(&places->by_key, buf_str(&places->key), place);
	return place;
}

FilePlace *places_folder(Places *places, const FilePlace *outer, Str name)
{
	bool is_new;
	FilePlace *place = places_file(places, outer, name, &is_new);
	for (uint64_t mark = str_hash(name); !is_new && !place->is_folder; mark++) {
		places->name.n = 0;
		file_name_add_marked(&places->name, name, mark);
		place = places_file(places, outer, buf_str(&places->name), &is_new);
	}
	place->is_folder = true;
	return place;
}

void places_free(Places *places)
{
	map_free(&places->by_key, free);
	buf_free(&places->key);
	buf_free(&places->name);
}
