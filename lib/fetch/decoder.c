#include "fetch/decoder.h"

#include "base/error.h"
#include "record/record.h"

#include <brotli/decode.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

enum { MOST_CODINGS = 3, PIECE_SIZE = 32 << 10, ZLIB_OR_GZIP = 32, MOST_WASTE = 4 << 20 };

typedef enum { GZIP, DEFLATE, BROTLI, ZSTANDARD } Coding;

struct Decoder {
	Coding coding;
	Decoder *inner; /* takes what this one gives */
	size_t taken, given;
	bool midway; /* it has taken the start of a stream, and not its end */
	z_stream zlib;
	BrotliDecoderState *brotli;
	ZSTD_DStream *zstd;
};

bool decoder_open(Decoder **decoder, Str headers)
{
	static const struct {
		const char *name;
		Coding coding;
	} names[] = {{"gzip", GZIP},
		     {"x-gzip", GZIP},
		     {"deflate", DEFLATE},
		     {"br", BROTLI},
		     {"zstd", ZSTANDARD}};
	int count = 0;
	*decoder = NULL;
	for (Str list; headers_next(&headers, S("Content-Encoding"), &list);) {
		while (list.n) {
			Str name = str_trim(str_cut(&list, ','));
			size_t i = 0;
			while (i < COUNT(names) && !str_case_eq(name, str_of(names[i].name)))
				i++;
			/* Any other name, such as "none" or "UTF-8", is a server's mistake. */
			if (i == COUNT(names))
				continue;
			if (++count > MOST_CODINGS)
				return fail("the body is compressed more than %d times",
					    MOST_CODINGS);
			Decoder *outer = mem_new(sizeof *outer);
			*outer = (Decoder){.coding = names[i].coding, .inner = *decoder};
			*decoder = outer;
		}
	}
	return true;
}

void decoder_free(Decoder *decoder)
{
	for (Decoder *inner; decoder; decoder = inner) {
		inner = decoder->inner;
		inflateEnd(&decoder->zlib);
		BrotliDecoderDestroyInstance(decoder->brotli);
		ZSTD_freeDStream(decoder->zstd);
		free(decoder);
	}
}

/* Each step takes from `in`, fills `out` as far as it can, and sets `midway`. */
typedef struct {
	uint8_t bytes[PIECE_SIZE];
	size_t n;
} Piece;

static Decoded step_zlib(Decoder *decoder, Str *in, Piece *out)
{
	z_stream *stream = &decoder->zlib;
	if (!stream->state) {
		/* RFC 9110, 8.4.1.2: some servers send "deflate" without its zlib wrapper. */
		bool bare = decoder->coding == DEFLATE && (in->p[0] & 0x0F) != Z_DEFLATED;
		inflateInit2(stream, bare ? -MAX_WBITS : ZLIB_OR_GZIP + MAX_WBITS);
	} else if (!decoder->midway) {
		/* RFC 1952, 2.2: another member may follow. */
		if (decoder->coding != GZIP || in->p[0] != '\x1F')
			return DECODE_ENDED;
		inflateReset(stream);
	}
	stream->next_in = (const Bytef *)in->p;
	stream->avail_in = (uInt)in->n;
	stream->next_out = out->bytes;
	stream->avail_out = PIECE_SIZE;
	int status = inflate(stream, Z_NO_FLUSH);
	*in = str_from(*in, in->n - stream->avail_in);
	out->n = PIECE_SIZE - stream->avail_out;
	decoder->midway = status != Z_STREAM_END;
	bool sound = status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR;
	return sound ? DECODE_MORE : DECODE_DAMAGED;
}

static Decoded step_brotli(Decoder *decoder, Str *in, Piece *out)
{
	if (decoder->brotli && !decoder->midway)
		return DECODE_ENDED;
	if (!decoder->brotli && !(decoder->brotli = BrotliDecoderCreateInstance(NULL, NULL, NULL)))
		mem_exhausted();
	const uint8_t *from = (const uint8_t *)in->p;
	uint8_t *to = out->bytes;
	size_t room = PIECE_SIZE;
	BrotliDecoderResult result = BrotliDecoderDecompressStream(decoder->brotli, &in->n, &from,
								   &room, &to, &(size_t){0});
	in->p = (const char *)from;
	out->n = PIECE_SIZE - room;
	decoder->midway = result != BROTLI_DECODER_RESULT_SUCCESS;
	return result == BROTLI_DECODER_RESULT_ERROR ? DECODE_DAMAGED : DECODE_MORE;
}

static Decoded step_zstd(Decoder *decoder, Str *in, Piece *out)
{
	if (!decoder->zstd && !(decoder->zstd = ZSTD_createDStream()))
		mem_exhausted();
	ZSTD_inBuffer from = {in->p, in->n, 0};
	ZSTD_outBuffer to = {out->bytes, PIECE_SIZE, 0};
	size_t result = ZSTD_decompressStream(decoder->zstd, &to, &from);
	*in = str_from(*in, from.pos);
	out->n = to.pos;
	decoder->midway = result != 0;
	return ZSTD_isError(result) ? DECODE_DAMAGED : DECODE_MORE;
}

Decoded decoder_feed(Decoder *decoder, Str bytes, Sink *sink, void *owner)
{
	if (!decoder)
		return sink(owner, bytes) ? DECODE_MORE : DECODE_STOPPED;
	/* Endless data that decodes to nothing would give the sink nothing to count. */
	if ((decoder->taken += bytes.n) > 2 * decoder->given + MOST_WASTE)
		return DECODE_DAMAGED;
	Piece piece;
	piece.n = 0;
	Decoded result = DECODE_MORE;
	/* After a full piece, more may be held back. */
	while (result == DECODE_MORE && (bytes.n || (piece.n == PIECE_SIZE && decoder->midway))) {
		result = decoder->coding == BROTLI      ? step_brotli(decoder, &bytes, &piece)
			 : decoder->coding == ZSTANDARD ? step_zstd(decoder, &bytes, &piece)
							: step_zlib(decoder, &bytes, &piece);
		decoder->given += piece.n;
		if (result == DECODE_MORE && piece.n)
			result = decoder_feed(decoder->inner,
					      (Str){(const char *)piece.bytes, piece.n}, sink,
					      owner);
	}
	return result == DECODE_ENDED && !decoder_is_whole(decoder->inner) ? DECODE_DAMAGED
									   : result;
}

bool decoder_is_whole(const Decoder *decoder)
{
	while (decoder && !decoder->midway)
		decoder = decoder->inner;
	return !decoder;
}
