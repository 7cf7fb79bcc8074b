#include "fetch/body/spill_buffer.h"

#include "base/error.h"
#include "base/io.h"
#include "base/temporary.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MEMORY_ALLOWANCE = 32 << 20, WORTH_KEEPING = 128 << 10 };

static void release_memory(SpillBuffer *buffer)
{
	*buffer->held -= buffer->memory.n;
	buffer->memory.n = 0;
	if (buffer->memory.room > WORTH_KEEPING)
		buf_free(&buffer->memory);
}

static bool spill(SpillBuffer *buffer)
{
	buffer->fd = temporary_file(buf_str(&buffer->memory));
	buffer->spilled = buffer->fd >= 0 && lseek(buffer->fd, 0, SEEK_END) >= 0;
	release_memory(buffer);
	return buffer->spilled;
}

bool spill_buffer_add(SpillBuffer *buffer, Str bytes)
{
	buffer->size += bytes.n;
	if (!buffer->spilled && *buffer->held + bytes.n <= MEMORY_ALLOWANCE) {
		buf_add(&buffer->memory, bytes);
		*buffer->held += bytes.n;
		return true;
	}
	return (buffer->spilled || spill(buffer)) &&
	       (io_write(buffer->fd, bytes) ||
		fail("cannot keep a body in a temporary file: %s; see TMPDIR", failure()));
}

char *spill_buffer_claim(SpillBuffer *buffer, size_t size)
{
	if (*buffer->held + size > MEMORY_ALLOWANCE)
		return NULL;
	char *bytes = buf_room(&buffer->memory, size);
	buffer->size = buffer->memory.n = size;
	*buffer->held += size;
	return bytes;
}

bool spill_buffer_read(SpillBuffer *buffer, Str *body)
{
	*body = buf_str(&buffer->memory);
	if (!buffer->spilled)
		return true;
	void *bytes = mmap(NULL, buffer->size, PROT_READ, MAP_PRIVATE, buffer->fd, 0);
	if (bytes == MAP_FAILED)
		return fail("cannot read the body from its temporary file: %s", strerror(errno));
	buffer->mapped = bytes;
	*body = (Str){bytes, buffer->size};
	return true;
}

void spill_buffer_clear(SpillBuffer *buffer)
{
	release_memory(buffer);
	if (buffer->mapped)
		munmap(buffer->mapped, buffer->size);
	if (buffer->spilled)
		close(buffer->fd);
	*buffer = (SpillBuffer){.held = buffer->held, .memory = buffer->memory};
}
