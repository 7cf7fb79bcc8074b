#include "record/codec.h"

#include "base/clock.h"
#include "base/error.h"
#include "http/decoder.h"

#define ZSTD_STATIC_LINKING_ONLY /* for the name of one parameter */
#include <zstd.h>

enum { DICTIONARY_SIZE = 256 << 10, SAMPLE_SIZE = 16 << 10, PAGES_PER_SAMPLE = 4 };

/* Chosen by measurement; tests/bench/README.md has the figures. */
static const struct {
	int level, hash_log, min_match; /* 0 for the level's own */
	bool with_dictionary;
} levels[LEVEL_COUNT] = {{6, 17, 0, true}, {1, 14, 7, true}, {-10, 13, 7, false}};

const char *const packing_names[PACKING_COUNT] = {"raw", "zstd", "gzip", "deflate", "br"};

Packing packing_named(Str name)
{
	Packing packing = RAW;
	while (packing < PACKING_COUNT && !str_eq(name, str_of(packing_names[packing])))
		packing++;
	return packing;
}

Bodies bodies_named(Str name)
{
	return str_eq(name, S("none"))   ? BODIES_NONE
	       : str_eq(name, S("raw"))  ? BODIES_RAW
	       : str_eq(name, S("wire")) ? BODIES_WIRE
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
	for (size_t i = 0; i < LEVEL_COUNT; i++)
		ZSTD_freeCCtx(codec->packers[i].context);
	ZSTD_freeDCtx(codec->unpacker);
	buf_free(&codec->scratch);
}

static ZSTD_CCtx *packer_of(Codec *codec, Level level)
{
	ZSTD_CCtx **context = &codec->packers[level].context;
	const Dictionary *dictionary = codec->dictionary;
	if (!*context) {
		if (!(*context = ZSTD_createCCtx()))
			mem_exhausted();
		ZSTD_CCtx_setParameter(*context, ZSTD_c_compressionLevel, levels[level].level);
		ZSTD_CCtx_setParameter(*context, ZSTD_c_hashLog, levels[level].hash_log);
		ZSTD_CCtx_setParameter(*context, ZSTD_c_minMatch, levels[level].min_match);
		/* Fast levels leave literals alone, but writing them costs more than coding them.
		 */
		ZSTD_CCtx_setParameter(*context, ZSTD_c_literalCompressionMode, 1);
	}
	if (levels[level].with_dictionary && dictionary && dictionary->id &&
	    !codec->packers[level].has_dictionary)
		codec->packers[level].has_dictionary = !ZSTD_isError(
			ZSTD_CCtx_loadDictionary(*context, dictionary->text.p, dictionary->text.n));
	return *context;
}

/* If compression fails, the bytes are kept as they are. */
void body_set(Body *body, Codec *codec, Str bytes, bool pack)
{
	body->stored = (Stored){.size = bytes.n};
	body->hash = str_hash(bytes);
	if (pack) {
		Level level = effort_choose(&codec->effort, clock_steady_micros());
		size_t room = ZSTD_compressBound(bytes.n);
		codec->scratch.n = 0;
		char *to = buf_room(&codec->scratch, room);
		size_t size = ZSTD_compress2(packer_of(codec, level), to, room, bytes.p, bytes.n);
		effort_note(&codec->effort, level, clock_steady_micros() - codec->effort.last);
		if (!ZSTD_isError(size)) {
			bytes = (Str){to, size};
			body->stored.packing = ZSTD;
			body->stored.dictionary =
				codec->packers[level].has_dictionary ? codec->dictionary : NULL;
		}
	}
	body->stored.data = buf_set(&body->copy, bytes);
}

bool body_set_wire(Body *body, Str bytes, Wire wire)
{
	Packing packing = packing_named(wire.coding);
	if (!wire.bytes.n || packing == RAW || packing == PACKING_COUNT)
		return false;
	body->hash = str_hash(bytes);
	body->stored =
		(Stored){buf_set(&body->copy, wire.bytes), packing, bytes.n, NULL, SENT_AS_STORED};
	return true;
}

static bool unpack_zstd(Codec *codec, Stored stored, char *to)
{
	if (!codec->unpacker && !(codec->unpacker = ZSTD_createDCtx()))
		mem_exhausted();
	Str text = stored.dictionary ? buf_str(&stored.dictionary->text) : (Str){0};
	return ZSTD_decompress_usingDict(codec->unpacker, to, stored.size, stored.data.p,
					 stored.data.n, text.p, text.n) == stored.size;
}

bool body_unpack(Codec *codec, Stored stored, Str *bytes)
{
	*bytes = stored.data;
	if (stored.packing == RAW)
		return true;
	if (stored.size > RECORD_LIMIT || stored.packing == PACKING_COUNT)
		return fail("a stored body is damaged: its size or codec is out of range");
	codec->scratch.n = 0;
	char *to = buf_room(&codec->scratch, stored.size);
	*bytes = (Str){to, stored.size};
	const char *name = packing_names[stored.packing];
	return (stored.packing == ZSTD ? unpack_zstd(codec, stored, to)
				       : decoder_unpack(name, stored.data, to, stored.size)) ||
	       fail("a stored body is damaged: its %s data does not unpack to its size", name);
}
