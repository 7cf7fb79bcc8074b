#include "base/mem.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

void mem_exhausted(void)
{
	fprintf(stderr, "%s: out of memory\n", program_invocation_short_name);
	_exit(EXIT_FAILURE);
}

static void *checked(void *memory)
{
	if (!memory)
		mem_exhausted();
	return memory;
}

void *mem_new(size_t size)
{
	return checked(calloc(1, MAX(size, 1)));
}

void *mem_resize(void *memory, size_t size)
{
	return checked(realloc(memory, MAX(size, 1)));
}

void *mem_grow(void *array, size_t *room, size_t count, size_t size)
{
	if (array && count <= *room)
		return array;
	*room = MAX(MAX(count, 8), *room * 2);
	return checked(reallocarray(array, *room, size));
}
