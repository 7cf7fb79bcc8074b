#include "cat/warc_record.h"

#include "base/error.h"
#include "export/warc_digest.h"
#include "http/headers.h"
#include "record/record.h"

enum { LONGEST_HEAD = 1 << 20 };

#define VERSION_START S("WARC/")
#define BLOCK_LIMIT (BODY_LIMIT + LONGEST_HEAD)

static bool has_bytes(Source *source, size_t count)
{
	while (source->text.n < count)
		if (!source_fill(source))
			return false;
	return true;
}

static bool ends_early(const Source *source)
{
	return !source->broken && fail("it is cut short");
}

static size_t skip_newlines(Source *source)
{
	size_t count = 0;
	while (count < source->text.n &&
	       (source->text.p[count] == '\r' || source->text.p[count] == '\n'))
		count++;
	source->text = str_from(source->text, count);
	return count;
}

/* Goes to the next "WARC/1." or "WARC/0.", or as near to the end as can be told. */
static void search(Source *source)
{
	Str *text = &source->text;
	size_t length = VERSION_START.n + 2;
	while (has_bytes(source, length)) {
		if (str_starts(*text, VERSION_START) && text->p[length - 1] == '.')
			return;
		*text = str_from(*text, 1 + str_find(str_from(*text, 1), 'W'));
	}
	text->n = 0;
}

/* Takes lines up to an empty one. */
static bool read_fields(Source *source, Buf *fields)
{
	for (size_t total = 0;;) {
		size_t end;
		while ((end = str_find(source->text, '\n')) == source->text.n && end < LONGEST_HEAD)
			if (!source_fill(source))
				return ends_early(source);
		Str line = str_cut(&source->text, '\n');
		if ((total += end + 1) > LONGEST_HEAD)
			return fail("its header is longer than %d MiB", LONGEST_HEAD >> 20);
		if (!str_trim(line).n)
			return true;
		headers_add(fields, line);
	}
}

/* A digest of another kind than the usual one is taken on trust. */
static bool check_digest(const WarcRecord *record, struct sha1_ctx *hash)
{
	Str stated = headers_get(buf_str(&record->fields), S("WARC-Block-Digest"));
	Buf actual = {0};
	warc_digest_add(&actual, hash);
	bool ok = stated.n != actual.n || !str_case_starts(stated, S("sha1:")) ||
		  str_case_eq(stated, buf_str(&actual));
	buf_free(&actual);
	return ok || fail("its content does not match its digest");
}

static bool read_block(Source *source, WarcRecord *record, struct sha1_ctx *hash)
{
	int64_t left;
	if (!str_to_int(headers_get(buf_str(&record->fields), S("Content-Length")), &left) ||
	    left < 0)
		return fail("it has no valid Content-Length");
	record->too_large = (uint64_t)left > BLOCK_LIMIT;
	size_t kept = record->too_large ? LONGEST_HEAD : (size_t)left;
	for (record->block.n = 0; left;) {
		if (!has_bytes(source, 1))
			return ends_early(source);
		Str piece = str_upto(source->text, (size_t)MIN(left, (int64_t)source->text.n));
		warc_digest_feed(hash, piece);
		buf_add(&record->block, str_upto(piece, kept - record->block.n));
		source->text = str_from(source->text, piece.n);
		left -= (int64_t)piece.n;
	}
	return true;
}

/* Two newlines end a record. Some writers give fewer, but none gives anything else. */
static bool read_end(Source *source)
{
	size_t newlines = 0;
	do {
		if (source->packed)
			source_check_member(source);
		else if (newlines < 4)
			has_bytes(source, 1);
	} while (source->text.n && (source->text.p[0] == '\r' || source->text.p[0] == '\n') &&
		 (newlines += skip_newlines(source)));
	if (source->broken && !source->text.n)
		return false;
	return newlines || !source->text.n || fail("it does not end where its Content-Length says");
}

static bool read_record(Source *source, WarcRecord *record)
{
	if (!has_bytes(source, VERSION_START.n) && source->broken)
		return false;
	if (!str_starts(source->text, VERSION_START))
		return fail("it does not start with WARC/");
	source->text = str_from(source->text, VERSION_START.n);
	struct sha1_ctx hash;
	sha1_init(&hash);
	return read_fields(source, &record->fields) && read_block(source, record, &hash) &&
	       read_end(source) && check_digest(record, &hash);
}

WarcResult warc_record_read(Source *source, WarcRecord *record, bool searching)
{
	record->fields.n = 0;
	if (searching)
		search(source);
	while (has_bytes(source, 1) && skip_newlines(source))
		continue;
	if (!source->text.n && !source->broken)
		return WARC_END;
	record->offset = source_offset(source);
	if (read_record(source, record))
		return WARC_WHOLE;
	source_recover(source, record->offset);
	return WARC_DAMAGED;
}
