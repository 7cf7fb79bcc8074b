#include "next/probe.h"

#include "next/host_record.h"
#include "next/job_record.h"
#include "state/request.h"

/* For the session that is the run's first page, and for the network another site's witness. */
static int64_t another_page(const SiteHealth *health, Subject subject, int64_t witness)
{
	static const char first_page[] =
		"SELECT id FROM request WHERE +run = ? AND status / 100 = 2 "
		"AND NOT checking AND id != ? ORDER BY id";
	static const char other_witness[] =
		"SELECT witness FROM health WHERE run = ? AND subject = 'site' "
		"AND witness != ? AND NOT down";
	return db_int(&health->state->db, subject == THE_SESSION ? first_page : other_witness,
		      Int(health->run->id), Int(witness));
}

static int64_t page_of(const SiteHealth *health, const Action *action, int64_t request)
{
	int64_t witness = health_witness(&health->host, action->judge);
	int64_t other =
		action->page == ANOTHER_PAGE ? another_page(health, action->judge, witness) : 0;
	return action->page == THE_URL_ITSELF ? request : other ? other : witness;
}

bool probe_send(SiteHealth *health, const Action *action, int64_t request, Buf *out)
{
	State *state = health->state;
	Db *db = &state->db;
	if (request_is_running(state, health->host.of[action->judge].prober))
		return false;
	int64_t page = page_of(health, action, request);
	int64_t site = db_int(db, "SELECT site FROM request WHERE id = ?", Int(page));
	counts_write(&state->counts, db);
	if (db_int(db,
		   "SELECT 1 FROM site JOIN host ON host.id = site.host JOIN site twin ON twin.host = host.id "
		   "WHERE site.id = ? AND twin.running AND host.pipeline != ?",
		   Int(site), Int(state->pipeline)))
		return false;

	db_run(db, "UPDATE host SET pipeline = ?2 WHERE id = (SELECT host FROM site WHERE id = ?1)",
	       Int(health->site), Int(state->pipeline));
	db_run(db, "UPDATE site SET failures = 0, start_afresh = 1 WHERE id = ?", Int(site));
	host_record_add(state, health->run, site, out);
	job_record_add_probe(state, health->run, request, page, action->judge == THE_SESSION, out);
	request_lease(state, request);
	health_note_prober(health, action->judge, request);
	return true;
}
