#include "export/exporter.h"

#include "common/cli.h"
#include "http/download.h"
#include "record/record.h"

bool exporter_next(Exporter *exporter)
{
	do
		exporter->row = stored_next(&exporter->listing, &exporter->page);
	while (exporter->row && exporter->skips_originals &&
	       meta_has(exporter->page.meta, "original"));
	if (exporter->row)
		exporter->request = stored_request(exporter->row);
	return exporter->row;
}

void exporter_header(Exporter *exporter)
{
	if (!table_check_chosen(&exporter->table))
		die_usage("--fields: %s", failure());
	table_header(&exporter->table);
}

Rows *exporter_all_rows(const Exporter *exporter, State *state)
{
	Rows *rows = rows_open_like(state, exporter->listing.rows);
	must(rows);
	return rows;
}

bool exporter_body(Exporter *exporter, Str *body)
{
	return stored_body(&exporter->listing, exporter->listing.rows, exporter->row,
			   &exporter->page, &exporter->bodiless, body);
}

bool exporter_content(Exporter *exporter, PageBody *content)
{
	*content = (PageBody){0};
	if (!meta_has(exporter->page.meta, "file"))
		return exporter_body(exporter, &content->bytes);
	if (page_body_open(content, exporter->page.meta))
		return true;
	listing_fault(&exporter->listing, exporter->row);
	return false;
}

Str exporter_file_name(const Exporter *exporter, Buf *out)
{
	Url url = {0};
	out->n = 0;
	if (url_parse(&url, exporter->row->url, NULL, S("")))
		download_add_name(out, url_path(&url), exporter->page.type, exporter->page.headers);
	url_free(&url);
	return buf_str(out);
}

int64_t exporter_content_id(const Exporter *exporter)
{
	Str meta = exporter->page.meta, hash = {0};
	meta_next(&meta, "sha256", &hash);
	return exporter->page.body ? exporter->page.body
				   : (int64_t)(str_hash(hash) >> 2 | (uint64_t)1 << 62);
}

void exporter_report_left_out(int64_t count, const char *which)
{
	if (count)
		report("left out %lld page%s %s", (long long)count, count == 1 ? "" : "s", which);
}

void exporter_print_path(Exporter *exporter, Str path)
{
	Buf *out = &exporter->listing.out;
	field_add(out, exporter->row->url);
	record_add(out, path);
	buf_addc(out, '\n');
}

void exporter_write_fault(Exporter *exporter, const Folder *folder)
{
	listing_fault(&exporter->listing, exporter->row);
	if (!folder->full)
		return;
	listing_flush(&exporter->listing);
	die("stopped there; export again to write the rest");
}
