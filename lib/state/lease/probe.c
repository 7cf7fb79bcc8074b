#include "state/lease/probe.h"

#include "state/frontier/request.h"
#include "state/lease/host_record.h"
#include "state/lease/job_record.h"

enum { PROBES_OF_ONE_PAGE = 4 };

/* The witness may be the one page that stays broken, so a long outage tries others in between. */
static int64_t page_to_probe(State *state, const Run *run, const Health *health, int64_t request)
{
	bool turn = health->probes % 2;
	if (!health->witness ||
	    (health->site != SESSION && turn && health->probes >= PROBES_OF_ONE_PAGE))
		return request;
	if (!turn || health->site > 0)
		return health->witness;
	int64_t other = db_int(
		&state->db,
		health->site != SESSION
			? "SELECT witness FROM health WHERE run = ? AND site > 0 AND witness AND witness != ? AND NOT down"
			: "SELECT id FROM request WHERE +run = ? AND status / 100 = 2 AND NOT checking AND id != ? ORDER BY id",
		Int(run->id), Int(health->witness));
	return other ? other : health->witness;
}

bool probe_send(State *state, const Run *run, Health *health, int64_t request, Buf *out)
{
	Db *db = &state->db;
	if (state->now < health->probe_at ||
	    db_int(db, "SELECT state = 'running' FROM request WHERE id = ?", Int(health->prober)))
		return false;
	int64_t page = page_to_probe(state, run, health, request);
	int64_t site = db_int(db, "SELECT site FROM request WHERE id = ?", Int(page));
	counts_write(&state->counts, db);
	if (db_int(db,
		   "SELECT 1 FROM site JOIN host ON host.id = site.host JOIN site twin ON twin.host = host.id "
		   "WHERE site.id = ? AND twin.running AND host.pipeline != ?",
		   Int(site), Int(state->pipeline)))
		return false;

	db_run(db,
	       "UPDATE host SET pipeline = ?2 WHERE id = (SELECT host FROM site JOIN request r ON r.site = site.id WHERE r.id = ?1)",
	       Int(request), Int(state->pipeline));
	db_run(db, "UPDATE site SET failures = -1 WHERE id = ?", Int(site));
	host_replay(state, run, site, out);
	job_record_add_probe(state, run, request, page, health->site == SESSION, out);
	request_lease(state, request);
	health->prober = request;
	health_store(state, run, health);
	return true;
}
