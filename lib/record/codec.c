#include "record/codec.h"

#include "base/error.h"
#include "record/record.h"

#include <zstd.h>

/* Chosen by measurement; tests/bench/README.md has the figures. */
enum { LEVEL = 1, HASH_LOG = 14, MIN_MATCH = 7 };
enum { DICTIONARY_SIZE = 256 << 10, SAMPLE_SIZE = 16 << 10, PAGES_PER_SAMPLE = 4 };

Bodies bodies_named(Str name)
{
	return str_eq(name, S("none"))  ? BODIES_NONE
	       : str_eq(name, S("raw")) ? BODIES_RAW
					: BODIES_ZSTD;
}

void dictionary_learn(Dictionary *dictionary, Str body)
{
	Buf *text = &dictionary->text;
	if (dictionary->id || ++dictionary->offered % PAGES_PER_SAMPLE)
		return;
	/* zstd takes a dictionary for plain text unless it begins with a magic number. */
	buf_addc(text, '\n');
	buf_add(text, str_upto(body, MIN(SAMPLE_SIZE, DICTIONARY_SIZE - text->n)));
	if (text->n == DICTIONARY_SIZE)
		dictionary->id = (int64_t)(str_hash(buf_str(text)) >> 1 | 1);
}

void codec_free(Codec *codec)
{
	ZSTD_freeCCtx(codec->packer);
	ZSTD_freeDCtx(codec->unpacker);
	buf_free(&codec->scratch);
}

static bool prepare_packer(Codec *codec)
{
	const Dictionary *dictionary = codec->dictionary;
	if (!codec->packer) {
		if (!(codec->packer = ZSTD_createCCtx()))
			return false;
		ZSTD_CCtx_setParameter(codec->packer, ZSTD_c_compressionLevel, LEVEL);
		ZSTD_CCtx_setParameter(codec->packer, ZSTD_c_hashLog, HASH_LOG);
		ZSTD_CCtx_setParameter(codec->packer, ZSTD_c_minMatch, MIN_MATCH);
	}
	if (dictionary && dictionary->id && !codec->loaded)
		codec->loaded = !ZSTD_isError(ZSTD_CCtx_loadDictionary(
			codec->packer, dictionary->text.p, dictionary->text.n));
	return true;
}

/* If compression fails, the bytes are kept as they are. */
void body_set(Body *body, Codec *codec, Str bytes, bool pack)
{
	body->stored = (Stored){.size = bytes.n};
	if (pack && prepare_packer(codec)) {
		size_t room = ZSTD_compressBound(bytes.n);
		codec->scratch.n = 0;
		char *to = buf_room(&codec->scratch, room);
		size_t size = ZSTD_compress2(codec->packer, to, room, bytes.p, bytes.n);
		if (!ZSTD_isError(size)) {
			body->hash = str_hash(bytes);
			bytes = (Str){to, size};
			body->stored.packed = true;
			body->stored.dictionary = codec->loaded ? codec->dictionary : NULL;
		}
	}
	body->stored.data = buf_set(&body->copy, bytes);
}

uint64_t body_hash(const Body *body)
{
	return body->stored.packed ? body->hash : str_hash(body->stored.data);
}

bool body_unpack(Codec *codec, Stored stored, Str *bytes)
{
	*bytes = stored.data;
	if (!stored.packed)
		return true;
	if (!codec->unpacker && !(codec->unpacker = ZSTD_createDCtx()))
		return fail("out of memory");
	if (stored.size > RECORD_LIMIT)
		return fail("a stored body is damaged: its size is out of range");
	Str text = stored.dictionary ? buf_str(&stored.dictionary->text) : (Str){0};
	codec->scratch.n = 0;
	char *to = buf_room(&codec->scratch, stored.size);
	size_t got = ZSTD_decompress_usingDict(codec->unpacker, to, stored.size, stored.data.p,
					       stored.data.n, text.p, text.n);
	*bytes = (Str){to, stored.size};
	return got == stored.size || fail("a stored body is damaged: %s", ZSTD_getErrorName(got));
}
