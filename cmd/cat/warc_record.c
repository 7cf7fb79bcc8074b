#include "cat/warc_record.h"

#include "base/error.h"
#include "export/warc_digest.h"
#include "http/headers.h"
#include "record/record.h"

enum { LONGEST_HEAD = 1 << 20 };

#define VERSION_START S("WARC/")
#define BLOCK_LIMIT (BODY_LIMIT + LONGEST_HEAD)

static bool has_bytes(Archive *archive, size_t count)
{
	while (archive->text.n < count)
		if (!archive_fill(archive))
			return false;
	return true;
}

static bool ends_early(const Archive *archive)
{
	return !archive->broken && fail("it is cut short");
}

static size_t skip_newlines(Archive *archive)
{
	size_t count = 0;
	while (count < archive->text.n &&
	       (archive->text.p[count] == '\r' || archive->text.p[count] == '\n'))
		count++;
	archive->text = str_from(archive->text, count);
	return count;
}

/* Goes to the next "WARC/1." or "WARC/0.", or as near to the end as can be told. */
static void search(Archive *archive)
{
	Str *text = &archive->text;
	size_t length = VERSION_START.n + 2;
	while (has_bytes(archive, length)) {
		if (str_starts(*text, VERSION_START) && text->p[length - 1] == '.')
			return;
		*text = str_from(*text, 1 + str_find(str_from(*text, 1), 'W'));
	}
	text->n = 0;
}

/* Takes lines up to an empty one. */
static bool read_fields(Archive *archive, Buf *fields)
{
	for (size_t total = 0;;) {
		size_t end;
		while ((end = str_find(archive->text, '\n')) == archive->text.n &&
		       end < LONGEST_HEAD)
			if (!archive_fill(archive))
				return ends_early(archive);
		Str line = str_cut(&archive->text, '\n');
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

static bool read_block(Archive *archive, WarcRecord *record, struct sha1_ctx *hash)
{
	int64_t left;
	if (!str_to_int(headers_get(buf_str(&record->fields), S("Content-Length")), &left) ||
	    left < 0)
		return fail("it has no valid Content-Length");
	record->too_large = (uint64_t)left > BLOCK_LIMIT;
	size_t kept = record->too_large ? LONGEST_HEAD : (size_t)left;
	for (record->block.n = 0; left;) {
		if (!has_bytes(archive, 1))
			return ends_early(archive);
		Str piece = str_upto(archive->text, (size_t)MIN(left, (int64_t)archive->text.n));
		warc_digest_feed(hash, piece);
		buf_add(&record->block, str_upto(piece, kept - record->block.n));
		archive->text = str_from(archive->text, piece.n);
		left -= (int64_t)piece.n;
	}
	return true;
}

/* Two newlines end a record. Some writers give fewer, but none gives anything else. */
static bool read_end(Archive *archive)
{
	size_t newlines = 0;
	do {
		if (archive->packed)
			archive_check_member(archive);
		else if (newlines < 4)
			has_bytes(archive, 1);
	} while (archive->text.n && (archive->text.p[0] == '\r' || archive->text.p[0] == '\n') &&
		 (newlines += skip_newlines(archive)));
	if (archive->broken && !archive->text.n)
		return false;
	return newlines || !archive->text.n ||
	       fail("it does not end where its Content-Length says");
}

static bool read_record(Archive *archive, WarcRecord *record)
{
	if (!has_bytes(archive, VERSION_START.n) && archive->broken)
		return false;
	if (!str_starts(archive->text, VERSION_START))
		return fail("it does not start with WARC/");
	archive->text = str_from(archive->text, VERSION_START.n);
	struct sha1_ctx hash;
	sha1_init(&hash);
	return read_fields(archive, &record->fields) && read_block(archive, record, &hash) &&
	       read_end(archive) && check_digest(record, &hash);
}

WarcResult warc_record_read(Archive *archive, WarcRecord *record, bool searching)
{
	record->fields.n = 0;
	if (searching)
		search(archive);
	while (has_bytes(archive, 1) && skip_newlines(archive))
		continue;
	if (!archive->text.n && !archive->broken)
		return WARC_END;
	record->offset = archive_offset(archive);
	if (read_record(archive, record))
		return WARC_WHOLE;
	archive_recover(archive, record->offset);
	return WARC_DAMAGED;
}
