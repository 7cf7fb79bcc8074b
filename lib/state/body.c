#include "state/body.h"

#include "base/error.h"
#include "record/record.h"

#include <zstd.h>

enum { LEVEL = 1 };

static const char *const names[] = {"zstd", "raw", "none"};

Bodies bodies_named(Str name)
{
	Bodies bodies = BODIES_NONE;
	while (bodies > BODIES_ZSTD && !str_eq(name, bodies_name(bodies)))
		bodies--;
	return bodies;
}

Str bodies_name(Bodies bodies)
{
	return str_of(names[bodies]);
}

void codec_free(Codec *codec)
{
	ZSTD_freeCCtx(codec->packer);
	ZSTD_freeDCtx(codec->unpacker);
	buf_free(&codec->scratch);
}

/* If compression fails, the bytes are kept as they are. */
void body_set(Body *body, Codec *codec, Str bytes, bool pack)
{
	body->size = bytes.n;
	body->hash = str_hash(bytes);
	body->packed = false;
	if (pack && (codec->packer || (codec->packer = ZSTD_createCCtx()))) {
		size_t room = ZSTD_compressBound(bytes.n);
		codec->scratch.n = 0;
		char *to = buf_room(&codec->scratch, room);
		size_t size = ZSTD_compressCCtx(codec->packer, to, room, bytes.p, bytes.n, LEVEL);
		body->packed = !ZSTD_isError(size);
		bytes = body->packed ? (Str){to, size} : bytes;
	}
	buf_set(&body->data, bytes);
}

bool body_unpack(Codec *codec, Str data, bool packed, size_t size, Str *bytes)
{
	*bytes = data;
	if (!packed)
		return true;
	if (!codec->unpacker && !(codec->unpacker = ZSTD_createDCtx()))
		return fail("out of memory");
	if (size > RECORD_LIMIT)
		return fail("a stored body is damaged: its size is out of range");
	codec->scratch.n = 0;
	char *to = buf_room(&codec->scratch, size);
	size_t got = ZSTD_decompressDCtx(codec->unpacker, to, size, data.p, data.n);
	*bytes = (Str){to, size};
	return got == size || fail("a stored body is damaged: %s", ZSTD_getErrorName(got));
}
