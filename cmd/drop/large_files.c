#include "drop/large_files.h"

#include "frontier/claims.h"
#include "record/meta.h"
#include "state/run.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <inttypes.h>
#include <sys/file.h>
#include <unistd.h>

enum { HASH_IN_NAME = 32, URL_HASH_DIGITS = 16 };

static Str name_of(Str path)
{
	const char *slash = memrchr(path.p, '/', path.n);
	return str_from(path, slash ? (size_t)(slash - path.p) + 1 : 0);
}

static void doom(LargeFiles *files, Str path)
{
	free(map_take(&files->doomed, name_of(path)));
	map_put(&files->doomed, name_of(path), str_dup(path));
}

/* A record may name any file, so only one that is named after its hash is taken for ours. */
static void list_whole_files(LargeFiles *files, State *state, const Run *run)
{
	Buf stored = {0}, path = {0}, hash = {0};
	sqlite3_stmt *row =
		db_query(&state->db,
			 "SELECT p.meta FROM response p CROSS JOIN request r ON r.id = p.request "
			 "WHERE p.body IS NULL AND +r.run = ?",
			 Int(run->id));
	while (db_row(&state->db, row)) {
		if (!meta_has(column_str(row, 0), "file"))
			continue;
		state_find_file(state, meta_text(column_str(row, 0), "file", &stored), &path);
		meta_text(column_str(row, 0), "sha256", &hash);
		if (hash.n > HASH_IN_NAME &&
		    str_starts(name_of(buf_str(&path)), str_upto(buf_str(&hash), HASH_IN_NAME)))
			doom(files, buf_str(&path));
	}
	buf_free(&stored);
	buf_free(&path);
	buf_free(&hash);
}

/* A download is named after the hash of its URL. Other databases may share the folder. */
static void list_downloads(LargeFiles *files, State *state, const Run *run, bool whole_run)
{
	Buf text = {0};
	Map ended = {0};
	glob_t found = {0};
	for (const char *c = opt_text(&run->settings, OPT_LARGE_FILES); *c; c++)
		buf_printf(&text, "%s%c", strchr("*?[\\", *c) ? "\\" : "", *c);
	buf_add(&text, S("/*-[0-9]*.[ph][ae][ra][td]"));
	bool any = glob(buf_cstr(&text), 0, NULL, &found) == 0;
	sqlite3_stmt *row = db_query(
		&state->db,
		"SELECT url FROM request WHERE +run = ? AND (? OR state NOT IN ('pending', 'running') AND reason IS NOT 'unreached')",
		Int(run->id), Int(whole_run));
	while (any && db_row(&state->db, row)) {
		text.n = 0;
		buf_printf(&text, "%016" PRIx64, str_hash(column_str(row, 0)));
		map_put(&ended, buf_str(&text), files);
	}
	db_done(row);
	for (size_t i = 0; any && i < found.gl_pathc; i++)
		if (map_get(&ended, str_upto(name_of(str_of(found.gl_pathv[i])), URL_HASH_DIGITS)))
			doom(files, str_of(found.gl_pathv[i]));
	globfree(&found);
	map_free(&ended, NULL);
	buf_free(&text);
}

LargeFiles large_files_list(State *state, bool whole_run)
{
	const Run *run = run_current(state);
	LargeFiles files = {.token = run ? run->token : ""};
	if (run)
		list_whole_files(&files, state, run);
	if (run && opt_has(&run->settings, OPT_LARGE_FILES))
		list_downloads(&files, state, run, whole_run);
	return files;
}

void large_files_spare_needed(LargeFiles *files, State *state)
{
	Buf stored = {0};
	sqlite3_stmt *row = db_query(
		&state->db,
		"SELECT p.meta, token FROM response p CROSS JOIN request r ON r.id = p.request "
		"CROSS JOIN run ON run.id = r.run WHERE ? AND p.body IS NULL",
		Int((int64_t)files->doomed.n));
	while (db_row(&state->db, row)) {
		char *path = map_take(&files->doomed,
				      name_of(meta_text(column_str(row, 0), "file", &stored)));
		/* The claim passes to the run that needs the file, which may be this one. */
		if (path) {
			claim_add(str_of(path), (const char *)sqlite3_column_text(row, 1));
			if (!str_eq(column_str(row, 1), str_of(files->token)))
				claim_withdraw(str_of(path), files->token);
		}
		free(path);
	}
	buf_free(&stored);
}

/* A download that is going on holds a lock on its file. */
static bool remove_file(void *path, void *context)
{
	LargeFiles *files = context;
	int fd = claim_withdraw(str_of(path), files->token)
			 ? open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW)
			 : -1;
	if (fd < 0)
		return false;
	if (flock(fd, LOCK_EX | LOCK_NB) == 0) {
		if (unlink(path) == 0)
			files->removed++;
		else
			report("cannot remove %s: %s", (const char *)path, strerror(errno));
	}
	close(fd);
	return false;
}

int64_t large_files_finish(LargeFiles *files, bool committed)
{
	if (committed)
		map_sweep(&files->doomed, remove_file, files);
	map_free(&files->doomed, free);
	return files->removed;
}
