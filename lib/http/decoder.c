#include "http/decoder.h"

#include "base/error.h"
#include "http/headers.h"

#include <brotli/decode.h>
#include <endian.h>
#include <libdeflate.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum { MOST_CODINGS = 3, PIECE_SIZE = 32 << 10, ZLIB_OR_GZIP = 32, MOST_WASTE = 4 << 20 };

/* In zlib's data_type, under Z_BLOCK. */
enum { LAST_BLOCK_ENDED = 64 | 128 };
/* RFC 1952: a member's header and trailer, the last field of which is the size. */
enum { GZIP_FRAME = 18, GZIP_SIZE_FIELD = 4, BEST_DEFLATE_RATIO = 1032 };

typedef enum { GZIP, DEFLATE, BROTLI, ZSTANDARD } Coding;

struct Decoder {
	Coding coding;
	Decoder *inner; /* takes what this one gives */
	size_t taken, given;
	bool midway;     /* it has taken the start of a stream, and not its end */
	bool at_trailer; /* all that is left of the stream is its checksum */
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
		if (inflateInit2(stream, bare ? -MAX_WBITS : ZLIB_OR_GZIP + MAX_WBITS) != Z_OK)
			mem_exhausted();
	} else if (!decoder->midway) {
		/* RFC 1952, 2.2: another member may follow. */
		if (decoder->coding != GZIP || in->p[0] != '\x1F')
			return DECODE_ENDED;
		inflateReset(stream);
		decoder->at_trailer = false;
	}
	stream->next_in = (const Bytef *)in->p;
	stream->avail_in = (uInt)in->n;
	stream->next_out = out->bytes;
	stream->avail_out = PIECE_SIZE;
	int status = inflate(stream, Z_BLOCK);
	if (status == Z_MEM_ERROR)
		mem_exhausted();
	decoder->at_trailer |= (stream->data_type & LAST_BLOCK_ENDED) == LAST_BLOCK_ENDED;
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
	BrotliDecoderErrorCode error = BrotliDecoderGetErrorCode(decoder->brotli);
	if (error <= BROTLI_DECODER_ERROR_ALLOC_CONTEXT_MODES &&
	    error >= BROTLI_DECODER_ERROR_ALLOC_BLOCK_TYPE_TREES)
		mem_exhausted();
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
	if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
		mem_exhausted();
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
	while (decoder && (!decoder->midway || decoder->at_trailer))
		decoder = decoder->inner;
	return !decoder;
}

bool decoder_has_ended(const Decoder *decoder)
{
	return decoder && decoder->taken && !decoder->midway && decoder_is_whole(decoder->inner);
}

bool decoder_is_heavy(const Decoder *decoder)
{
	while (decoder && decoder->coding != BROTLI && decoder->coding != ZSTANDARD)
		decoder = decoder->inner;
	return decoder != NULL;
}

size_t decoder_gzip_size(const Decoder *decoder, Str bytes)
{
	if (decoder->coding != GZIP || decoder->inner || bytes.n < GZIP_FRAME)
		return 0;
	uint32_t size;
	memcpy(&size, bytes.p + bytes.n - GZIP_SIZE_FIELD, GZIP_SIZE_FIELD);
	return le32toh(size) / BEST_DEFLATE_RATIO <= bytes.n ? le32toh(size) : 0;
}

bool decoder_gunzip(Str bytes, char *out, size_t size)
{
	struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
	if (!inflater)
		mem_exhausted();
	size_t used = 0;
	bool ok = libdeflate_gzip_decompress_ex(inflater, bytes.p, bytes.n, out, size, &used,
						NULL) == LIBDEFLATE_SUCCESS;
	libdeflate_free_decompressor(inflater);
	return ok && used == bytes.n;
}

static const char *const coding_names[] = {"gzip", "deflate", "br", "zstd"};

const char *decoder_coding(const Decoder *decoder)
{
	return decoder && !decoder->inner ? coding_names[decoder->coding] : NULL;
}

static bool fill(void *owner, Str bytes)
{
	Buf *out = owner;
	if (bytes.n > out->room - out->n)
		return false;
	buf_add(out, bytes);
	return true;
}

bool decoder_unpack(const char *coding, Str bytes, char *out, size_t size)
{
	Decoder *decoder = mem_new(sizeof *decoder);
	while (decoder->coding < ZSTANDARD && strcmp(coding_names[decoder->coding], coding) != 0)
		decoder->coding++;
	Buf filled = {out, 0, size};
	bool ok = (size && decoder_gzip_size(decoder, bytes) == size &&
		   decoder_gunzip(bytes, out, size));
	for (Str rest = bytes;
	     !ok && rest.n &&
	     decoder_feed(decoder, str_upto(rest, PIECE_SIZE), fill, &filled) == DECODE_MORE;) {
		rest = str_from(rest, MIN(rest.n, PIECE_SIZE));
		ok = !rest.n && filled.n == size && decoder_has_ended(decoder);
	}
	decoder_free(decoder);
	return ok;
}

static bool take_signature(void *signature, Str bytes)
{
	Buf *out = signature;
	buf_add(out, str_upto(bytes, out->room - out->n));
	return out->n < out->room;
}

bool decoder_gives_gzip(Str start)
{
	char bytes[2];
	Buf signature = {bytes, 0, sizeof bytes};
	Decoder *decoder = mem_new(sizeof *decoder);
	decoder_feed(decoder, str_upto(start, PIECE_SIZE), take_signature, &signature);
	decoder_free(decoder);
	return str_eq(buf_str(&signature), S("\x1F\x8B"));
}
