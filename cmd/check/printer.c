/*
 * A runner of GitHub Actions takes a line of either stream for a command if it starts with :: or
 * has ##[ anywhere. Whatever the format, no text from the site may do that.
 */
#include "check/printer.h"

#include "base/io.h"
#include "base/utf8.h"
#include "common/cli.h"
#include "record/escape.h"

/* Appends the text, with `bracket` in place of the last character of each ##[. */
static void add_defused(Buf *out, Str text, Str bracket)
{
	for (const char *found; text.n && (found = memmem(text.p, text.n, "##[", 3));) {
		size_t before = (size_t)(found + 2 - text.p);
		buf_add(out, str_upto(text, before));
		buf_add(out, bracket);
		text = str_from(text, before + 1);
	}
	buf_add(out, text);
}

void report_quoting(const char *format, ...)
{
	Buf message = {0}, defused = {0};
	va_list args;
	va_start(args, format);
	buf_vprintf(&message, format, args);
	va_end(args);
	add_defused(&defused, buf_str(&message), S("\\x5B"));
	report("%s", buf_cstr(&defused));
	buf_free(&message);
	buf_free(&defused);
}

static void flush_line(Printer *printer)
{
	bool json = printer->format == AS_TABLE && printer->table.format == TABLE_JSONL;
	Str line = buf_str(&printer->line);
	/* The runner first trims white space, and that of Unicode too. */
	const char *colons = memmem(line.p, line.n, "::", 2);
	bool may_lead = colons && printer->format != AS_ANNOTATIONS;
	for (const char *c = line.p; may_lead && c < colons; c++)
		may_lead = *c == ' ' || *c & 0x80;
	buf_add(&printer->out, may_lead ? S("./") : S(""));
	add_defused(&printer->out, line, json ? S("\\u005B") : S("\\x5B"));
	printer->line.n = 0;
	cli_spill(&printer->out);
}

void printer_start(Printer *printer, const Options *options)
{
	Str format = opt_str(options, OPT_CHECK_FORMAT);
	*printer = (Printer){str_eq(format, S("text"))     ? AS_TEXT
			     : str_eq(format, S("github")) ? AS_ANNOTATIONS
							   : AS_TABLE,
			     .table = {str_eq(format, S("tsv")) ? TABLE_TSV : TABLE_JSONL,
				       .out = &printer->line}};
	table_add_columns(&printer->table, S("file line cause url target text"));
	table_header(&printer->table);
	flush_line(printer);
}

/* Escapes a part of a workflow command, in which the characters of `special` have a meaning. */
static void add_command_text(Buf *out, Str text, const char *special)
{
	Buf printable = {0};
	utf8_add_printable(&printable, text, false);
	for (size_t i = 0; i < printable.n; i++) {
		if (strchr(special, printable.p[i]))
			buf_add_hex(out, S("%"), printable.p[i]);
		else
			buf_addc(out, printable.p[i]);
	}
	buf_free(&printable);
}

static void add_sentence(Buf *out, const PrintedLink *link)
{
	escape(out, link->file);
	buf_printf(out, ":%u: %.*s ", link->line, FMT(link->cause));
	escape(out, link->url);
	if (link->moved) {
		buf_add(out, S(" -> "));
		escape(out, link->target);
	}
}

/* The message repeats the file and the line, since the log shows only the message. */
static void add_annotation(Buf *out, const PrintedLink *link)
{
	buf_add(out, link->moved ? S("::warning ") : S("::error "));
	if (link->from_top.n) {
		buf_add(out, S("file="));
		add_command_text(out, link->from_top, "%\r\n:,");
		buf_printf(out, ",line=%u,", link->line);
	}
	buf_printf(out, "title=%s link::", link->moved ? "Moved" : "Broken");
	Buf sentence = {0};
	add_sentence(&sentence, link);
	add_command_text(out, buf_str(&sentence), "%\r\n");
	buf_free(&sentence);
}

void printer_add(Printer *printer, const PrintedLink *link)
{
	Table *table = &printer->table;
	if (printer->format == AS_TABLE) {
		table_set(table, S("file"), link->file);
		table_set_int(table, S("line"), link->line);
		table_set(table, S("cause"), link->cause);
		table_set(table, S("url"), link->url);
		table_set(table, S("target"), link->target);
		table_set(table, S("text"), link->text);
		table_end_line(table);
	} else {
		(printer->format == AS_TEXT ? add_sentence : add_annotation)(&printer->line, link);
		buf_addc(&printer->line, '\n');
	}
	flush_line(printer);
}

void printer_flush(Printer *printer)
{
	must(io_flush(&printer->out));
}

void printer_finish(Printer *printer)
{
	table_free(&printer->table);
	buf_free(&printer->line);
	cli_finish(&printer->out);
}
