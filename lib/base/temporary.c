#include "base/temporary.h"

#include "base/error.h"
#include "base/io.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define RANDOM_PART ".XXXXXX"

static const char *top_folder(void)
{
	const char *folder = getenv("TMPDIR");
	return folder && *folder ? folder : "/tmp";
}

static int fill(int fd, Str content, const char *where)
{
	if (fd >= 0 && io_write(fd, content) && lseek(fd, 0, SEEK_SET) == 0)
		return fd;
	failure_set("cannot make a temporary file in %s: %s", where, strerror(errno));
	if (fd >= 0)
		close(fd);
	return -1;
}

int temporary_file(Str content)
{
	Buf path = {0};
	buf_printf(&path, "%s/swim" RANDOM_PART, top_folder());
	int fd = mkostemp(buf_cstr(&path), O_CLOEXEC);
	if (fd >= 0)
		unlink(path.p);
	if ((fd = fill(fd, content, top_folder())) < 0)
		failure_set("%s; see TMPDIR", failure());
	buf_free(&path);
	return fd;
}

int temporary_memory(Str content)
{
	return fill(memfd_create("swim", MFD_CLOEXEC), content, "memory");
}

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

static void remove_abandoned(const char *parent, Str prefix)
{
	DIR *listing = opendir(parent);
	if (!listing)
		return;
	Buf path = {0};
	for (const struct dirent *entry; (entry = readdir(listing));) {
		Str name = str_of(entry->d_name);
		if (!str_starts(name, prefix) || name.n != prefix.n + S(RANDOM_PART).n)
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

bool temporary_folder_create(TemporaryFolder *folder, const char *prefix)
{
	const char *parent = top_folder();
	remove_abandoned(parent, str_of(prefix));
	Buf path = {0};
	/* Until it is locked, another program that starts may take it for abandoned. */
	for (int tries = 3; tries--;) {
		path.n = 0;
		buf_printf(&path, "%s/%s" RANDOM_PART, parent, prefix);
		if (mkdtemp(buf_cstr(&path)) && (folder->lock = lock_folder(path.p)) >= 0) {
			folder->path = path.p;
			return true;
		}
	}
	failure_set("cannot make a temporary folder in %s: %s; see TMPDIR", parent,
		    strerror(errno));
	buf_free(&path);
	return false;
}

void temporary_folder_remove(TemporaryFolder *folder)
{
	if (!folder->path)
		return;
	remove_tree(folder->path);
	close(folder->lock);
	free(folder->path);
	folder->path = NULL;
}
