#include "mark/gather.h"

#include "base/error.h"
#include "record/id.h"
#include "record/keys.h"
#include "record/likeness.h"
#include "record/meta.h"
#include "record/shared_bodies.h"
#include "record/valid.h"

enum { BLOCK = 1024, MOST_EXPECTED = 256, USUAL_LINE = 80 };

static void free_group(void *group)
{
	if (group)
		group_free(group);
	free(group);
}

void batch_free(Batch *batch)
{
	for (size_t i = 0; i < batch->groups.n; i++)
		free_group(batch->groups.at[i]);
	free(batch->groups.at);
	*batch = (Batch){0};
}

static void batch_add(Batch *batch, Group *group)
{
	PUSH(batch->groups, group);
	batch->bytes += group->found.room + group->findings.room * sizeof(Finding) +
			group->closer.n + group->body.copy.n;
}

/* Where to note that the page with this ID has come, and the byte that says so. */
static uint8_t *closed_place(Gatherer *gatherer, Str id, uint8_t *mark)
{
	JobId job_id = {0};
	job_id_read(&job_id, id);
	uint64_t request = (uint64_t)job_id.request,
		 words[] = {str_hash(job_id.token), request / BLOCK};
	Str key = {(const char *)words, sizeof words};
	uint8_t *block = map_get(&gatherer->closed, key);
	if (!block)
		map_put(&gatherer->closed, key, block = mem_new(BLOCK));
	*mark = (uint8_t)((uint64_t)job_id.attempt % 255 + 1);
	return &block[request % BLOCK];
}

static bool is_word(Str text)
{
	while (text.n && ascii_letter(text.p[0]))
		text = str_from(text, 1);
	return !text.n;
}

static void note_if_plain(Finding *finding, const Record *link)
{
	Str url = link->field[F_URL], meta = link->field[F_META], key = S("rel=");
	Str rel = str_starts(meta, key) ? str_from(meta, key.n) : meta;
	if (link->kind != RECORD_LINK || link->line.n > UINT16_MAX || link->field[F_HANDLER].n ||
	    (meta.n && rel.n == meta.n) || !is_word(rel) || str_find(url, '\\') < url.n)
		return;
	finding->url = (uint16_t)(url.p - link->line.p);
	finding->url_length = (uint16_t)url.n;
	finding->rel_length = (uint16_t)rel.n;
	finding->hash = str_hash(url);
}

/* A page is likely to have about as many links as the one before. */
static Group *new_group(const Gatherer *gatherer)
{
	Group *group = mem_new(sizeof *group);
	size_t count = MIN(gatherer->usual_count, MOST_EXPECTED) + 4;
	group->findings.at = mem_grow(NULL, &group->findings.room, count, sizeof(Finding));
	buf_room(&group->found, count * USUAL_LINE);
	return group;
}

static Group *open_group(Gatherer *gatherer, Str id)
{
	if (!gatherer->last || !str_eq(id, buf_str(&gatherer->last_id))) {
		gatherer->last = map_get(&gatherer->open, buf_set(&gatherer->last_id, id));
		if (!gatherer->last)
			map_put(&gatherer->open, id, gatherer->last = new_group(gatherer));
	}
	return gatherer->last;
}

/* An item is kept with its data as JSON, which checking it has built anyway. */
static bool add_found(Gatherer *gatherer, const Record *record, long number)
{
	Finding finding = {.number = number};
	bool item = record->kind == RECORD_ITEM;
	note_if_plain(&finding, record);
	if (item ? !item_check(record, &gatherer->json)
		 : !finding.url_length && !finding_check(record))
		return false;
	Group *group = open_group(gatherer, record->field[F_ID]);
	Str line = record->line;
	finding.start = group->found.n;
	buf_add(&group->found,
		str_upto(line, item ? (size_t)(record->field[F_ITEM_DATA].p - line.p) : line.n));
	if (item)
		buf_add(&group->found, buf_str(&gatherer->json));
	finding.length = group->found.n - finding.start;
	PUSH(group->findings, finding);
	gatherer->usual_count = group->findings.n;
	return true;
}

/* Keeps the page of a malformed link or item from counting as extracted. Returns false. */
static bool spoil(Gatherer *gatherer, Str id)
{
	map_put(&gatherer->spoiled, id, gatherer);
	return false;
}

static Group *take_open(Gatherer *gatherer, Str id)
{
	gatherer->last = NULL;
	return map_take(&gatherer->open, id);
}

static void take_body(Gatherer *gatherer, Group *group, const Record *page, Bodies bodies)
{
	Str shared, body = shared_body(page, &gatherer->body, &shared);
	group->title = likeness_of(page->field[F_TYPE], body);
	if (body_set_wire(&group->body, body, wire_of(page, body, shared, &gatherer->wire)))
		return;
	bool pack = bodies == BODIES_ZSTD || bodies == BODIES_WIRE;
	if (pack && str_starts(page->field[F_TYPE], S("text/")))
		dictionary_learn(gatherer->codec.dictionary, body);
	body_set(&group->body, &gatherer->codec, body, pack);
}

static Group *close_page(Gatherer *gatherer, Record *page, Bodies bodies)
{
	Group *group = take_open(gatherer, page->field[F_ID]);
	group = group ? group : mem_new(sizeof *group);
	group->spoiled = gatherer->spoiled.n && map_take(&gatherer->spoiled, page->field[F_ID]);
	/* The database has the body of a stored page. */
	bool stored = page->field[F_ID].n && meta_is(page->field[F_META], "stored", "1");
	if (stored)
		body_set(&group->body, &gatherer->codec, S(""), false);
	else
		take_body(gatherer, group, page, bodies);
	shared_release(page);
	page->field[F_BODY] = S("");
	/* The wire bytes are taken, and would only slow each look at the META. */
	Str meta = page->field[F_META];
	if (meta_has(meta, "wire-body")) {
		gatherer->wire.n = 0;
		meta_copy_except(&gatherer->wire, meta, BY_WIRE);
		meta = buf_str(&gatherer->wire);
	}
	record_rewrite(&group->closer, page, meta);
	group->closer.n--;
	/* A captured response has the ID of its page, which is still to come. */
	if (page->field[F_ID].n && (stored || !meta_is(page->field[F_META], "captured", "1"))) {
		uint8_t mark, *place = closed_place(gatherer, page->field[F_ID], &mark);
		*place = mark;
	}
	return group;
}

bool gather_line(Gatherer *gatherer, const LineReader *reader, Str line, Bodies bodies,
		 Batch *batch)
{
	Record record;
	bool whole = record_read(&record, reader, line);
	gatherer->saw_page |= record.kind == RECORD_PAGE;
	if (!whole && record.kind == RECORD_PAGE) {
		free_group(take_open(gatherer, record.field[F_ID]));
		shared_release(&record);
		return fail("%s; its job stays pending", failure());
	}
	bool finding = record.kind == RECORD_LINK || record.kind == RECORD_ITEM;
	if (finding && whole && reader->unended)
		return fail("%.*s record is cut short: it has no newline",
			    FMT(record.field[F_KIND]));
	if (finding)
		return (whole && add_found(gatherer, &record, reader->number)) ||
		       spoil(gatherer, record.field[F_ID]);
	if (!whole || record.kind == RECORD_BLANK)
		return whole;
	if (str_starts(line, S("link ")) || str_starts(line, S("item "))) {
		Str rest = str_trim(str_from(line, S("link").n));
		failure_set("the fields of a record are separated by tabs, not spaces");
		Str id = str_cut(&rest, ' ');
		return spoil(gatherer, str_upto(id, str_find(id, '\t')));
	}
	if (record.kind == RECORD_OTHER || record.kind == RECORD_TEXT)
		return fail("'%.*s' is not a record; a URL found is link<TAB>ID<TAB>URL",
			    FMT(str_upto(line, MIN(str_find(line, '\t'), 60))));
	if (reader->unended && record.kind == RECORD_JOB)
		return fail("job record is cut short: it has no newline");

	Group *group;
	if (record.kind == RECORD_PAGE) {
		group = close_page(gatherer, &record, bodies);
	} else {
		group = mem_new(sizeof *group);
		buf_add(&group->closer, line);
	}
	group->number = reader->number;
	batch_add(batch, group);
	return true;
}

typedef struct {
	Gatherer *gatherer;
	Batch *batch;
	bool all;
} Sweep;

static bool take_if_late(void *value, void *context)
{
	Group *group = value;
	Sweep *sweep = context;
	Str rest = group_line(group, 0);
	uint8_t mark;
	str_cut(&rest, '\t');
	const uint8_t *place = closed_place(sweep->gatherer, str_cut(&rest, '\t'), &mark);
	if (!sweep->all && *place != mark)
		return false;
	batch_add(sweep->batch, group);
	return true;
}

void gather_late(Gatherer *gatherer, Batch *batch)
{
	gatherer->last = NULL;
	map_sweep(&gatherer->open, take_if_late, &(Sweep){gatherer, batch, false});
}

static bool find_first_line(void *value, void *context)
{
	const Group *group = value;
	long *first = context;
	long number = group->findings.at[0].number;
	*first = *first ? MIN(*first, number) : number;
	return false;
}

bool gather_finish(Gatherer *gatherer, Batch *batch)
{
	/* An input without pages was not cut from a pipeline: its pages may be stored already. */
	map_sweep(&gatherer->open, take_if_late, &(Sweep){gatherer, batch, !gatherer->saw_page});
	long first = 0;
	map_sweep(&gatherer->open, find_first_line, &first);
	size_t count = gatherer->open.n;
	map_free(&gatherer->open, free_group);
	map_free(&gatherer->closed, free);
	map_free(&gatherer->spoiled, NULL);
	codec_free(&gatherer->codec);
	buf_free(&gatherer->body);
	buf_free(&gatherer->json);
	buf_free(&gatherer->wire);
	buf_free(&gatherer->last_id);
	return !count || fail("line %ld: the links or items of %zu page%s came without it; "
			      "such a job stays pending",
			      first, count, count == 1 ? "" : "s, each,");
}
