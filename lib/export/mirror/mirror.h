/*
 * The plan of a mirror: which file each URL has, and where each redirect leads. A list in the
 * folder keeps the names from one export to the next, whatever else has come or gone.
 */
#ifndef SWIM_MIRROR_H
#define SWIM_MIRROR_H

#include "export/mirror/file_tree.h"
#include "export/mirror/own_files.h"
#include "export/page_request.h"

#define MIRROR_INDEX "index.html"

/* A folder of Markdown has the names of a mirror, with .md, and shares its folder with any files.
 */
typedef enum { OF_PAGES, OF_MARKDOWN } MirrorKind;

typedef struct {
	MirrorKind kind;
	Folder folder;
	OwnFiles own;      /* only for Markdown */
	int64_t displaced; /* pages whose name a file has that swim did not write */
	FileTree tree;
	Map targets; /* by the key of each request */
	Buf list;    /* a line of key and path for each name ever given */
	Url url;
	Buf key, preferred, name, variant;
} Mirror;

/* Opens the folder, and reads the names that earlier exports gave. */
bool mirror_open(Mirror *mirror, const char *folder, MirrorKind kind);
void mirror_close(Mirror *mirror);

/*
 * Gives a page its file, unless its URL is invalid. A `name` takes the place of the URL's own.
 * Pages with one `body_id` may share a file, as / and /index.html do.
 */
TreeEntry *mirror_plan_page(Mirror *mirror, const PageRequest *request, Str type, Str name,
			    int64_t body_id);
/*
 * Leads the request with the key `from` to the file of `to`, where its redirects end. Call it once
 * the pages are planned. `fragment` is what the redirects give, with its #, or empty.
 */
void mirror_plan_redirect(Mirror *mirror, Str from, const PageRequest *to, Str fragment);
/* Writes the list of names. Call it once all is planned. */
bool mirror_save_plan(Mirror *mirror);

/* What the mirror knows a request by. It is valid until the next call on the mirror. */
Str mirror_key(Mirror *mirror, const PageRequest *request);
/* The file that a request leads to, through any redirects, or NULL. These may change `fragment`. */
TreeEntry *mirror_find(const Mirror *mirror, Str key, Str *fragment);
TreeEntry *mirror_find_url(Mirror *mirror, const Url *url, Str *fragment);

/* The path, with its last slash, of the folder for a URL that ends in one; empty if there is none.
 */
Str mirror_find_folder(Mirror *mirror, const Url *url);

/* Appends the relative URL that leads from one path in the folder to another. */
void mirror_add_href(Buf *out, Str from, Str to);

#endif
