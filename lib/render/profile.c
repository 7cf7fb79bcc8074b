#include "render/profile.h"

#include "base/buf.h"
#include "base/error.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define PREFIX "swim-browser."

static int remove_entry(const char *path, const struct stat *file, int kind, struct FTW *place)
{
	(void)file, (void)kind, (void)place;
	remove(path);
	return 0;
}

static void remove_tree(const char *path)
{
	nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

/* Returns a descriptor that holds the lock of a folder of ours, or -1. */
static int lock_folder(const char *path)
{
	struct stat folder;
	int fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	if (fd >= 0 && (flock(fd, LOCK_EX | LOCK_NB) != 0 || fstat(fd, &folder) != 0 ||
			folder.st_uid != geteuid() || !folder.st_nlink)) {
		close(fd);
		return -1;
	}
	return fd;
}

static void remove_abandoned(const char *parent)
{
	DIR *listing = opendir(parent);
	if (!listing)
		return;
	Buf path = {0};
	for (const struct dirent *entry; (entry = readdir(listing));) {
		Str name = str_of(entry->d_name);
		if (!str_starts(name, S(PREFIX)) || name.n != S(PREFIX "XXXXXX").n)
			continue;
		path.n = 0;
		buf_printf(&path, "%s/%s", parent, entry->d_name);
		int lock = lock_folder(buf_cstr(&path));
		if (lock >= 0) {
			remove_tree(path.p);
			close(lock);
		}
	}
	closedir(listing);
	buf_free(&path);
}

bool profile_create(Profile *profile)
{
	const char *parent = getenv("TMPDIR");
	parent = parent && *parent ? parent : "/tmp";
	remove_abandoned(parent);
	Buf path = {0};
	/* Until it is locked, another program that starts may take it for abandoned. */
	for (int tries = 3; tries--;) {
		path.n = 0;
		buf_printf(&path, "%s/" PREFIX "XXXXXX", parent);
		if (mkdtemp(buf_cstr(&path)) && (profile->lock = lock_folder(path.p)) >= 0) {
			profile->path = path.p;
			return true;
		}
	}
	failure_set("cannot make the browser's folder in %s: %s", parent, strerror(errno));
	buf_free(&path);
	return false;
}

void profile_remove(Profile *profile)
{
	if (!profile->path)
		return;
	remove_tree(profile->path);
	close(profile->lock);
	free(profile->path);
	profile->path = NULL;
}
