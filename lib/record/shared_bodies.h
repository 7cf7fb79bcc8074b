/*
 * Passing bodies between swim's own stages through shared memory, so that they are neither escaped
 * nor copied through the kernel. BODY then holds only a reference, \@OFFSET, which no escape gives.
 * swim makes the memory for a pipeline in which no other program can see a record.
 */
#ifndef SWIM_SHARED_BODIES_H
#define SWIM_SHARED_BODIES_H

#include "record/record.h"

#include <signal.h>

#define SHARED_SIGNAL SIGURG

/* Each of these writes to a part of its own. */
typedef enum { FROM_FETCH, FROM_NEXT, SHARER_COUNT } Sharer;

/* For swim: makes the memory and returns its descriptor, or -1 if records must do without. */
int shared_create(void);
/* For swim: passes that descriptor, or with -1 none, to the stages that it starts next. */
void shared_pass_on(int fd);
/* For a stage, before it starts any command: takes up the memory if it was given any. */
void shared_attach(void);

/*
 * Appends a page's BODY field. `wire` is the same body as its server sent it, or empty. Returns
 * false, and appends nothing, if they cannot be shared.
 */
bool shared_add(Sharer sharer, Buf *out, Str body, Str wire);
/* How many bytes this process has shared, in all. */
size_t shared_count(void);
/* Whether so much waits for the later stages that this one should pause until SHARED_SIGNAL. */
bool shared_is_full(Sharer sharer);

/* A page's body, as record_value gives it. Unless it is NULL, `wire` gets what was shared with it.
 */
Str shared_body(const Record *page, Buf *scratch, Str *wire);
/* The bytes of its line and of what is shared for it. */
size_t shared_size(const Record *page);
/* For swim-mark, once it is done with that body: lets its room be used again. */
void shared_release(const Record *page);
/* Replaces `out` with the page's line, with its body in it, and releases the shared one. */
Str shared_copy(const Record *page, Buf *out);

#endif
