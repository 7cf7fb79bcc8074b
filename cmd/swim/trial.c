#include "swim/trial.h"

#include "common/cli.h"
#include "common/diagnosis.h"
#include "common/sample.h"
#include "common/seed_list.h"
#include "common/stage.h"
#include "export/item_line.h"
#include "http/status.h"
#include "record/item.h"
#include "record/join.h"
#include "record/keys.h"
#include "record/meta.h"
#include "record/valid.h"
#include "url/scope.h"

typedef struct {
	const Options *given, *options;
	Buf records, out, scratch, name, url, data;
	Map domains;      /* of the URLs given */
	ARRAY(Str) found; /* the lines before the next page */
	int details;      /* how many detail pages have been read. Only the first item gets any. */
	Diagnosis diagnosis;
	bool failed;
} Trial;

static void add_urls(void *context, const SeedLine *seeds, size_t count)
{
	Trial *trial = context;
	const Options *given = trial->given;
	Str data = opt_str(given, opt_has(given, OPT_DATA_JSON) ? OPT_DATA_JSON : OPT_DATA);
	Url url = {.keeps_route = opt_has(trial->options, OPT_HASH_ROUTES)};
	for (size_t i = 0; i < count; i++) {
		if (!seed_parse_url(&url, seeds[i].text))
			die_usage("'%.*s': %s", FMT(seeds[i].text), failure());
		map_put(&trial->domains, url_domain(&url, &trial->scratch), trial);
		sample_add(given, trial->options, &url, data, &trial->records);
	}
	url_free(&url);
}

/* Gives each page the --handler and --args that it would have as a seed. */
static void name_handler(const Options *given, Buf *records)
{
	static const OptionId options[] = {[F_HANDLER] = OPT_HANDLER, [F_ARGS] = OPT_ARGS};
	Buf out = {0};
	for (Str rest = buf_str(records); rest.n;) {
		Str line = str_cut(&rest, '\n');
		Record record;
		record_parse(&record, line);
		bool is_link = record.kind == RECORD_LINK &&
			       !meta_is(record.field[F_META], "rel", "capture");
		if (record.kind != RECORD_PAGE && !is_link)
			continue;
		bool is_seed = !is_link && !meta_has(record.field[F_META], "captured");
		for (int field = F_KIND; is_seed && field < F_META; field++) {
			Str value = str_cut(&line, '\t');
			if (field >= F_HANDLER && opt_has(given, options[field]))
				field_add(&out, opt_str(given, options[field]));
			else
				buf_add(&out, value);
			buf_addc(&out, '\t');
		}
		buf_add(&out, line);
		buf_addc(&out, '\n');
	}
	buf_free(records);
	*records = out;
}

/* Says so if the page was not extracted, and counts what its rules matched. */
static void note_page(Trial *trial, const Record *page, Str url)
{
	Str meta = page->field[F_META];
	diagnosis_add_page(&trial->diagnosis, meta);
	if (meta_has(meta, "captured") && !meta_has(meta, "original"))
		report("captured %.*s, with status %d", FMT(url), page->status);
	if (meta_has(meta, "captured") && !status_ok(page->status))
		return;
	if (!page->status)
		report("%.*s: %.*s", FMT(url),
		       FMT(meta_text(meta, meta_has(meta, "detail") ? "detail" : "error",
				     &trial->scratch)));
	else if (!status_ok(page->status))
		report("%.*s: its status is %d, so it is not extracted", FMT(url), page->status);
	else if (meta_has(meta, "body"))
		report("%.*s: its body was left out, so it is not extracted", FMT(url));
	trial->failed |=
		!status_ok(page->status) || meta_has(meta, "body") || meta_has(meta, "unprocessed");
}

/* Leaves the pages among the records, as a crawl would find them through that many --detail. */
static void make_details(Buf *records, int level)
{
	Buf out = {0}, meta = {0};
	for (Str rest = buf_str(records); rest.n;) {
		Record page;
		if (!record_parse(&page, str_cut(&rest, '\n')) || page.kind != RECORD_PAGE ||
		    meta_has(page.field[F_META], "captured"))
			continue;
		meta.n = 0;
		buf_printf(&meta, "rel=detail-%d", level);
		meta_copy_except(&meta, page.field[F_META], BY_LINK);
		record_rewrite(&out, &page, buf_str(&meta));
	}
	buf_free(&meta);
	buf_free(records);
	*records = out;
}

static bool read_detail(void *context, Str text, ItemVisitor *visit, void *visit_context)
{
	Trial *trial = context;
	Url url = {.keeps_route = opt_has(trial->options, OPT_HASH_ROUTES)};
	Buf records = {0}, name = {0}, json = {0};
	trial->details++;
	if (url_parse(&url, text, NULL, S("")) &&
	    map_get(&trial->domains, url_domain(&url, &name))) {
		sample_add(trial->given, trial->options, &url, (Str){0}, &records);
		sample_fetch(trial->options, &records);
		make_details(&records, trial->details);
		stage_apply(stage_extractor(trial->options), &records);
	} else {
		report("the first detail page, %.*s, is on another site, so it is not read",
		       FMT(text));
	}
	for (Str rest = buf_str(&records); rest.n;) {
		Record record;
		record_parse(&record, str_cut(&rest, '\n'));
		if (record.kind == RECORD_PAGE)
			note_page(trial, &record, url_text(&url));
		else if (record.kind == RECORD_ITEM && item_json(&record, &json))
			visit(visit_context, record_value(&record, F_ITEM_NAME, &name),
			      record.field[F_ITEM_META], buf_str(&json));
	}
	url_free(&url);
	buf_free(&records);
	buf_free(&name);
	buf_free(&json);
	return true;
}

/* The URL, then what else tells it from an ordinary link. */
static void print_link(Trial *trial, const Record *link)
{
	Buf *out = &trial->out;
	Str meta = link->field[F_META];
	buf_add(out, link->field[F_URL]);
	if (link->field[F_HANDLER].n)
		buf_printf(out, "\t--to %.*s", FMT(link->field[F_HANDLER]));
	if (meta_has(meta, "data") ||
	    str_case_eq(meta_text(meta, "method", &trial->scratch), S("POST"))) {
		buf_add(out, S("\tPOST"));
		record_add(out, meta_text(meta, "data", &trial->scratch));
	}
	buf_addc(out, '\n');
}

static void print_item(Trial *trial, const Record *item, Str url, Str data)
{
	Table table = {.format = TABLE_JSONL, .out = &trial->out};
	Str name = record_value(item, F_ITEM_NAME, &trial->name), meta = item->field[F_ITEM_META];
	Buf own = {0}, joined = {0};
	if (item_json(item, &own)) {
		if (!trial->details && meta_has(meta, "continued"))
			item_join(name, meta, buf_str(&own), read_detail, trial, &joined);
		item_line_add(&table, buf_str(joined.n ? &joined : &own), url, name, data);
	}
	buf_free(&own);
	buf_free(&joined);
	table_free(&table);
}

static void print_page(Trial *trial, const Record *page)
{
	Str meta = page->field[F_META], url = meta_text(meta, "final", &trial->url);
	url = url.n ? url : page->field[F_URL];
	Str data = meta_has(meta, "data") ? meta_text(meta, "data", &trial->data) : (Str){0};
	for (size_t i = 0; i < trial->found.n; i++) {
		Record record;
		record_parse(&record, trial->found.at[i]);
		if (record.kind == RECORD_LINK)
			print_link(trial, &record);
		else
			print_item(trial, &record, url, data);
	}
	trial->found.n = 0;
	note_page(trial, page, url);
}

static void print_records(Trial *trial)
{
	Str records = buf_str(&trial->records);
	for (long number = 1; records.n; number++) {
		Record record;
		Str line = str_cut(&records, '\n');
		bool ok = record_parse(&record, line);
		bool finding = record.kind == RECORD_LINK || record.kind == RECORD_ITEM;
		if (record_filter_status(line)) {
			report("the filter failed with status %d", record_filter_status(line));
			trial->failed = true;
		} else if (!ok || (finding && !finding_check(&record))) {
			report("line %ld of the filter's output: %s", number, failure());
			trial->failed = true;
		} else if (finding) {
			PUSH(trial->found, record.line);
		} else if (record.kind == RECORD_PAGE) {
			print_page(trial, &record);
		}
	}
}

int trial_run(const Options *given, const Options *options)
{
	Trial trial = {.given = given, .options = options, .diagnosis = diagnosis_start(options)};
	trial.failed = seed_list_read(&(SeedReader){add_urls, &trial, false}, given);
	sample_fetch(options, &trial.records);
	name_handler(given, &trial.records);
	stage_apply(stage_extractor(options), &trial.records);
	print_records(&trial);
	cli_finish(&trial.out);
	diagnosis_say_matches(&trial.diagnosis);
	diagnosis_say_incomplete(&trial.diagnosis);
	diagnosis_say_notes(&trial.diagnosis, options);

	diagnosis_free(&trial.diagnosis);
	map_free(&trial.domains, NULL);
	free(trial.found.at);
	Buf *buffers[] = {&trial.records, &trial.scratch, &trial.name, &trial.url, &trial.data};
	for (size_t i = 0; i < COUNT(buffers); i++)
		buf_free(buffers[i]);
	return trial.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
