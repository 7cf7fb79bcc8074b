/* Bodies as they are stored. */
#ifndef SWIM_CODEC_H
#define SWIM_CODEC_H

#include "record/effort.h"
#include "record/wire.h"

typedef enum { BODIES_ZSTD, BODIES_WIRE, BODIES_RAW, BODIES_NONE } Bodies;

/* The value of --bodies. */
Bodies bodies_named(Str name);

/*
 * Text that a run's pages are likely to repeat, which makes each about a fifth smaller. Empty when
 * zeroed. Once it has an id it never changes, so other threads may read it.
 */
typedef struct {
	int64_t id;
	Buf text;
	size_t offered;
} Dictionary;

/* Samples a page of text, unless the dictionary is complete. */
void dictionary_learn(Dictionary *dictionary, Str body);

/* Compression contexts for one thread, made on first use. Empty when zeroed. */
typedef struct {
	struct {
		struct ZSTD_CCtx_s *context;
		bool has_dictionary;
	} packers[LEVEL_COUNT];
	Effort effort;
	struct ZSTD_DCtx_s *unpacker;
	Dictionary *dictionary; /* if set, used for packing from when it is complete */
	Buf scratch;
} Codec;

void codec_free(Codec *codec);

/* The values of `codec` in swim-db(5). */
typedef enum { RAW, ZSTD, GZIP_CODED, DEFLATE_CODED, BROTLI_CODED, PACKING_COUNT } Packing;
extern const char *const packing_names[PACKING_COUNT];
/* PACKING_COUNT if it is none of those. */
Packing packing_named(Str name);

/* Which form of a body is what its server sent, if that is known. The database stores these. */
typedef enum { SENT_UNKNOWN, SENT_AS_STORED, SENT_UNPACKED } Sent;

typedef struct {
	Str data;
	Packing packing;
	size_t size;                  /* when unpacked */
	const Dictionary *dictionary; /* that it was packed with, or NULL */
	Sent sent;
} Stored;

/* Gives bytes that may be in the codec's scratch space, until its next use. */
bool body_unpack(Codec *codec, Stored stored, Str *bytes);

/* A body on its way to the database. The owner frees `copy`. */
typedef struct {
	Stored stored;
	Buf copy;
	uint64_t hash; /* of its unpacked bytes */
} Body;

/* With `pack`, compresses it as hard as there is time for. */
void body_set(Body *body, Codec *codec, Str bytes, bool pack);
/* Keeps it as it was sent. Returns false, and does nothing, if `wire` is empty or unknown. */
bool body_set_wire(Body *body, Str bytes, Wire wire);

#endif
