#include "export/mirror/own_files.h"

#include "base/error.h"
#include "base/io.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

/* Each line has two hashes and a path, with tabs between. A path's last line counts. */
#define LIST_NAME ".swim-written"

typedef struct {
	uint64_t before,
		after; /* the hashes before and after the last write, which a kill may stop */
	bool needed;
	char path[];
} OwnFile;

static OwnFile *note(OwnFiles *own, Str path, uint64_t before, uint64_t after)
{
	OwnFile *file = map_get(&own->by_path, path);
	if (!file) {
		file = mem_new(sizeof *file + path.n + 1);
		memcpy(file->path, path.p, path.n);
		map_put(&own->by_path, path, file);
	}
	file->before = before;
	file->after = after;
	return file;
}

static uint64_t take_hash(Str *line)
{
	uint64_t hash = 0;
	for (Str digits = str_cut(line, '\t'); digits.n; digits = str_from(digits, 1))
		hash = hash << 4 | (hex_digit(digits.p[0]) & 15);
	return hash;
}

static void add_line(Buf *out, const OwnFile *file)
{
	buf_printf(out, "%" PRIx64 "\t%" PRIx64 "\t%s\n", file->before, file->after, file->path);
}

static bool list_failed(const OwnFiles *own, const char *cause)
{
	return fail("%s/" LIST_NAME ": %s", own->folder->path, cause);
}

bool own_files_open(OwnFiles *own, Folder *folder)
{
	*own = (OwnFiles){.folder = folder, .list = -1};
	if (folder_read(folder, S(LIST_NAME), &own->text) == FOUND_OTHER)
		return list_failed(own, "it cannot be read as a file");
	for (Str rest = buf_str(&own->text); rest.n;) {
		Str line = str_cut(&rest, '\n');
		uint64_t before = take_hash(&line), after = take_hash(&line);
		line.n -= str_ends(line, S("\r"));
		if (line.n)
			note(own, line, before, after);
	}
	/* A new file has no torn last line, and no hard link from outside the folder. */
	if (!own_files_save(own))
		return false;
	own->list = openat(folder->fd, LIST_NAME, O_WRONLY | O_APPEND | O_NOFOLLOW | O_CLOEXEC);
	return own->list >= 0 || list_failed(own, strerror(errno));
}

static bool list_file(void *file, void *out)
{
	add_line(out, file);
	return false;
}

bool own_files_save(OwnFiles *own)
{
	own->text.n = 0;
	map_sweep(&own->by_path, list_file, &own->text);
	return folder_replace(own->folder, S(LIST_NAME), buf_str(&own->text));
}

void own_files_close(OwnFiles *own)
{
	if (own->list >= 0)
		close(own->list);
	map_free(&own->by_path, free);
	buf_free(&own->text);
}

bool own_files_is_foreign(OwnFiles *own, Str path)
{
	return !map_get(&own->by_path, path) &&
	       folder_read(own->folder, path, NULL) != FOUND_NOTHING;
}

/* Whether the file that was just read is as swim left it. */
static bool is_untouched(const OwnFiles *own, const OwnFile *file, Found found)
{
	uint64_t hash = str_hash(buf_str(&own->text));
	return file && found == FOUND_FILE && (hash == file->before || hash == file->after);
}

bool own_files_write(OwnFiles *own, Str path, Str text)
{
	OwnFile *file = map_get(&own->by_path, path);
	Found found = folder_read(own->folder, path, &own->text);
	bool is_current = found == FOUND_FILE && str_eq(buf_str(&own->text), text);
	own->folder->full = false;
	if (found != FOUND_NOTHING && !is_current && !is_untouched(own, file, found))
		return fail(
			"%s/%.*s has been edited, and is left as it is; move it away to have it "
			"written",
			own->folder->path, FMT(path));
	uint64_t hash = str_hash(text);
	file = note(own, path, found == FOUND_FILE ? str_hash(buf_str(&own->text)) : hash, hash);
	file->needed = true;
	if (is_current)
		return true;
	own->text.n = 0;
	add_line(&own->text, file);
	own->folder->full = !io_write(own->list, buf_str(&own->text));
	if (own->folder->full)
		return list_failed(own, failure());
	if (!folder_replace(own->folder, path, text))
		return false;
	file->before = hash;
	return true;
}

bool own_files_keep(OwnFiles *own, Str path)
{
	OwnFile *file = map_get(&own->by_path, path);
	if (!file || file->needed)
		return false;
	file->needed = true;
	return folder_read(own->folder, path, NULL) != FOUND_NOTHING;
}

Removal own_files_remove(OwnFiles *own, Str path)
{
	const OwnFile *file = map_get(&own->by_path, path);
	if (!file || file->needed)
		return REMOVAL_NONE;
	Found found = folder_read(own->folder, path, &own->text);
	bool untouched = is_untouched(own, file, found);
	if (untouched && !folder_remove(own->folder, path))
		return REMOVAL_FAILED;
	free(map_take(&own->by_path, path));
	return untouched ? REMOVAL_DONE : found == FOUND_NOTHING ? REMOVAL_NONE : REMOVAL_EDITED;
}
