/* What holds for any value in a record. The fuzzer and the unit tests both check it. */
#ifndef SWIM_RECORD_LAWS_H
#define SWIM_RECORD_LAWS_H

#include "base/utf8.h"
#include "record/escape.h"
#include "record/meta.h"
#include "record/record.h"

/* The escapes of swim-records(5), a character at a time and with no vector instructions. */
static inline void escape_plainly(Buf *out, Str value)
{
	Str named = S("\t\n\r\\");
	for (size_t length; value.n; value = str_from(value, length)) {
		uint32_t c = 0;
		size_t which = str_find(named, value.p[0]);
		length = utf8_decode(value, &c);
		length = is_control(c) || sets_direction(c) ? 1 : length;
		if (which < named.n)
			buf_printf(out, "\\%c", "tnr\\"[which]);
		else if (is_control(c) || sets_direction(c))
			buf_printf(out, "\\x%02X", (unsigned char)value.p[0]);
		else
			buf_add(out, str_upto(value, length));
	}
}

static inline bool is_plain_text(Str text)
{
	uint32_t c;
	for (size_t length; (length = utf8_decode(text, &c)) && (c == '\t' || !is_control(c));)
		text = str_from(text, length);
	return !text.n;
}

static inline const char *first_broken_record_law(Str value, Buf *line, Buf *scratch)
{
	escape(line, value);
	escape_plainly(scratch, value);
	if (!str_eq(buf_str(line), buf_str(scratch)))
		return "escape agrees with the plain version";

	line->n = scratch->n = 0;
	meta_add(scratch, "x-key", value);
	record_begin(line, RECORD_JOB);
	record_add(line, value);
	record_add(line, S("http://h/"));
	record_add(line, S(""));
	record_add(line, value);
	record_add_escaped(line, buf_str(scratch));
	Record record;
	if (!is_plain_text(buf_str(line)) || !record_parse(&record, buf_str(line)))
		return "a record is one well-formed line of UTF-8";
	if (!str_eq(record_value(&record, F_ID, scratch), value) ||
	    !str_eq(record_value(&record, F_ARGS, scratch), value))
		return "a field comes back as it was";
	if (!str_eq(meta_text(record.field[F_META], "x-key", scratch), value))
		return "a META value comes back as it was";
	return NULL;
}

/* The law that the value breaks, or NULL. */
static inline const char *broken_record_law(Str value)
{
	Buf line = {0}, scratch = {0};
	const char *law = first_broken_record_law(value, &line, &scratch);
	buf_free(&line);
	buf_free(&scratch);
	return law;
}

#endif
