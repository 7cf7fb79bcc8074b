/* The first byte picks a Content-Encoding. The result must not depend on how the rest arrives. */
#include "base/buf.h"
#include "http/decoder.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool keep(void *out, Str bytes)
{
	buf_add(out, bytes);
	return ((Buf *)out)->n < 1 << 18;
}

/* Returns whether the data is whole. */
static bool decode(Buf *out, const char *headers, Str bytes, size_t step)
{
	Decoder *decoder;
	decoder_open(&decoder, str_of(headers));
	Decoded result = DECODE_MORE;
	for (; bytes.n && result == DECODE_MORE; bytes = str_from(bytes, MIN(step, bytes.n)))
		result = decoder_feed(decoder, str_upto(bytes, step), keep, out);
	bool whole = result == DECODE_ENDED || (result == DECODE_MORE && decoder_is_whole(decoder));
	decoder_free(decoder);
	return whole;
}

/* What is decoded in one call must be what the stream gives. */
static void check_gunzip(Str bytes, Str streamed)
{
	Decoder *decoder;
	decoder_open(&decoder, S("Content-Encoding: gzip"));
	size_t size = decoder_gzip_size(decoder, bytes);
	char *out = mem_new(size);
	if (size && decoder_gunzip(bytes, out, size))
		assert(str_eq((Str){out, size}, streamed));
	free(out);
	decoder_free(decoder);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const char *const headers[] = {"Content-Encoding: gzip", "Content-Encoding: deflate",
					      "Content-Encoding: br", "Content-Encoding: zstd",
					      "Content-Encoding: deflate, br"};
	if (!size)
		return 0;
	Str bytes = {(const char *)data + 1, size - 1};
	Buf at_once = {0}, in_steps = {0};
	const char *header = headers[data[0] % COUNT(headers)];
	bool whole = decode(&at_once, header, bytes, size);
	if (whole && header == headers[0])
		check_gunzip(bytes, buf_str(&at_once));
	if (whole && decode(&in_steps, header, bytes, 1))
		assert(str_eq(buf_str(&at_once), buf_str(&in_steps)));
	buf_free(&at_once);
	buf_free(&in_steps);
	return 0;
}
