#include "cat/warc_record.h"

#include "base/digest.h"
#include "base/error.h"
#include "export/warc.h"
#include "http/headers.h"

enum { LONGEST_HEAD = 1 << 20 };

#define VERSION_START S("WARC/")

Str warc_field(const WarcRecord *record, const char *name)
{
	return headers_get(buf_str(&record->fields), str_of(name));
}

/* WARC 1.0's grammar had it in angle brackets, and wget keeps to that. */
Str warc_url(const WarcRecord *record, const char *name)
{
	Str url = warc_field(record, name);
	if (str_starts(url, S("<")) && str_ends(url, S(">")))
		url = (Str){url.p + 1, url.n - 2};
	return str_from(url, str_starts(url, RENDERED_PREFIX) ? RENDERED_PREFIX.n : 0);
}

static WarcType type_of(const WarcRecord *record)
{
	static const char *const names[] = {
		[WARC_REQUEST] = "request",   [WARC_RESPONSE] = "response",
		[WARC_RESOURCE] = "resource", [WARC_CONVERSION] = "conversion",
		[WARC_REVISIT] = "revisit",   [WARC_CONTINUATION] = "continuation"};
	Str scheme = url_scheme_of(warc_url(record, "WARC-Target-URI"));
	bool is_web = str_case_eq(scheme, S("http")) || str_case_eq(scheme, S("https"));
	Str name = warc_field(record, "WARC-Type");
	for (WarcType type = WARC_REQUEST; type < COUNT(names); type++)
		if (str_case_eq(name, str_of(names[type])) &&
		    (is_web || (type == WARC_CONTINUATION && !scheme.n)))
			return type;
	return WARC_OTHER;
}

static bool has_bytes(WarcStream *stream, size_t count)
{
	while (stream->text.n < count)
		if (!warc_stream_fill(stream))
			return false;
	return true;
}

static bool ends_early(const WarcStream *stream)
{
	return !stream->broken && fail("it is cut short");
}

static size_t skip_newlines(WarcStream *stream)
{
	size_t count = 0;
	while (count < stream->text.n &&
	       (stream->text.p[count] == '\r' || stream->text.p[count] == '\n'))
		count++;
	stream->text = str_from(stream->text, count);
	return count;
}

/* Goes to the next "WARC/1." or "WARC/0.", or as near to the end as can be told. */
static void search(WarcStream *stream)
{
	Str *text = &stream->text;
	size_t length = VERSION_START.n + 2;
	while (has_bytes(stream, length)) {
		if (str_starts(*text, VERSION_START) && text->p[length - 1] == '.')
			return;
		*text = str_from(*text, 1 + str_find(str_from(*text, 1), 'W'));
	}
	text->n = 0;
}

/* Takes lines up to an empty one. */
static bool read_fields(WarcStream *stream, Buf *fields)
{
	for (size_t total = 0;;) {
		size_t end;
		while ((end = str_find(stream->text, '\n')) == stream->text.n && end < LONGEST_HEAD)
			if (!warc_stream_fill(stream))
				return ends_early(stream);
		Str line = str_cut(&stream->text, '\n');
		if ((total += end + 1) > LONGEST_HEAD)
			return fail("its header is longer than %d MiB", LONGEST_HEAD >> 20);
		if (!str_trim(line).n)
			return true;
		headers_add(fields, line);
	}
}

/* A digest of another kind is taken on trust. So is a revisit's, which wget gets wrong. */
static bool check_digest(const WarcRecord *record, Digest *hash)
{
	Str stated = warc_field(record, "WARC-Block-Digest");
	Buf actual = {0};
	buf_add(&actual, S("sha1:"));
	digest_add_base32(&actual, hash);
	bool ok = type_of(record) == WARC_REVISIT || stated.n != actual.n ||
		  !str_case_starts(stated, S("sha1:")) || str_case_eq(stated, buf_str(&actual));
	buf_free(&actual);
	return ok || fail("its content does not match its digest");
}

static bool read_block(WarcStream *stream, WarcRecord *record, Digest *hash)
{
	int64_t left;
	if (!str_to_int(warc_field(record, "Content-Length"), &left) || left < 0)
		return fail("it has no valid Content-Length");
	record->too_large = (uint64_t)left > WARC_BLOCK_LIMIT;
	size_t kept = record->too_large ? LONGEST_HEAD : (size_t)left;
	for (record->block.n = 0; left;) {
		if (!has_bytes(stream, 1))
			return ends_early(stream);
		Str piece = str_upto(stream->text, (size_t)MIN(left, (int64_t)stream->text.n));
		digest_feed(hash, piece);
		buf_add(&record->block, str_upto(piece, kept - record->block.n));
		stream->text = str_from(stream->text, piece.n);
		left -= (int64_t)piece.n;
	}
	return true;
}

/* Two newlines end a record. Some writers give fewer, or none. */
static bool read_end(WarcStream *stream, WarcRecord *record)
{
	size_t newlines = 0;
	do {
		if (stream->packed)
			warc_stream_check_member(stream);
		else if (newlines < 4)
			has_bytes(stream, 1);
	} while (stream->text.n && (stream->text.p[0] == '\r' || stream->text.p[0] == '\n') &&
		 (newlines += skip_newlines(stream)));
	if (stream->broken && !stream->text.n)
		return false;
	record->unended = !newlines && stream->text.n;
	return !record->unended ||
	       (has_bytes(stream, VERSION_START.n) && str_starts(stream->text, VERSION_START)) ||
	       fail("it does not end where its Content-Length says");
}

static bool read_record(WarcStream *stream, WarcRecord *record)
{
	if (!has_bytes(stream, VERSION_START.n) && stream->broken)
		return false;
	if (!str_starts(stream->text, VERSION_START))
		return fail("it does not start with WARC/");
	stream->text = str_from(stream->text, VERSION_START.n);
	Digest hash = digest_start(&nettle_sha1);
	return read_fields(stream, &record->fields) && read_block(stream, record, &hash) &&
	       read_end(stream, record) && check_digest(record, &hash);
}

WarcResult warc_record_read(WarcStream *stream, WarcRecord *record, bool searching)
{
	record->fields.n = 0;
	if (searching)
		search(stream);
	while (has_bytes(stream, 1) && skip_newlines(stream))
		continue;
	if (!stream->text.n && !stream->broken)
		return WARC_END;
	record->offset = warc_stream_offset(stream);
	if (read_record(stream, record)) {
		record->type = type_of(record);
		return WARC_WHOLE;
	}
	warc_stream_recover(stream, record->offset);
	return WARC_DAMAGED;
}

void warc_record_free(WarcRecord *record)
{
	buf_free(&record->fields);
	buf_free(&record->block);
}
