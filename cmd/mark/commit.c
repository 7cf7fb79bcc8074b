#include "mark/commit.h"

#include "mark/archives.h"
#include "mark/blame.h"
#include "mark/captures.h"
#include "mark/findings.h"
#include "mark/hosts.h"
#include "mark/outcome.h"
#include "mark/session.h"
#include "pass/pass.h"
#include "record/id.h"
#include "record/meta.h"
#include "state/bodies.h"
#include "state/lock.h"
#include "state/request.h"
#include "state/run.h"

enum { BUSY_JOBS = 64 };

Marker *marker_new(State *state, const Options *options, MarkProgress *progress)
{
	Options settings = {0};
	bool ok = state_settings(state, &settings);
	progress->bodies = bodies_named(
		opt_str(opt_has(options, OPT_BODIES) ? options : &settings, OPT_BODIES));
	options_free(&settings);
	if (ok && progress->bodies == BODIES_NONE && opt_has(options, OPT_DRAIN))
		ok = fail("--drain needs bodies to extract later, and this run has --bodies none");
	if (!ok)
		return NULL;
	Marker *marker = mem_new(sizeof *marker);
	*marker = (Marker){.state = state,
			   .frontier = {.state = state},
			   .options = options,
			   .progress = progress,
			   .last_request = db_int(&state->db, "SELECT max(id) FROM request"),
			   .last_response = db_int(&state->db, "SELECT max(id) FROM response")};
	return marker;
}

Dictionary *marker_dictionary(Marker *marker)
{
	State *state = marker->state;
	int64_t id =
		db_int(&state->db, "SELECT dictionary FROM run WHERE id = ?", Int(run_id(state)));
	bodies_load_dictionary(state, id, &marker->dictionary);
	return &marker->dictionary;
}

void marker_free(Marker *marker)
{
	Buf *buffers[] = {&marker->request.handler,
			  &marker->request.args,
			  &marker->dictionary.text,
			  &marker->charset,
			  &marker->meta,
			  &marker->headers,
			  &marker->json,
			  &marker->scratch};
	for (size_t i = 0; i < COUNT(buffers); i++)
		buf_free(buffers[i]);
	url_free(&marker->request.url);
	url_free(&marker->base);
	url_free(&marker->url);
	codec_free(&marker->codec);
	link_text_free(&marker->text);
	edges_free(&marker->edges);
	frontier_free(&marker->frontier);
	seen_free(&marker->seen);
	free(marker);
}

static bool load_request(Marker *marker, Run *run, int64_t id)
{
	State *state = marker->state;
	RequestRow *request = &marker->request;
	sqlite3_stmt *row = db_query(
		&state->db,
		"SELECT site, depth, parent, hops, priority, tries, max_tries, attempts, updated, old_page, requisite, dating, "
		"p.id, attempt, body, extraction, hash, p.status, settled, seed, checking, follow, "
		"state IN ('pending', 'running'), state = 'skipped', only_requisite, "
		"rel IS 'sitemap-guess', " NOT_FOUND
		", method IS NOT NULL, unexpected, unprocessed IS 'new-handler', tries AND (r.status IN (0, 408) OR r.status / 100 = 5), url, handler, args, pipeline "
		"FROM request r LEFT JOIN response p ON p.id = r.response WHERE r.id = ? AND run = ?",
		Int(id), Int(run->id));
	if (!db_row(&state->db, row))
		return false;
	int64_t *numbers[] = {&request->site,      &request->depth,
			      &request->parent,    &request->hops,
			      &request->priority,  &request->tries,
			      &request->max_tries, &request->attempts,
			      &request->leased,    &request->old_page,
			      &request->requisite, &request->dating,
			      &request->page.id,   &request->page.attempt,
			      &request->page.body, &request->page.extraction,
			      &request->page.hash};
	bool *flags[] = {&request->page.settled,   &request->seed,       &request->checking,
			 &request->follow,         &request->open,       &request->skipped,
			 &request->only_requisite, &request->guessed,    &request->unreached,
			 &request->post,           &request->unexpected, &request->new_handler,
			 &request->retried};
	int column = 0;
	for (size_t i = 0; i < COUNT(numbers); i++)
		*numbers[i] = column_int(row, column++);
	request->page.status = (int)column_int(row, column++);
	for (size_t i = 0; i < COUNT(flags); i++)
		*flags[i] = column_int(row, column++);
	request->url.keeps_route = true;
	marker->url.keeps_route = opt_has(&run->settings, OPT_HASH_ROUTES);
	bool valid = url_parse(&request->url, column_str(row, column++), NULL, S(""));
	buf_set(&request->handler, column_str(row, column++));
	buf_set(&request->args, column_str(row, column++));
	int64_t pipeline = column_int(row, column);
	if (pipeline && pipeline != marker->pipeline)
		lock_hold_tail(state->lock, marker->pipeline = pipeline);
	if (marker->settings_read != state->settings_read)
		seen_free(&marker->seen);
	marker->settings_read = state->settings_read;
	request->run = run;
	request->id = id;
	db_done(row);
	return valid;
}

/* Loads the request that an ID names, and gives the attempt. */
static bool load_by_id(Marker *marker, Str id, int64_t *attempt)
{
	State *state = marker->state;
	JobId job_id;
	if (!id.n)
		return fail("record has no ID; to add a URL, use swim-seed");
	Run *run = job_id_read(&job_id, id) ? run_of_token(state, job_id.token) : NULL;
	if (!run || !load_request(marker, run, job_id.request) ||
	    job_id.attempt > marker->request.attempts + 1)
		return !state->db.failed &&
		       fail("ID '%.*s' is not from %s: it is another database's, or a dropped run's",
			    FMT(str_upto(id, 60)), state->db.path);
	*attempt = job_id.attempt;
	return true;
}

/*
 * The page of a bare URL becomes a seed's, unless the run has been there. A page from an archive
 * is also taken as a new version, and leaves a URL that is known as it was found.
 */
static bool adopt(Marker *marker, const Record *page, int64_t *attempt)
{
	State *state = marker->state;
	const RequestRow *request = &marker->request;
	Str meta = page->field[F_META];
	marker->url.keeps_route = true;
	if (!url_parse(&marker->url, record_value(page, F_URL, &marker->scratch), NULL, S("")))
		return fail("page's URL: %s", failure());
	Run *run = run_named(state, str_of(state->run_name), true);
	NewUrl found = {.url = &marker->url, .seed = true};
	post_from_meta(&found.post, meta, &marker->text.post);
	bool archived = meta_is(meta, "archived", "1");
	found.rel = archived ? S(REL_ARCHIVE) : S("");
	marker->imported |= archived;
	if (run && found.url->route_length && meta_has(meta, "rendered") &&
	    !opt_has(&run->settings, OPT_HASH_ROUTES))
		return fail("%.*s would be taken for the page without its route; "
			    "first run swim-seed --hash-routes </dev/null",
			    FMT(url_text(found.url)));
	int64_t known =
		run && archived ? frontier_find_request(state, run, found.url, found.post) : 0;
	if (known && load_request(marker, run, known) && request->unreached)
		known = 0;
	/* Its links count, as they would if its record had come before any link to it. */
	if (known && !request->page.id && (request->checking || request->only_requisite))
		db_run(&state->db,
		       "UPDATE request SET checking = 0, only_requisite = NULL, follow = 1 WHERE id = ?",
		       Int(known));
	if (!run || !load_request(marker, run,
				  known ? known : frontier_add(&marker->frontier, run, &found)))
		return false;
	bool newer = archived && archives_prefer(marker, page);
	*attempt = (archived ? newer : request->open) ? request->attempts + 1 : 0;
	return true;
}

static bool mark_page(Marker *marker, Group *group, const Record *page)
{
	Str id = page->field[F_ID];
	int64_t attempt;
	if (!(id.n ? load_by_id(marker, id, &attempt) : adopt(marker, page, &attempt)))
		return false;
	bool stored = meta_is(page->field[F_META], "stored", "1");
	if (id.n && !stored && meta_is(page->field[F_META], "captured", "1")) {
		int64_t capture = marker->request.unreached ? 0 : capture_add(marker, page);
		if (capture && load_request(marker, marker->request.run, capture))
			outcome_store(marker, group, page);
		return true;
	}
	marker->progress->returned++;
	if (marker->request.unreached) /* its depth is not known yet, so neither are its links' */
		return true;
	if (id.n && !attempt) {
		blame_probe(marker, group, page);
	} else if (attempt > marker->request.attempts && !(stored && id.n)) {
		blame_note_page(marker, page);
		if (!session_holds(marker, group, page))
			outcome_store(marker, group, page);
	} else if (stored && attempt == marker->request.page.attempt) {
		outcome_store_again(marker, group, page);
	}
	return true;
}

static bool take_back(Marker *marker, Group *group, const Record *job)
{
	int64_t attempt;
	if (!load_by_id(marker, job->field[F_ID], &attempt))
		return false;
	marker->progress->returned++;
	if (!attempt)
		blame_probe(marker, group, job);
	else if (attempt > marker->request.attempts && marker->request.open)
		blame_hand_back(marker, job);
	return true;
}

static void store_confirmed(Marker *marker, Run *run)
{
	Group group;
	Record page;
	for (int64_t id = 0; (id = session_release(marker, run, id, &group)); group_free(&group))
		if (record_parse(&page, buf_str(&group.closer)) && load_request(marker, run, id) &&
		    session_accepts(marker, &group, &page))
			outcome_store(marker, &group, &page);
}

static void mark_late(Marker *marker, const Group *group)
{
	Record first;
	int64_t attempt;
	record_parse(&first, group_line(group, 0));
	if (load_by_id(marker, first.field[F_ID], &attempt)) {
		if (attempt > marker->request.attempts) {
			failure_set(
				"links or items came without their page; its job stays pending");
		} else {
			if (attempt == marker->request.page.attempt &&
			    !opt_has(marker->options, OPT_DRAIN))
				findings_store(marker, group, NULL);
			if (marker->told_of_order)
				return;
			marker->told_of_order = true;
			failure_set(
				"%.*s record came after its page. It is stored, but a kill could have "
				"lost it: print links and items first, then the page",
				FMT(first.field[F_KIND]));
		}
	}
	marker_fault(marker, group->findings.at[0].number);
}

static void mark_group(Marker *marker, Group *group)
{
	Record closer;
	record_parse(&closer, buf_str(&group->closer));
	if (closer.kind == RECORD_BLANK)
		mark_late(marker, group);
	else if (!(closer.kind == RECORD_PAGE  ? mark_page(marker, group, &closer)
		   : closer.kind == RECORD_JOB ? take_back(marker, group, &closer)
					       : host_store(marker->state, &closer)))
		marker_fault(marker, group->number);
}

bool marker_commit(Marker *marker, Batch *batch)
{
	State *state = marker->state;
	state_begin(state, true);
	for (size_t i = 0;
	     i < batch->groups.n && state_ok(state) && !marker->progress->logged_out.n; i++) {
		mark_group(marker, batch->groups.at[i]);
		if (marker->confirmed)
			store_confirmed(marker, marker->confirmed);
		marker->confirmed = NULL;
		frontier_settle(&marker->frontier);
	}
	counts_write(&state->counts, &state->db);
	marker->progress->busy =
		db_int(&state->db, "SELECT total(n) FROM tally WHERE state = 'running'") >=
		BUSY_JOBS;
	/* Judging a pass that has ended takes memory too. */
	if (!db_int(&state->db, "SELECT total(n) FROM tally WHERE state IN ('pending', 'running')"))
		seen_free(&marker->seen);
	for (size_t i = 0; i < state->runs.n; i++)
		if (state->runs.at[i]->checked == state->transaction)
			marker->progress->pass_failed |=
				!pass_advance(&marker->frontier, state->runs.at[i]);
	return state_commit(state);
}
