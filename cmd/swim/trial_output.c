#include "swim/trial_output.h"

#include "common/cli.h"
#include "export/item_line.h"
#include "http/status.h"
#include "record/item.h"
#include "record/meta.h"
#include "record/valid.h"
#include "swim/diagnosis.h"

typedef struct {
	Buf out, scratch, name, url, data;
	ARRAY(Str) found; /* the lines before the next page */
	Diagnosis diagnosis;
	bool failed;
} Printer;

/* The URL, then what else tells it from an ordinary link. */
static void print_link(Printer *printer, const Record *link)
{
	Buf *out = &printer->out;
	Str meta = link->field[F_META];
	buf_add(out, link->field[F_URL]);
	if (link->field[F_HANDLER].n)
		buf_printf(out, "\t--to %.*s", FMT(link->field[F_HANDLER]));
	if (meta_has(meta, "data") ||
	    str_case_eq(meta_text(meta, "method", &printer->scratch), S("POST"))) {
		buf_add(out, S("\tPOST"));
		record_add(out, meta_text(meta, "data", &printer->scratch));
	}
	buf_addc(out, '\n');
}

static void print_found(Printer *printer, Str url, Str data)
{
	Table table = {.format = TABLE_JSONL, .out = &printer->out};
	for (size_t i = 0; i < printer->found.n; i++) {
		Record record;
		record_parse(&record, printer->found.at[i]);
		if (record.kind == RECORD_LINK)
			print_link(printer, &record);
		else if (item_json(&record, &printer->scratch))
			item_line_add(&table, buf_str(&printer->scratch), url,
				      record_value(&record, F_ITEM_NAME, &printer->name), data);
	}
	printer->found.n = 0;
	table_free(&table);
}

static void take_page(Printer *printer, const Record *page)
{
	Str meta = page->field[F_META], url = meta_text(meta, "final", &printer->url);
	url = url.n ? url : page->field[F_URL];
	print_found(printer, url,
		    meta_has(meta, "data") ? meta_text(meta, "data", &printer->data) : (Str){0});
	diagnosis_add_page(&printer->diagnosis, meta);
	if (meta_has(meta, "captured") && !meta_has(meta, "original"))
		report("captured %.*s, with status %d", FMT(url), page->status);
	if (meta_has(meta, "captured") && !status_ok(page->status))
		return;
	if (!page->status)
		report("%.*s: %.*s", FMT(url),
		       FMT(meta_text(meta, meta_has(meta, "detail") ? "detail" : "error",
				     &printer->scratch)));
	else if (!status_ok(page->status))
		report("%.*s: its status is %d, so it is not extracted", FMT(url), page->status);
	else if (meta_has(meta, "body"))
		report("%.*s: its body was left out, so it is not extracted", FMT(url));
	printer->failed |=
		!status_ok(page->status) || meta_has(meta, "body") || meta_has(meta, "unprocessed");
}

bool trial_output_print(Str records, const Options *options)
{
	Printer printer = {.diagnosis = diagnosis_start(options)};
	for (long number = 1; records.n; number++) {
		Record record;
		bool ok = record_parse(&record, str_cut(&records, '\n'));
		bool finding = record.kind == RECORD_LINK || record.kind == RECORD_ITEM;
		if (!ok || (finding && !finding_check(&record))) {
			report("line %ld of the filter's output: %s", number, failure());
			printer.failed = true;
		} else if (finding) {
			PUSH(printer.found, record.line);
		} else if (record.kind == RECORD_PAGE) {
			take_page(&printer, &record);
		}
	}
	cli_finish(&printer.out);
	diagnosis_say_matches(&printer.diagnosis);
	diagnosis_say_incomplete(&printer.diagnosis);
	diagnosis_say_notes(&printer.diagnosis, options);
	diagnosis_free(&printer.diagnosis);
	free(printer.found.at);
	buf_free(&printer.scratch);
	buf_free(&printer.name);
	buf_free(&printer.url);
	buf_free(&printer.data);
	return !printer.failed;
}
