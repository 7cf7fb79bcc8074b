/* Bodies as they are stored. */
#ifndef SWIM_CODEC_H
#define SWIM_CODEC_H

#include "base/buf.h"

typedef enum { BODIES_ZSTD, BODIES_RAW, BODIES_NONE } Bodies;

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
	struct ZSTD_CCtx_s *packer;
	struct ZSTD_DCtx_s *unpacker;
	Dictionary *dictionary; /* if set, used for packing from when it is complete */
	bool loaded;
	Buf scratch;
} Codec;

void codec_free(Codec *codec);

typedef struct {
	Str data;
	bool packed;                  /* as one zstd frame */
	size_t size;                  /* when unpacked */
	const Dictionary *dictionary; /* that it was packed with, or NULL */
} Stored;

/* Gives bytes that may be in the codec's scratch space, until its next use. */
bool body_unpack(Codec *codec, Stored stored, Str *bytes);

/* A body on its way to the database. The owner frees `copy`. */
typedef struct {
	Stored stored;
	Buf copy;
	uint64_t hash; /* only if it is packed */
} Body;

void body_set(Body *body, Codec *codec, Str bytes, bool pack);
/* The hash of its bytes as they came. */
uint64_t body_hash(const Body *body);

#endif
