#include "export/mirror/file_tree.h"

#include "export/file_name.h"

TreeEntry *file_tree_find(FileTree *tree, const TreeEntry *outer, Str name)
{
	/* The folder's address stands for its path. */
	buf_set(&tree->key, (Str){(const char *)&outer, sizeof(void *)});
	file_name_add_folded(&tree->key, name);
	return map_get(&tree->by_key, buf_str(&tree->key));
}

TreeEntry *file_tree_file(FileTree *tree, const TreeEntry *outer, Str name, bool *is_new)
{
	TreeEntry *entry = file_tree_find(tree, outer, name);
	*is_new = !entry;
	if (entry)
		return entry;
	size_t start = outer ? strlen(outer->path) + 1 : 0;
	entry = mem_new(sizeof *entry + start + name.n + 1);
	if (outer) {
		memcpy(entry->path, outer->path, start);
		entry->path[start - 1] = '/';
	}
	memcpy(entry->path + start, name.p, name.n);
	map_put(&tree->by_key, buf_str(&tree->key), entry);
	return entry;
}

TreeEntry *file_tree_folder(FileTree *tree, const TreeEntry *outer, Str name)
{
	bool is_new;
	TreeEntry *entry = file_tree_file(tree, outer, name, &is_new);
	for (uint64_t mark = str_hash(name); !is_new && !entry->is_folder; mark++) {
		tree->name.n = 0;
		file_name_add_marked(&tree->name, name, mark);
		entry = file_tree_file(tree, outer, buf_str(&tree->name), &is_new);
	}
	entry->is_folder = true;
	return entry;
}

void file_tree_free(FileTree *tree)
{
	map_free(&tree->by_key, free);
	buf_free(&tree->key);
	buf_free(&tree->name);
}
