#include "mark/blame.h"

#include "http/media_type.h"
#include "http/status.h"
#include "mark/captures.h"
#include "mark/session.h"
#include "record/meta.h"

/* The wait before a retry doubles from the first of these to the second. */
#define FIRST_BACKOFF SECOND
#define LONGEST_BACKOFF (40 * SECOND)

static SiteHealth health_of(const Marker *marker)
{
	return health_load(marker->state, marker->request.run, marker->request.site);
}

/* Without a wait, a job has only run out of patience while its robots.txt was being fetched. */
static Untried why_untried(Str meta)
{
	if (meta_is(meta, "reason", "robots") && meta_time(meta, "wait", 0))
		return ROBOTS_FAILS;
	return meta_is(meta, "reason", "host-down") ? HOST_SEEMS_DOWN
	       : meta_is(meta, "reason", "rest")    ? HOST_RESTS
						    : NO_TIME;
}

Symptom blame_symptom(Marker *marker, const Record *page)
{
	if (!page->status)
		return symptom_of(0, meta_text(page->field[F_META], "error", &marker->scratch),
				  S(""));
	/* Most pages need not have their headers unescaped. */
	bool plain = !str_contains(page->field[F_HEADERS], S("challenge"));
	return symptom_of(page->status, S(""),
			  plain ? S("") : record_value(page, F_HEADERS, &marker->headers));
}

/* An event with what the request and its page or job say. */
static Event event_of(Marker *marker, EventKind kind, const Record *record)
{
	const RequestRow *request = &marker->request;
	Str meta = record->field[F_META];
	Event event = {.kind = kind,
		       .request = request->id,
		       .leased = request->leased,
		       .checking = request->checking};
	if (record->kind == RECORD_JOB) {
		event.untried = why_untried(meta);
		event.wait = meta_time(meta, "wait", 0);
	} else {
		event.symptom = blame_symptom(marker, record);
		event.gone = record->status == 404 || record->status == 410;
	}
	return event;
}

void blame_note_page(Marker *marker, const Record *page)
{
	const RequestRow *request = &marker->request;
	/* Most pages were leased along with the last, and say nothing new. */
	if (request->site == marker->noted_site && request->leased == marker->noted_lease &&
	    !request->retried)
		return;
	Event event = event_of(marker, ANSWERED, page);
	/* An archive says nothing of how its sites are now. */
	if ((event.symptom != ANSWER && event.symptom != REFUSAL) ||
	    meta_is(page->field[F_META], "archived", "1"))
		return;
	marker->noted_site = event.symptom == ANSWER ? request->site : 0;
	marker->noted_lease = request->leased;
	event.retried = request->retried;
	event.good_witness = !request->post && !request->checking &&
			     (page->status == 304 ||
			      (status_ok(page->status) && media_type_is_html(page->field[F_TYPE])));
	SiteHealth health = health_of(marker);
	health_note(&health, event);
}

static bool is_retriable(const Run *run, const Record *page, Symptom symptom)
{
	Str list = opt_str(&run->settings, OPT_RETRY_ON), meta = page->field[F_META];
	if (meta_is(meta, "gave-up", "1"))
		return false;
	if (page->status == 0)
		return symptom_of_outage(symptom) || meta_is(meta, "error", "render");
	bool says_later =
		symptom == CHALLENGE || page->status < 400 || meta_has(meta, "retry-after");
	return (says_later && !str_eq(list, S("none"))) || str_eq(list, S("all")) ||
	       status_listed(list, page->status);
}

/* Doubles with each try, plus up to a quarter so that retries do not come in step. */
static Millis backoff(int64_t tries)
{
	uint16_t chance;
	sqlite3_randomness(sizeof chance, &chance);
	Millis wait = clock_scaled(MIN(FIRST_BACKOFF << MIN(tries, 16), LONGEST_BACKOFF));
	return wait + wait * chance / UINT16_MAX / 4;
}

/* The reason that a page gives for having failed. It also becomes its site's trouble. */
static Str note_failure(Marker *marker, const Record *page, Buf *reason)
{
	if (blame_symptom(marker, page) == CHALLENGE)
		buf_set(reason, reason_word(WHY_CHALLENGE));
	else if (page->status)
		buf_printf(reason, "http-%d", page->status);
	else if (!meta_text(page->field[F_META], "error", reason).n)
		buf_set(reason, reason_word(WHY_NETWORK));
	Symptom symptom = blame_symptom(marker, page);
	if (symptom_of_outage(symptom) || symptom_of_ban(symptom))
		db_run(&marker->state->db,
		       "UPDATE site SET trouble = ?2 WHERE id = ?1 AND trouble IS NOT ?2",
		       Int(marker->request.site), Text(buf_str(reason)));
	return buf_str(reason);
}

static Outcome outcome_of_failure(Marker *marker, const Record *page)
{
	const RequestRow *request = &marker->request;
	SiteHealth health = health_of(marker);
	Event event = event_of(marker, ATTEMPT_FAILED, page);
	int64_t tries = request->max_tries ? request->max_tries
					   : opt_int(&request->run->settings, OPT_TRIES);
	event.tries_left = tries - request->tries - 1;
	event.wait = MAX(backoff(request->tries % MAX(tries - 1, 1)),
			 meta_time(page->field[F_META], "retry-after", 0));
	event.retriable = is_retriable(request->run, page, event.symptom);
	event.suspect = health_suspects(&health, request->id);
	Action action = health_note(&health, event);
	if (action.move == FAIL)
		return (Outcome){.state = FAILED, .charged = true};
	return (Outcome){.state = PENDING,
			 .due = action.due,
			 .charged = action.move != AWAIT_ANSWER,
			 .awaits_answer = action.move != RETRY,
			 .out_of_tries = action.move == FAIL_AFTER_ANSWER};
}

Outcome blame_page(Marker *marker, const Group *group, const Record *page, Buf *reason)
{
	const RequestRow *request = &marker->request;
	Str meta = page->field[F_META];
	bool challenge = blame_symptom(marker, page) == CHALLENGE,
	     incomplete = capture_shows_outage(marker, group, page);
	if (page->status >= 200 && page->status < 400 && !challenge && !incomplete)
		return (Outcome){.state = DONE, .charged = true};
	if (request->guessed && !challenge && page->status >= 400 &&
	    !status_temporary(page->status) &&
	    !(request->old_page && status_ok(request->page.status) &&
	      status_turns_away(page->status)))
		return (Outcome){.state = SKIPPED, .reason = reason_word(WHY_NO_SITEMAP)};
	if (incomplete && !challenge)
		buf_set(reason, reason_word(WHY_INCOMPLETE));
	else
		note_failure(marker, page, reason);

	Outcome outcome = {.state = FAILED, .charged = true};
	if (reason_has(buf_str(reason), BY_FETCHER))
		outcome = (Outcome){.state = SKIPPED};
	else if (!request->skipped && !meta_is(meta, "archived", "1") &&
		 !meta_is(meta, "captured", "1"))
		outcome = outcome_of_failure(marker, page);
	outcome.reason = buf_str(reason);
	return outcome;
}

void blame_hand_back(Marker *marker, const Record *job)
{
	State *state = marker->state;
	int64_t request = marker->request.id;
	SiteHealth health = health_of(marker);
	Action action = health_note(&health, event_of(marker, HANDED_BACK, job));
	Str reason = meta_text(job->field[F_META], "reason", &marker->scratch);
	if (action.move == FAIL_AS_HOST_DOWN)
		request_fail(state, request, reason_word(WHY_HOST_DOWN));
	else if (action.move == FAIL_AFTER_ANSWER)
		request_await_answer(
			state, request,
			&(Outcome){.reason = reason_word(WHY_HOST_DOWN), .out_of_tries = true});
	else if (action.move == AWAIT_ANSWER)
		request_await_answer(state, request,
				     &(Outcome){.reason = reason, .due = action.due});
	else
		request_hand_back(state, request, action.due, reason);
}

void blame_probe(Marker *marker, Group *group, const Record *record)
{
	const RequestRow *request = &marker->request;
	SiteHealth health = health_of(marker);
	if (request->open)
		request_hand_back(marker->state, request->id, 0, S(""));
	Event event = event_of(marker, PROBE_ENDED, record);
	Buf reason = {0};
	if (record->kind == RECORD_PAGE && health.host.of[THE_SITE].prober == request->id)
		note_failure(marker, record, &reason);
	buf_free(&reason);
	event.matched = health.host.of[THE_SESSION].prober == request->id &&
			record->kind == RECORD_PAGE && session_shown(marker, group, record);
	/* A site's first page stands in for a POST, and may be closed to all. */
	Subject asked = health.host.of[THE_SESSION].prober == request->id ? THE_SESSION : THE_SITE;
	if (db_int(&marker->state->db, "SELECT method IS NOT NULL FROM request WHERE id = ?",
		   Int(health.host.of[asked].witness))) {
		event.matched |= asked == THE_SESSION && event.symptom == ANSWER &&
				 !status_redirects(record->status);
		event.symptom =
			asked == THE_SITE && event.symptom == REFUSAL ? ANSWER : event.symptom;
	}
	if (health_note(&health, event).move == LOGGED_OUT)
		session_end(marker, record, health.host.of[THE_SESSION].witness);
	else if (event.matched)
		marker->confirmed = request->run;
}
