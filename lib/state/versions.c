#include "state/versions.h"

#define FAILURE "iif(" NO_LASTING_ANSWER ", r.reason, iif(r.state = 'pending', v.failure, NULL))"
#define SKIPPED "iif(r.state = 'skipped', r.reason, NULL)"

/* A copy of the last version is none, so a page that does not change costs no room. */
void versions_record(State *state, const Run *run, int64_t last)
{
	db_run(&state->db,
	       "REPLACE INTO version (request, pass, response, extraction, failure, skipped, checking) "
	       "SELECT r.id, ?2, p.id, p.extraction, " FAILURE ", " SKIPPED ", r.checking "
	       "FROM request r LEFT JOIN response p ON p.id = r.response" JOIN_VERSION(
		       "?2") "LEFT JOIN response old ON old.id = v.response WHERE" IN_PASS
			     "AND coalesce(p.id, 0) <= ?3 AND "
			     "(p.status, p.type, p.hash, p.body, p.extraction, " FAILURE
			     ", p.id AND r.checking) IS NOT "
			     "(old.status, old.type, old.hash, old.body, v.extraction, v.failure, old.id AND v.checking)",
	       Int(run->id), Int(run->pass), Int(last));
}

#define RESTORE_FINDINGS(which)                                                                    \
	"UPDATE response SET extraction = good.extraction FROM (SELECT v.response, v.extraction "  \
	"FROM request r" JOIN_VERSION(                                                             \
		"?2") "WHERE " which ") good "                                                     \
		      "WHERE id = good.response AND response.extraction IS NOT good.extraction"
#define RESTORE_PAGE(which)                                                                        \
	"UPDATE request SET response = good.response, confirmed = NULL, outdated = 1 FROM "        \
	"(SELECT r.id, v.response FROM request r" JOIN_VERSION(                                    \
		"?2") "WHERE " which ") good "                                                     \
		      "WHERE request.id = good.id AND request.response IS NOT good.response"

void versions_restore(State *state, const Run *run, int64_t request)
{
	SqlValue which = Int(request ? request : run->id), pass = Int(run->previous);
	db_run(&state->db, request ? RESTORE_FINDINGS("r.id = ?1") : RESTORE_FINDINGS(IN_PASS),
	       which, pass);
	db_run(&state->db, request ? RESTORE_PAGE("r.id = ?1") : RESTORE_PAGE(IN_PASS), which,
	       pass);
}
