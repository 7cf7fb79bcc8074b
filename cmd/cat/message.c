#include "cat/message.h"

#include "base/error.h"
#include "http/decoder.h"
#include "http/download.h"
#include "http/headers.h"
#include "record/record.h"

static int status_of(Str line)
{
	int64_t status;
	if (!str_starts(str_cut(&line, ' '), S("HTTP/")))
		return 0;
	line = str_trim(line);
	return str_to_int(str_cut(&line, ' '), &status) && status >= 100 && status <= 999
		       ? (int)status
		       : 0;
}

void message_read_head(Message *message, Str bytes)
{
	do {
		message->start_line = str_trim(str_cut(&bytes, '\n'));
		message->status = status_of(message->start_line);
		message->headers.n = 0;
		for (Str line; str_trim(line = str_cut(&bytes, '\n')).n;)
			headers_add(&message->headers, line);
	} while (message->status / 100 == 1 && bytes.n);
	message->body = bytes;
	message->too_large = false;
}

/* RFC 9112, 7.1: takes the line that starts a chunk. */
static bool take_chunk_size(Str *rest, size_t *size)
{
	bool has_end = str_find(*rest, '\n') < rest->n;
	Str line = str_cut(rest, '\n'), digits = str_trim(str_cut(&line, ';'));
	*size = 0;
	for (size_t i = 0; i < digits.n; i++) {
		if (hex_digit(digits.p[i]) < 0 || *size > SIZE_MAX / 16)
			return false;
		*size = *size * 16 + (size_t)hex_digit(digits.p[i]);
	}
	return digits.n && has_end;
}

/* Some archivers undo the chunks and keep the header, so a body that starts with none is whole. */
static bool unchunk(Message *message, bool truncated)
{
	Str rest = message->body;
	size_t size;
	if (!take_chunk_size(&rest, &size))
		return true;
	bool sound = true;
	for (message->unchunked.n = 0; sound && size;) {
		buf_add(&message->unchunked, str_upto(rest, size));
		rest = str_from(rest, MIN(size, rest.n));
		sound = rest.n && !str_trim(str_cut(&rest, '\n')).n &&
			take_chunk_size(&rest, &size);
	}
	message->body = buf_str(&message->unchunked);
	return sound || truncated || fail("its chunks are damaged or cut short");
}

static bool take_decoded(void *owner, Str bytes)
{
	Message *message = owner;
	message->too_large = message->decoded.n + bytes.n > BODY_LIMIT;
	if (!message->too_large)
		buf_add(&message->decoded, bytes);
	return !message->too_large;
}

static bool decompress(Message *message, bool truncated)
{
	enum { STEP = 64 << 10 };
	Decoder *decoder;
	bool ok = decoder_open(&decoder, buf_str(&message->headers));
	Decoded result = DECODE_MORE;
	message->decoded.n = 0;
	for (Str rest = message->body; ok && decoder && rest.n && result == DECODE_MORE;
	     rest = str_from(rest, MIN(rest.n, STEP)))
		result = decoder_feed(decoder, str_upto(rest, STEP), take_decoded, message);
	/* Likewise, a body that is not compressed from its start has been decoded already. */
	bool plain = result == DECODE_DAMAGED && !message->decoded.n &&
		     !str_starts(message->body, S("\x1F\x8B"));
	if (ok && decoder && !plain) {
		message->body = buf_str(&message->decoded);
		ok = (result != DECODE_DAMAGED &&
		      (result != DECODE_MORE || truncated || decoder_is_whole(decoder))) ||
		     fail("its compressed body is damaged or cut short");
	}
	decoder_free(decoder);
	return ok;
}

static bool is_packed_once(Message *message, Str url)
{
	Str headers = buf_str(&message->headers);
	return download_is_gzip_file(str_cut(&url, '?'),
				     headers_media_type(headers, &message->decoded), headers) &&
	       !decoder_gives_gzip(message->body);
}

bool message_decode_body(Message *message, Str url, bool truncated)
{
	Str coding = headers_get(buf_str(&message->headers), S("Transfer-Encoding"));
	Str last = str_from(coding, coding.n - MIN(coding.n, S("chunked").n));
	if (str_case_eq(last, S("chunked")) && !unchunk(message, truncated))
		return false;
	bool ok = is_packed_once(message, url) || decompress(message, truncated);
	message->too_large |= message->body.n > BODY_LIMIT;
	return ok;
}

void message_free(Message *message)
{
	buf_free(&message->headers);
	buf_free(&message->unchunked);
	buf_free(&message->decoded);
}
