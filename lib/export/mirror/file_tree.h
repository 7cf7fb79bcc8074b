/* The files and folders of a mirror. No two have names that any common system takes for one. */
#ifndef SWIM_FILE_TREE_H
#define SWIM_FILE_TREE_H

#include "base/buf.h"
#include "base/map.h"

typedef struct {
	uint64_t content_key; /* identifies what the file holds; 0 for nothing yet */
	int64_t request;      /* the id of a page that it holds, for the owner to set */
	bool is_folder, written;
	char path[];
} TreeEntry;

/* Empty when zeroed. */
typedef struct {
	Map by_key;
	Buf key, name;
} FileTree;

/* The folder `name` in `outer`, which is NULL at the top. If a file has the name, it is marked. */
TreeEntry *file_tree_folder(FileTree *tree, const TreeEntry *outer, Str name);
/* The file `name` in `outer`. If an entry has that name, or a clashing one, it is returned. */
TreeEntry *file_tree_file(FileTree *tree, const TreeEntry *outer, Str name, bool *is_new);
/* The entry with that name or a clashing one, or NULL. */
TreeEntry *file_tree_find(FileTree *tree, const TreeEntry *outer, Str name);
void file_tree_free(FileTree *tree);

#endif
