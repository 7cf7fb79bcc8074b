#include "export/warc.h"

#include "base/digest.h"
#include "http/headers.h"
#include "record/escape.h"
#include "record/meta.h"

#define ZLIB_CONST
#include <uuid.h>
#include <zlib.h>

enum { GZIP_LEVEL = 3, GZIP_MEMORY = 8, GZIP_STEP = 64 << 10 };

struct Warc {
	z_stream zlib;
	Buf fields; /* the record's header */
	Buf block;  /* its block, up to the payload */
	Buf scratch;
	Url target;
	char id[UUID_STR_LEN], request_id[UUID_STR_LEN]; /* the latter is empty once it is used */
	Digest block_hash, payload_hash;
	int64_t packed_size; /* of the last record */
	Buf *out;
	void (*drain)(void *context);
	void *drain_context;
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
	url_free(&warc->target);
	free(warc);
}

void warc_set_drain(Warc *warc, void (*drain)(void *context), void *context)
{
	warc->drain = drain;
	warc->drain_context = context;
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

static void add_digest(Buf *out, const char *name, Digest *hash)
{
	buf_printf(out, "%s: sha1:", name);
	digest_add_base32(out, hash);
	buf_add(out, S("\r\n"));
}

static void begin_record(Warc *warc, const char *type, const char *content_type, Millis date)
{
	uuid_t id;
	uuid_generate_random(id);
	uuid_unparse_lower(id, warc->id);
	warc->fields.n = warc->block.n = 0;
	buf_printf(&warc->fields,
		   "WARC/1.1\r\nWARC-Type: %s\r\nWARC-Record-ID: <urn:uuid:%s>\r\nWARC-Date: ",
		   type, warc->id);
	clock_format(&warc->fields, date);
	buf_printf(&warc->fields, "\r\nContent-Type: %s\r\n", content_type);
}

static bool hash_piece(void *context, Str piece)
{
	Warc *warc = context;
	digest_feed(&warc->block_hash, piece);
	digest_feed(&warc->payload_hash, piece);
	return true;
}

static bool pack_piece(void *context, Str piece)
{
	Warc *warc = context;
	gzip(&warc->zlib, piece, Z_NO_FLUSH, warc->out);
	return true;
}

static bool pack_and_drain(void *context, Str piece)
{
	Warc *warc = context;
	pack_piece(warc, piece);
	warc->drain(warc->drain_context);
	return true;
}

/* `payload` follows the block so far, and gets a digest of its own. It may be NULL. */
static bool end_record(Warc *warc, const PageBody *payload, Buf *out)
{
	Str block = buf_str(&warc->block);
	warc->block_hash = warc->payload_hash = digest_start(&nettle_sha1);
	digest_feed(&warc->block_hash, block);
	if (payload && !page_body_read(payload, hash_piece, warc))
		return false;
	if (payload)
		add_digest(&warc->fields, "WARC-Payload-Digest", &warc->payload_hash);
	add_digest(&warc->fields, "WARC-Block-Digest", &warc->block_hash);
	buf_printf(&warc->fields, "Content-Length: %lld\r\n\r\n",
		   (long long)block.n + (payload ? page_body_size(payload) : 0));
	buf_add(&warc->fields, block);
	gzip(&warc->zlib, buf_str(&warc->fields), Z_NO_FLUSH, out);
	warc->out = out;
	bool ok = !payload ||
		  page_body_read(payload,
				 payload->path && warc->drain ? pack_and_drain : pack_piece, warc);
	gzip(&warc->zlib, S("\r\n\r\n"), Z_FINISH, out);
	warc->packed_size = (int64_t)warc->zlib.total_out;
	deflateReset(&warc->zlib);
	return ok;
}

WarcEntry warc_last_entry(const Warc *warc)
{
	Str fields = str_upto(buf_str(&warc->fields), warc->fields.n - warc->block.n);
	return (WarcEntry){headers_get(fields, S("WARC-Target-URI")),
			   headers_get(fields, S("WARC-Payload-Digest")), warc->packed_size};
}

void warc_add_info(Buf *out)
{
	Warc *warc = warc_new();
	begin_record(warc, "warcinfo", "application/warc-fields", clock_now());
	buf_add(&warc->block, S("software: swim/" SWIM_VERSION "\r\n"
				"format: WARC File Format 1.1\r\n"));
	end_record(warc, NULL, out);
	warc_free(warc);
}

static Str last_url(Warc *warc, const WarcPage *page)
{
	Str final = meta_text(page->meta, "final", &warc->scratch);
	return final.n ? final : page->request.url;
}

/* Under swim-fetch -L, the response is the last URL's. A script moves a page with no request. */
static bool was_redirected(const WarcPage *page)
{
	return meta_has(page->meta, "final") && !meta_has(page->meta, "rendered");
}

static Str target_of(Warc *warc, const WarcPage *page)
{
	Str url = was_redirected(page) ? last_url(warc, page) : page->request.url;
	return meta_has(page->meta, "original") ? str_cut(&url, '#') : url;
}

static void add_url(Warc *warc, const char *name, Str prefix, Str url)
{
	buf_printf(&warc->fields, "%s: %.*s", name, FMT(prefix));
	for (size_t i = 0; i < url.n; i++) {
		unsigned char c = (unsigned char)url.p[i];
		if (c <= ' ' || c >= 0x7F)
			buf_add_hex(&warc->fields, S("%"), url.p[i]);
		else
			buf_addc(&warc->fields, url.p[i]);
	}
	buf_add(&warc->fields, S("\r\n"));
}

static void add_target(Warc *warc, const WarcPage *page)
{
	add_url(warc, "WARC-Target-URI",
		meta_has(page->meta, "has-original") ? RENDERED_PREFIX : S(""),
		target_of(warc, page));
}

/* Whether a header speaks of the bytes on the wire, before libcurl undid chunks and coding. */
static bool describes_wire(Str name, bool coded)
{
	Str names = coded ? S("Content-Length Transfer-Encoding Content-Encoding "
			      "Content-MD5 Content-Digest Repr-Digest Digest")
			  : S("Content-Length Transfer-Encoding");
	while (names.n)
		if (str_case_eq(str_cut(&names, ' '), name))
			return true;
	return false;
}

/* RFC 9110, 5.5. */
static void add_line(Buf *out, Str line)
{
	for (size_t i = 0; i < line.n; i++)
		buf_addc(out, (char)(strchr("\r\n", line.p[i]) ? ' ' : line.p[i]));
	buf_add(out, S("\r\n"));
}

/* The HTTP version and the reason phrase are not stored. RFC 9112, 4 lets the phrase be empty. */
static void add_http_head(Buf *out, const WarcPage *page)
{
	Str rest = page->headers, value;
	bool coded = !page->as_sent && headers_next(&rest, S("Content-Encoding"), &value);
	/* Chunks are always undone, so a body that came in them gets a length of ours. */
	bool own_length = page->as_sent &&
			  headers_length(page->headers) == page_body_size(&page->body) &&
			  !headers_get(page->headers, S("Transfer-Encoding")).n;
	buf_printf(out, "HTTP/1.1 %03d %s\r\n", page->status, page->status == 200 ? "OK" : "");
	for (rest = page->headers; rest.n;) {
		Str line = str_trim(str_cut(&rest, '\n'));
		size_t colon = str_find(line, ':');
		if (colon == 0 || colon == line.n)
			continue;
		if (!own_length && describes_wire(str_trim(str_upto(line, colon)), coded))
			buf_add(out, S("X-Crawler-"));
		add_line(out, line);
	}
	if (!own_length)
		buf_printf(out, "Content-Length: %lld\r\n", (long long)page_body_size(&page->body));
	buf_add(out, S("\r\n"));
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
	end_record(warc, NULL, out);
}

/* The headers that were sent are not stored, so none that holds a secret can be here. */
void warc_add_request(Warc *warc, const WarcPage *page, Buf *out)
{
	Url *url = &warc->target;
	if (!page->status || meta_has(page->meta, "has-original") ||
	    !url_parse(url, target_of(warc, page), NULL, S("")))
		return;
	const PageRequest *request = &page->request;
	bool posted = request->method.n && !was_redirected(page);
	begin_record(warc, "request", "application/http;msgtype=request", page->fetched);
	memcpy(warc->request_id, warc->id, sizeof warc->id);
	add_target(warc, page);
	Buf *block = &warc->block;
	buf_printf(block, "%s %.*s HTTP/1.1\r\nHost: %.*s%.*s\r\n", posted ? "POST" : "GET",
		   FMT(url_target(url)), FMT(url_host(url)), FMT(url_port(url)));
	if (posted) {
		buf_add(block, S("Content-Type: "));
		add_line(block, request->content_type.n ? request->content_type
							: S("application/x-www-form-urlencoded"));
		buf_printf(block, "Content-Length: %zu\r\n", request->data.n);
	}
	buf_add(block, S("\r\n"));
	end_record(warc, &(PageBody){.bytes = posted ? request->data : S("")}, out);
}

bool warc_add_page(Warc *warc, const WarcPage *page, Buf *out)
{
	if (!page->status) {
		add_failure(warc, page, out);
		return true;
	}
	begin_record(warc, "response", "application/http;msgtype=response", page->fetched);
	add_target(warc, page);
	if (warc->request_id[0])
		buf_printf(&warc->fields, "WARC-Concurrent-To: <urn:uuid:%s>\r\n",
			   warc->request_id);
	warc->request_id[0] = '\0';
	if (meta_has(page->meta, "original"))
		buf_add(&warc->fields, S("Swim-Original: 1\r\n"));
	else if (meta_has(page->meta, "rendered"))
		add_url(warc, "Swim-Rendered-URI", S(""), last_url(warc, page));
	if (page->bodiless || meta_has(page->meta, "truncated"))
		buf_add(&warc->fields, S("WARC-Truncated: unspecified\r\n"));
	add_http_head(&warc->block, page);
	return end_record(warc, page->bodiless ? NULL : &page->body, out);
}
