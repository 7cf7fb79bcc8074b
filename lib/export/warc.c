#include "export/warc.h"

#include "record/escape.h"
#include "record/meta.h"
#include "record/record.h"

#define ZLIB_CONST
#include <nettle/sha1.h>
#include <uuid.h>
#include <zlib.h>

enum { GZIP_LEVEL = 3, GZIP_MEMORY = 8, GZIP_STEP = 64 << 10 };

struct Warc {
	z_stream zlib;
	Buf fields; /* the record's header */
	Buf block;  /* its block, up to the payload */
	Buf scratch;
};

Warc *warc_new(void)
{
	Warc *warc = mem_new(sizeof *warc);
	if (deflateInit2(&warc->zlib, GZIP_LEVEL, Z_DEFLATED, GZIP_WINDOW, GZIP_MEMORY,
			 Z_DEFAULT_STRATEGY) != Z_OK)
		abort(); /* out of memory */
	return warc;
}

void warc_free(Warc *warc)
{
	deflateEnd(&warc->zlib);
	buf_free(&warc->fields);
	buf_free(&warc->block);
	buf_free(&warc->scratch);
	free(warc);
}

static void gzip(z_stream *zlib, Str bytes, int flush, Buf *out)
{
	zlib->next_in = (const Bytef *)bytes.p;
	zlib->avail_in = (uInt)bytes.n;
	int result;
	do {
		zlib->next_out = (Bytef *)buf_room(out, GZIP_STEP);
		zlib->avail_out = GZIP_STEP;
		result = deflate(zlib, flush);
		out->n += GZIP_STEP - zlib->avail_out;
	} while (result == Z_OK && !zlib->avail_out);
}

/* SHA-1 in Base32 (RFC 4648, 6), which is what archives index by. */
static void add_digest(Buf *out, const char *name, Str first, Str second)
{
	struct sha1_ctx hash;
	uint8_t sum[SHA1_DIGEST_SIZE + 1] = {0};
	sha1_init(&hash);
	sha1_update(&hash, first.n, (const uint8_t *)first.p);
	sha1_update(&hash, second.n, (const uint8_t *)second.p);
	sha1_digest(&hash, SHA1_DIGEST_SIZE, sum);
	buf_printf(out, "%s: sha1:", name);
	for (int bit = 0; bit < 8 * SHA1_DIGEST_SIZE; bit += 5) {
		int pair = sum[bit / 8] << 8 | sum[bit / 8 + 1];
		buf_addc(out, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"[pair >> (11 - bit % 8) & 31]);
	}
	buf_add(out, S("\r\n"));
}

static void begin_record(Warc *warc, const char *type, const char *content_type, Millis date)
{
	uuid_t id;
	char text[UUID_STR_LEN];
	uuid_generate_random(id);
	uuid_unparse_lower(id, text);
	warc->fields.n = warc->block.n = 0;
	buf_printf(&warc->fields,
		   "WARC/1.1\r\nWARC-Type: %s\r\nWARC-Record-ID: <urn:uuid:%s>\r\nWARC-Date: ",
		   type, text);
	clock_format(&warc->fields, date);
	buf_printf(&warc->fields, "\r\nContent-Type: %s\r\n", content_type);
}

static void end_record(Warc *warc, Str payload, Buf *out)
{
	Str block = buf_str(&warc->block);
	add_digest(&warc->fields, "WARC-Block-Digest", block, payload);
	buf_printf(&warc->fields, "Content-Length: %zu\r\n\r\n", block.n + payload.n);
	buf_add(&warc->fields, block);
	gzip(&warc->zlib, buf_str(&warc->fields), Z_NO_FLUSH, out);
	gzip(&warc->zlib, payload, Z_NO_FLUSH, out);
	gzip(&warc->zlib, S("\r\n\r\n"), Z_FINISH, out);
	deflateReset(&warc->zlib);
}

void warc_add_info(Warc *warc, Buf *out)
{
	begin_record(warc, "warcinfo", "application/warc-fields", clock_now());
	buf_add(&warc->block, S("software: swim/" SWIM_VERSION "\r\n"
				"format: WARC File Format 1.1\r\n"));
	end_record(warc, S(""), out);
}

/* Under swim-fetch -L, the response is that of the last URL. */
static void add_target(Warc *warc, const WarcPage *page)
{
	Str final = meta_text(page->meta, "final", &warc->scratch);
	Str url = final.n ? final : page->url;
	buf_add(&warc->fields, S("WARC-Target-URI: "));
	for (size_t i = 0; i < url.n; i++) {
		unsigned char c = (unsigned char)url.p[i];
		if (c <= ' ' || c >= 0x7F)
			buf_add_hex(&warc->fields, S("%"), url.p[i]);
		else
			buf_addc(&warc->fields, url.p[i]);
	}
	buf_add(&warc->fields, S("\r\n"));
}

/* Whether a header speaks of the bytes on the wire, before libcurl undid chunks and coding. */
static bool is_of_wire(Str name, bool coded)
{
	Str names = coded ? S("Content-Length Transfer-Encoding Content-Encoding "
			      "Content-MD5 Content-Digest Repr-Digest Digest")
			  : S("Content-Length Transfer-Encoding");
	while (names.n)
		if (str_case_eq(str_cut(&names, ' '), name))
			return true;
	return false;
}

/* The HTTP version and the reason phrase are not stored. RFC 9112, 4 lets the phrase be empty. */
static void add_http_head(Buf *out, const WarcPage *page)
{
	Str rest = page->headers, value;
	bool coded = headers_next(&rest, S("Content-Encoding"), &value);
	buf_printf(out, "HTTP/1.1 %03d %s\r\n", page->status, page->status == 200 ? "OK" : "");
	for (rest = page->headers; rest.n;) {
		Str line = str_trim(str_cut(&rest, '\n'));
		size_t colon = str_find(line, ':');
		if (colon == 0 || colon == line.n)
			continue;
		if (is_of_wire(str_trim(str_upto(line, colon)), coded))
			buf_add(out, S("X-Crawler-"));
		for (size_t i = 0; i < line.n; i++) /* RFC 9110, 5.5 */
			buf_addc(out, (char)(line.p[i] == '\r' || !line.p[i] ? ' ' : line.p[i]));
		buf_add(out, S("\r\n"));
	}
	buf_printf(out, "Content-Length: %zu\r\n\r\n", page->body.n);
}

static void add_failure(Warc *warc, const WarcPage *page, Buf *out)
{
	static const char *const keys[] = {"error", "detail"};
	begin_record(warc, "metadata", "application/warc-fields", page->fetched);
	add_target(warc, page);
	for (size_t i = 0; i < COUNT(keys); i++) {
		buf_printf(&warc->block, "%s: ", keys[i]);
		escape(&warc->block, meta_text(page->meta, keys[i], &warc->scratch));
		buf_add(&warc->block, S("\r\n"));
	}
	end_record(warc, S(""), out);
}

void warc_add_page(Warc *warc, const WarcPage *page, Buf *out)
{
	if (!page->status) {
		add_failure(warc, page, out);
		return;
	}
	begin_record(warc, "response", "application/http;msgtype=response", page->fetched);
	add_target(warc, page);
	if (page->bodiless)
		buf_add(&warc->fields, S("WARC-Truncated: unspecified\r\n"));
	else
		add_digest(&warc->fields, "WARC-Payload-Digest", S(""), page->body);
	add_http_head(&warc->block, page);
	end_record(warc, page->body, out);
}
