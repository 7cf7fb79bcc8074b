#include "export/mirror/mirror.h"

#include "base/error.h"
#include "base/io.h"
#include "export/extension.h"
#include "export/file_name.h"
#include "http/media_type.h"
#include "url/normal.h"
#include "url/percent.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

static const char *const list_names[] = {
	[OF_PAGES] = ".swim-names", [OF_MARKDOWN] = ".swim-markdown-names"};

/* Folders stop at DEEPEST bytes, since a whole path may have only 1024 on macOS. */
enum { DEEPEST = 300, LONGEST_LIST_LINE = 1 << 20 };

/* What a request leads to. */
typedef struct {
	TreeEntry *file; /* in this export or an earlier one */
	bool exported;   /* in this one */
	char *fragment;  /* that its redirects give, with the #, or NULL */
} MirrorTarget;

static Str key_of(Mirror *mirror, const Url *url, const PageRequest *request)
{
	buf_set(&mirror->key, url_origin(url));
	url_key(&mirror->key, url);
	if (request && request->method.n)
		buf_printf(&mirror->key, " %.*s %016" PRIx64, FMT(request->method),
			   str_hash(request->data));
	return buf_str(&mirror->key);
}

Str mirror_key(Mirror *mirror, const PageRequest *request)
{
	return url_parse(&mirror->url, request->url, NULL, S(""))
		       ? key_of(mirror, &mirror->url, request)
		       : S("");
}

static MirrorTarget *target_for(Mirror *mirror, Str key)
{
	MirrorTarget *target = map_get(&mirror->targets, key);
	if (!target)
		map_put(&mirror->targets, key, target = mem_new(sizeof *target));
	return target;
}

static bool is_safe_name(Mirror *mirror, Str name)
{
	mirror->name.n = 0;
	file_name_add(&mirror->name, name, FOR_ANY_SYSTEM);
	return str_eq(name, buf_str(&mirror->name));
}

/* Reserves the path on a line of the list. Anyone may have edited it, so it is checked. */
static bool read_list_line(Mirror *mirror, Str line)
{
	Str path = line, key = str_cut(&path, '\t'), name = str_cut(&path, '/');
	const TreeEntry *outer = NULL;
	for (; path.n && is_safe_name(mirror, name); name = str_cut(&path, '/'))
		outer = file_tree_folder(&mirror->tree, outer, name);
	if (!outer || !is_safe_name(mirror, name))
		return false;
	bool is_new;
	TreeEntry *file = file_tree_file(&mirror->tree, outer, name, &is_new);
	target_for(mirror, key)->file = file;
	buf_printf(&mirror->list, "%.*s\n", FMT(line));
	return !file->is_folder;
}

static bool read_list(Mirror *mirror)
{
	int fd = openat(mirror->folder.fd, list_names[mirror->kind],
			O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	if (fd < 0)
		return errno == ENOENT || fail("%s", strerror(errno));
	LineReader reader = {.fd = fd, .limit = LONGEST_LIST_LINE};
	bool ok = true;
	while (ok && !reader.at_end && (ok = lines_fill(&reader)))
		for (Str line; ok && lines_next(&reader, &line);)
			ok = !line.n || read_list_line(mirror, line) ||
			     fail("line %ld is not a URL and a path", reader.number);
	buf_free(&reader.buf);
	close(fd);
	return ok;
}

bool mirror_open(Mirror *mirror, const char *folder, MirrorKind kind)
{
	*mirror = (Mirror){.kind = kind, .own.list = -1, .url.keeps_route = true};
	bool is_new;
	file_tree_file(&mirror->tree, NULL, S(MIRROR_INDEX), &is_new);
	return folder_open(&mirror->folder, folder) &&
	       (read_list(mirror) || fail("%s/%s: %s; remove it to name the files anew", folder,
					  list_names[kind], failure())) &&
	       (kind != OF_MARKDOWN || own_files_open(&mirror->own, &mirror->folder));
}

static void free_target(void *value)
{
	MirrorTarget *target = value;
	free(target->fragment);
	free(target);
}

void mirror_close(Mirror *mirror)
{
	own_files_close(&mirror->own);
	folder_close(&mirror->folder);
	file_tree_free(&mirror->tree);
	map_free(&mirror->targets, free_target);
	url_free(&mirror->url);
	Buf *buffers[] = {&mirror->list, &mirror->key, &mirror->preferred, &mirror->name,
			  &mirror->variant};
	for (size_t i = 0; i < COUNT(buffers); i++)
		buf_free(buffers[i]);
}

/* Appends `name` to the preferred path, made safe. */
static void add_safe_name(Mirror *mirror)
{
	file_name_add(&mirror->preferred, buf_str(&mirror->name), FOR_ANY_SYSTEM);
}

/* style.css?v=2 is style@v=2.css, and doku.php?id=start is doku.php@id=start.html. */
static void add_file_name(Mirror *mirror, Str last, const PageRequest *request, Str type, Str given)
{
	Buf *name = &mirror->name, *variant = &mirror->variant;
	name->n = variant->n = 0;
	if (!buf_set(name, given).n)
		percent_decode(name, last.n ? last : S("index"));
	Str needed = extension_needed(buf_str(name), type);
	char *extension = str_dup(needed.n ? needed : file_name_extension(buf_str(name)));
	name->n -= needed.n ? 0 : strlen(extension);
	if (!given.n)
		request_add_variant(variant, request, &mirror->url);
	if (variant->n)
		variant->p[0] = '@';
	percent_decode(name, buf_str(variant));
	buf_add(name, str_of(extension));
	buf_add(name, extension_needed(buf_str(name), type));
	free(extension);
	if (mirror->kind == OF_MARKDOWN) {
		Str own = file_name_extension(buf_str(name));
		name->n -= media_type_is_html(type) || str_eq(own, S(".md")) ? own.n : 0;
		buf_add(name, S(".md"));
	}
	add_safe_name(mirror);
}

/* The request's path if nothing else has it: HOST+PORT/PATH. */
static Str preferred_path(Mirror *mirror, const PageRequest *request, Str type, Str given)
{
	Str rest = str_from(url_path(&mirror->url), 1), port = url_port(&mirror->url);
	mirror->preferred.n = 0;
	buf_set(&mirror->name, url_host(&mirror->url));
	if (port.n)
		buf_printf(&mirror->name, "+%.*s", FMT(str_from(port, 1)));
	for (;;) {
		add_safe_name(mirror);
		buf_addc(&mirror->preferred, '/');
		if (str_find(rest, '/') == rest.n || mirror->preferred.n >= DEEPEST)
			break;
		mirror->name.n = 0;
		percent_decode(&mirror->name, str_cut(&rest, '/'));
	}
	add_file_name(mirror, rest, request, type, given);
	return buf_str(&mirror->preferred);
}

static bool is_foreign(Mirror *mirror, const TreeEntry *file)
{
	return mirror->kind == OF_MARKDOWN &&
	       own_files_is_foreign(&mirror->own, str_of(file->path));
}

/* The file at `path` or, if that holds other content, one beside it with a mark. */
static TreeEntry *choose_file(Mirror *mirror, Str path, uint64_t content_key, uint64_t mark)
{
	const TreeEntry *outer = NULL;
	while (str_find(path, '/') < path.n)
		outer = file_tree_folder(&mirror->tree, outer, str_cut(&path, '/'));
	bool is_new;
	TreeEntry *file = file_tree_file(&mirror->tree, outer, path, &is_new);
	mirror->displaced += is_foreign(mirror, file);
	while ((!is_new && file->content_key != content_key) || is_foreign(mirror, file)) {
		mirror->name.n = 0;
		file_name_add_marked(&mirror->name, path, mark++);
		file = file_tree_file(&mirror->tree, outer, buf_str(&mirror->name), &is_new);
	}
	return file;
}

TreeEntry *mirror_plan_page(Mirror *mirror, const PageRequest *request, Str type, Str name,
			    int64_t body_id)
{
	Str key = mirror_key(mirror, request);
	if (!key.n)
		return NULL;
	Str preferred = preferred_path(mirror, request, type, name);
	MirrorTarget *target = target_for(mirror, key);
	/* Relative links differ from folder to folder, so only pages of one path share a file. */
	uint64_t content_key = (str_hash(preferred) + 2 * (uint64_t)body_id) | 1;
	const TreeEntry *old = target->file;
	if (!old || (old->content_key && old->content_key != content_key) ||
	    is_foreign(mirror, old) ||
	    (mirror->kind == OF_PAGES &&
	     extension_needed(str_of(strrchr(old->path, '/') + 1), type).n)) {
		target->file = choose_file(mirror, preferred, content_key, str_hash(key));
		buf_printf(&mirror->list, "%.*s\t%s\n", FMT(key), target->file->path);
	}
	target->file->content_key = content_key;
	target->exported = true;
	return target->file;
}

void mirror_plan_redirect(Mirror *mirror, Str from, const PageRequest *to, Str fragment)
{
	const MirrorTarget *end = map_get(&mirror->targets, mirror_key(mirror, to));
	if (!end || !end->exported)
		return;
	fragment = end->fragment ? str_of(end->fragment) : fragment;
	MirrorTarget planned = {end->file, true, fragment.n ? str_dup(fragment) : NULL};
	MirrorTarget *target = target_for(mirror, from);
	free(target->fragment);
	*target = planned;
}

bool mirror_save_plan(Mirror *mirror)
{
	PageBody list = {.bytes = buf_str(&mirror->list)};
	return folder_write(&mirror->folder, str_of(list_names[mirror->kind]), &list, 0);
}

TreeEntry *mirror_find(const Mirror *mirror, Str key, Str *fragment)
{
	const MirrorTarget *target = map_get(&mirror->targets, key);
	/* A hash route that is no page of its own is a part of the page without it. */
	if (!target || !target->exported)
		target = map_get(&mirror->targets, str_cut(&key, '#'));
	if (!target || !target->exported)
		return NULL;
	/* RFC 9110, 10.2.2: a redirect keeps the link's fragment, unless it gives its own. */
	if (target->fragment)
		*fragment = str_of(target->fragment);
	return target->file;
}

TreeEntry *mirror_find_url(Mirror *mirror, const Url *url, Str *fragment)
{
	return mirror_find(mirror, key_of(mirror, url, NULL), fragment);
}

Str mirror_find_folder(Mirror *mirror, const Url *url)
{
	url_copy(&mirror->url, url);
	Str path = preferred_path(mirror, &(PageRequest){0}, S(""), S(""));
	const TreeEntry *folder = NULL;
	while (str_find(path, '/') < path.n)
		if (!(folder = file_tree_find(&mirror->tree, folder, str_cut(&path, '/'))) ||
		    !folder->is_folder)
			return S("");
	buf_set(&mirror->name, str_of(folder ? folder->path : ""));
	buf_addc(&mirror->name, '/');
	return buf_str(&mirror->name);
}

void mirror_add_href(Buf *out, Str from, Str to)
{
	size_t shared = 0;
	for (size_t i = 0; i < MIN(from.n, to.n) && from.p[i] == to.p[i]; i++)
		shared = from.p[i] == '/' ? i + 1 : shared;
	for (size_t i = shared; i < from.n; i++)
		if (from.p[i] == '/')
			buf_add(out, S("../"));
	for (size_t i = shared; i < to.n; i++) {
		char c = to.p[i];
		if (ascii_letter(c) || ascii_digit(c) || strchr("/.-_~@=+", c))
			buf_addc(out, c);
		else
			buf_add_hex(out, S("%"), c);
	}
}
