/* The state machine, under seeded random sequences of all that can happen to a crawl. */
#include "frontier/redo.h"
#include "scratch.h"

enum { PAGES = 40, LINKS = 3, HOSTS = 3, SITES = 25, STEPS = 60 };

/* A page that redirects does so to its first link. */
static struct {
	int links[LINKS];
	bool redirects;
} web[PAGES];

/* Each of these counts what should never be. */
static const char *const impossible[] = {
	"SELECT count(*) FROM request WHERE (state = 'running') != (pipeline IS NOT NULL)",
	"SELECT count(*) FROM urls WHERE state != 'done' AND reason IS NULL",
	"SELECT count(*) FROM request WHERE parent IS NULL AND depth > 0",
	"SELECT count(*) FROM request r WHERE attempts != "
	"(SELECT count(*) FROM response WHERE request = r.id)",
	"SELECT count(*) FROM tally t WHERE n != (SELECT count(*) FROM request "
	"WHERE state = t.state AND coalesce(status, -1) = t.status)",
	"SELECT abs((SELECT total(n) FROM tally) - (SELECT count(*) FROM request))",
	"SELECT count(*) FROM site WHERE (pending, running, done, failed, skipped) != "
	"(SELECT total(state = 'pending'), total(state = 'running'), total(state = 'done'), "
	"total(state = 'failed'), total(state = 'skipped') FROM request WHERE site = site.id)",
	"SELECT count(*) FROM site WHERE pending AND ready IS NULL",
	"SELECT count(*) FROM request WHERE out_of_tries AND (awaits_answer IS NULL OR state IN ('done', 'failed'))",
	/* The links of a carried page get their depths once it has been asked for again. */
	"SELECT count(*) FROM edge JOIN request a ON a.id = source JOIN request b ON b.id = target "
	"WHERE a.old_page IS NULL AND b.depth > a.depth + (edge.rel != 'redirect')",
	"SELECT count(*) - count(DISTINCT url) FROM items",
};

static void add_url(Buf *out, int page)
{
	buf_printf(out, "http://h%d.test/%d", page % HOSTS, page);
}

static void answer(Buf *out, const Record *job)
{
	Str url = job->field[F_URL], id = job->field[F_ID];
	int64_t page = 0;
	str_to_int(str_from(url, S("http://h0.test/").n), &page);
	Buf headers = {0};
	buf_add(&headers, S("Location: "));
	add_url(&headers, web[page].links[0]);
	for (int i = 0; i < LINKS && !web[page].redirects; i++) {
		buf_printf(out, "link\t%.*s\t", FMT(id));
		add_url(out, web[page].links[i]);
		buf_addc(out, '\n');
	}
	buf_printf(out, "item\t%.*s\t-\t-\ta=1\n", FMT(id));
	scratch_answer(out, job, web[page].redirects ? 302 : 200, buf_cstr(&headers));
	buf_free(&headers);
}

/* Leases some jobs. With `faults`, each may fail, be handed back, get lost or come back late. */
static bool turn(Scratch *scratch, bool faults, Buf *late)
{
	Leased leased = {0};
	Buf out = {0};
	Outlook outlook;
	db_script(&scratch->state->db,
		  "UPDATE request SET due = 1 WHERE due; UPDATE host SET due = 0;"
		  "UPDATE site SET ready = 1 WHERE ready; UPDATE health SET probe_at = 0");
	CHECK(lease_jobs(scratch->state, (LeaseStyle)check_random(3), 1 + check_random(5), &leased,
			 &outlook));
	Record job;
	for (Str rest = buf_str(&leased.jobs);
	     rest.n && record_parse(&job, str_cut(&rest, '\n'));) {
		uint32_t fate = faults ? check_random(8) : 0;
		if (job.kind != RECORD_JOB || fate == 1)
			continue;
		if (fate == 2)
			scratch_answer(&out, &job, 503, "-");
		else if (fate == 5)
			buf_printf(&out, "%.*s&reason=host-down\n", FMT(job.line));
		else if (fate == 3)
			buf_printf(&out, "%.*s&wait=9&reason=rate\n", FMT(job.line));
		else
			answer(fate == 4 ? late : &out, &job);
	}
	for (uint32_t times = 1 + check_random(2); times--;)
		scratch_mark(scratch, buf_str(&out));
	buf_free(&leased.jobs);
	buf_free(&out);
	return outlook.remains;
}

static void set_depth(Scratch *scratch, uint32_t depth)
{
	options_add(&scratch->options, OPT_DEPTH, (Str){&"0123456789"[depth], 1});
	CHECK(settings_store(scratch->state, &scratch->options));
}

static void upset(Scratch *scratch, Buf *late)
{
	int64_t request = 1 + check_random(PAGES), queued = 0;
	switch (check_random(8)) {
	case 0:
		CHECK(lease_end(scratch->state, (JobsFate)check_random(3)));
		break;
	case 1:
		set_depth(scratch, check_random(4));
		break;
	case 2:
		CHECK(redo_requests(scratch->state, &request, 1, &queued));
		break;
	case 3:
		scratch_mark(scratch, buf_str(late));
		late->n = 0;
		break;
	default:
		turn(scratch, true, late);
	}
}

static void find_depths(int *depths)
{
	for (int page = 0; page < PAGES; page++)
		depths[page] = page ? PAGES : 0;
	for (int pass = 0; pass < PAGES; pass++)
		for (int page = 0; page < PAGES; page++)
			for (int i = 0; i < (web[page].redirects ? 1 : LINKS); i++) {
				int *depth = &depths[web[page].links[i]];
				*depth = MIN(*depth, depths[page] + !web[page].redirects);
			}
}

static void check_end(Scratch *scratch, int limit)
{
	int depths[PAGES];
	find_depths(depths);
	Buf url = {0};
	for (int page = 0; page < PAGES; page++) {
		url.n = 0;
		add_url(&url, page);
		int64_t done =
			db_int(&scratch->state->db,
			       "SELECT depth + 1 FROM request WHERE url = ? AND state = 'done'",
			       Text(buf_str(&url)));
		CHECK(done == (depths[page] <= limit ? depths[page] + 1 : 0));
	}
	buf_free(&url);
}

static void crawl_one_site(void)
{
	for (int page = 0; page < PAGES; page++) {
		web[page].redirects = check_random(6) == 0;
		for (int i = 0; i < LINKS; i++)
			web[page].links[i] = (int)check_random(PAGES);
	}
	Scratch scratch;
	Buf late = {0};
	scratch_open(&scratch);
	options_add(&scratch.options, OPT_SCOPE, S("any"));
	set_depth(&scratch, 3);
	scratch_seed(&scratch, S("http://h0.test/0"));
	for (int step = 0; step < STEPS; step++) {
		upset(&scratch, &late);
		for (size_t i = 0; i < COUNT(impossible); i++)
			if (!CHECK(db_int(&scratch.state->db, impossible[i]) == 0))
				printf("# %s\n", impossible[i]);
	}

	set_depth(&scratch, 3);
	CHECK(lease_end(scratch.state, JOBS_CUT));
	/* A URL whose tries were out_of_tries fails only once its host has answered again. */
	for (int pass = 0; pass < 2; pass++) {
		for (int64_t request = 1, queued = 0; request <= PAGES; request++)
			if (db_int(&scratch.state->db,
				   "SELECT state = 'failed' FROM request WHERE id = ?",
				   Int(request)))
				CHECK(redo_requests(scratch.state, &request, 1, &queued));
		while (turn(&scratch, false, &late))
			continue;
	}
	check_end(&scratch, 3);
	buf_free(&late);
	scratch_close(&scratch);
}

static void any_history_ends_with_the_pages_within_the_depth(void)
{
	for (int site = 0; site < SITES; site++)
		crawl_one_site();
}

int main(void)
{
	RUN(any_history_ends_with_the_pages_within_the_depth);
	return check_done();
}
