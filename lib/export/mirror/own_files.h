/*
 * The files that swim wrote in a folder, known by a hash of what it wrote. No other is replaced or
 * removed. The hash is on disk before its file is, so a kill leaves no file unaccounted for.
 */
#ifndef SWIM_OWN_FILES_H
#define SWIM_OWN_FILES_H

#include "base/map.h"
#include "export/folder.h"

typedef struct {
	Folder *folder;
	Map by_path;
	int list; /* open for appending */
	Buf text;
} OwnFiles;

bool own_files_open(OwnFiles *own, Folder *folder);
/* Writes the list anew, without what is out of date. */
bool own_files_save(OwnFiles *own);
void own_files_close(OwnFiles *own);

/* Whether something has this path that swim did not put there. */
bool own_files_is_foreign(OwnFiles *own, Str path);
/* Fails, and leaves the file as it is, if it is not what swim last wrote there. */
bool own_files_write(OwnFiles *own, Str path, Str text);
/* Protects a file from removal. Returns whether it is there, and was not protected or written yet.
 */
bool own_files_keep(OwnFiles *own, Str path);

typedef enum { REMOVAL_NONE, REMOVAL_DONE, REMOVAL_EDITED, REMOVAL_FAILED } Removal;

/* Removes a file of an earlier export, unless it is protected or has been edited. */
Removal own_files_remove(OwnFiles *own, Str path);

#endif
