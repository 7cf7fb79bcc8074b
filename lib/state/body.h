/* Bodies as they are stored. */
#ifndef SWIM_BODY_H
#define SWIM_BODY_H

#include "base/buf.h"

typedef enum { BODIES_ZSTD, BODIES_RAW, BODIES_NONE } Bodies;

/* The value of --bodies, and back. */
Bodies bodies_named(Str name);
Str bodies_name(Bodies bodies);

/* Compression contexts for one thread, made on first use. Empty when zeroed. */
typedef struct {
	struct ZSTD_CCtx_s *packer;
	struct ZSTD_DCtx_s *unpacker;
	Buf scratch;
} Codec;

void codec_free(Codec *codec);

/* The owner frees `data`. */
typedef struct {
	Buf data;
	bool packed; /* as one zstd frame */
	size_t size; /* when unpacked */
	uint64_t hash;
} Body;

void body_set(Body *body, Codec *codec, Str bytes, bool pack);
/* Gives the original of stored data, which may be in the codec's scratch space until its next use.
 */
bool body_unpack(Codec *codec, Str data, bool packed, size_t size, Str *bytes);

#endif
