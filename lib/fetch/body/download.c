#include "fetch/body/download.h"

#include "base/error.h"
#include "base/io.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MEMORY_ALLOWANCE = 32 << 20, WORTH_KEEPING = 128 << 10 };

static void release_memory(Download *download)
{
	*download->held -= download->memory.n;
	download->memory.n = 0;
	if (download->memory.room > WORTH_KEEPING)
		buf_free(&download->memory);
}

static const char *temporary_folder(void)
{
	const char *folder = getenv("TMPDIR");
	return folder && *folder ? folder : "/tmp";
}

static bool spill(Download *download)
{
	Buf path = {0};
	buf_printf(&path, "%s/swim-XXXXXX", temporary_folder());
	download->fd = mkostemp(buf_cstr(&path), O_CLOEXEC);
	download->spilled = download->fd >= 0 || fail("%s", strerror(errno));
	if (download->spilled)
		unlink(path.p);
	buf_free(&path);
	bool ok = download->spilled && io_write(download->fd, buf_str(&download->memory));
	release_memory(download);
	return ok;
}

bool download_add(Download *download, Str bytes)
{
	download->size += bytes.n;
	if (!download->spilled && *download->held + bytes.n <= MEMORY_ALLOWANCE) {
		buf_add(&download->memory, bytes);
		*download->held += bytes.n;
		return true;
	}
	return ((download->spilled || spill(download)) && io_write(download->fd, bytes)) ||
	       fail("cannot keep a body in a temporary file in %s: %s; see TMPDIR",
		    temporary_folder(), failure());
}

char *download_claim(Download *download, size_t size)
{
	if (*download->held + size > MEMORY_ALLOWANCE)
		return NULL;
	char *bytes = buf_room(&download->memory, size);
	download->size = download->memory.n = size;
	*download->held += size;
	return bytes;
}

bool download_read(Download *download, Str *body)
{
	*body = buf_str(&download->memory);
	if (!download->spilled)
		return true;
	void *bytes = mmap(NULL, download->size, PROT_READ, MAP_PRIVATE, download->fd, 0);
	if (bytes == MAP_FAILED)
		return fail("cannot read the body from its temporary file: %s", strerror(errno));
	download->mapped = bytes;
	*body = (Str){bytes, download->size};
	return true;
}

void download_clear(Download *download)
{
	release_memory(download);
	if (download->mapped)
		munmap(download->mapped, download->size);
	if (download->spilled)
		close(download->fd);
	*download = (Download){.held = download->held, .memory = download->memory};
}
