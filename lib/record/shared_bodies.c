#include "record/shared_bodies.h"

#include "base/temporary.h"
#include "record/meta.h"
#include "record/wire.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define VARIABLE "SWIM_SHARED_BODIES"
#define REFERENCE S("\\@")
enum { RING_SIZE = 5 << 20, ALIGNMENT = 64 };
/* The writer pauses above the first of these, and is woken below the second. */
enum { MUCH_WAITING = RING_SIZE * 3 / 4, LITTLE_WAITING = RING_SIZE / 2 };

/* A slot's body and wire bytes follow it. */
typedef struct {
	uint32_t size; /* of all three, rounded up */
	uint32_t body, wire;
	atomic_bool released;
} Slot;

/* Slots are taken in turn. They may be released in any order, and are reused in their own. */
typedef struct {
	atomic_size_t waiting; /* bytes not yet released */
	_Atomic pid_t sleeper; /* the writer, while it waits for room */
	size_t head, used;     /* these two belong to the writer */
	_Alignas(ALIGNMENT) char bytes[RING_SIZE];
} Ring;

static Ring *rings;
static size_t count;

int shared_create(void)
{
	int fd = temporary_memory(S(""));
	if (fd < 0 || ftruncate(fd, SHARER_COUNT * sizeof(Ring)) == 0)
		return fd;
	close(fd);
	return -1;
}

void shared_pass_on(int fd)
{
	char number[16];
	snprintf(number, sizeof number, "%d", fd);
	if (fd >= 0 && fcntl(fd, F_SETFD, 0) == 0)
		setenv(VARIABLE, number, 1);
	else
		unsetenv(VARIABLE);
}

void shared_attach(void)
{
	int64_t fd;
	if (!str_to_int(str_of(getenv(VARIABLE)), &fd))
		return;
	unsetenv(VARIABLE);
	rings = mmap(NULL, SHARER_COUNT * sizeof(Ring), PROT_READ | PROT_WRITE, MAP_SHARED, (int)fd,
		     0);
	if (rings == MAP_FAILED)
		mem_exhausted();
	close((int)fd);
}

static Slot *slot_at(Ring *ring, size_t offset)
{
	return (Slot *)(ring->bytes + offset);
}

static void reclaim(Ring *ring)
{
	while (ring->used) {
		const Slot *oldest =
			slot_at(ring, (ring->head + RING_SIZE - ring->used) % RING_SIZE);
		if (!oldest->released)
			return;
		ring->used -= oldest->size;
	}
	ring->head = 0; /* a slow crawl then touches little memory */
}

static Slot *take(Ring *ring, size_t size, bool released)
{
	Slot *slot = slot_at(ring, ring->head);
	slot->size = (uint32_t)size;
	slot->released = released;
	ring->head = (ring->head + size) % RING_SIZE;
	ring->used += size;
	return slot;
}

static Slot *claim(Ring *ring, size_t bytes)
{
	size_t size = (sizeof(Slot) + bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
	reclaim(ring);
	/* A slot is in one piece, so the end of the ring may be left empty. */
	size_t gap = ring->head + size > RING_SIZE ? RING_SIZE - ring->head : 0;
	if (ring->used + gap + size > RING_SIZE)
		return NULL;
	if (gap)
		take(ring, gap, true);
	ring->waiting += size;
	count += size;
	return take(ring, size, false);
}

bool shared_add(Sharer sharer, Buf *out, Str body, Str wire)
{
	Slot *slot = rings && body.n ? claim(&rings[sharer], body.n + wire.n) : NULL;
	if (!slot)
		return false;
	slot->body = (uint32_t)body.n;
	slot->wire = (uint32_t)wire.n;
	memcpy(slot + 1, body.p, body.n);
	if (wire.n)
		memcpy((char *)(slot + 1) + body.n, wire.p, wire.n);
	record_add_escaped(out, REFERENCE);
	buf_add_int(out, (char *)slot - (char *)rings);
	return true;
}

size_t shared_count(void)
{
	return count;
}

bool shared_is_full(Sharer sharer)
{
	if (!rings || rings[sharer].waiting <= MUCH_WAITING)
		return false;
	/* It looks again, since the last slot may have been released before its name was there. */
	rings[sharer].sleeper = getpid();
	return rings[sharer].waiting > MUCH_WAITING;
}

static Slot *slot_of(const Record *page)
{
	Str field = page->field[F_BODY];
	int64_t offset;
	bool shared = rings && str_starts(field, REFERENCE) &&
		      str_to_int(str_from(field, REFERENCE.n), &offset);
	return shared ? (Slot *)((char *)rings + offset) : NULL;
}

Str shared_body(const Record *page, Buf *scratch, Str *wire)
{
	const Slot *slot = slot_of(page);
	Str body = slot ? (Str){(const char *)(slot + 1), slot->body}
			: record_value(page, F_BODY, scratch);
	if (wire)
		*wire = slot ? (Str){body.p + body.n, slot->wire} : S("");
	return body;
}

size_t shared_size(const Record *page)
{
	const Slot *slot = slot_of(page);
	return page->line.n + (slot ? slot->body : 0);
}

void shared_release(const Record *page)
{
	Slot *slot = slot_of(page);
	if (!slot)
		return;
	Ring *ring = &rings[(size_t)((char *)slot - (char *)rings) / sizeof(Ring)];
	ring->waiting -= slot->size;
	slot->released = true;
	pid_t sleeper = ring->waiting < LITTLE_WAITING ? atomic_exchange(&ring->sleeper, 0) : 0;
	if (sleeper)
		kill(sleeper, SHARED_SIGNAL);
}

Str shared_copy(const Record *page, Buf *out)
{
	if (!slot_of(page))
		return buf_set(out, page->line);
	Buf meta = {0}, field = {0};
	Str wire, body = shared_body(page, NULL, &wire);
	meta_copy(&meta, page->field[F_META]);
	if (wire.n)
		wire_add_bytes(&meta, wire, body);
	field_add(&field, body);
	Record whole = *page;
	whole.field[F_BODY] = buf_str(&field);
	out->n = 0;
	record_rewrite(out, &whole, buf_str(&meta));
	out->n--;
	shared_release(page);
	buf_free(&meta);
	buf_free(&field);
	return buf_str(out);
}
