/* What the files of libstate share. Functions here are called inside a transaction. */
#ifndef SWIM_STATE_INTERNAL_H
#define SWIM_STATE_INTERNAL_H

#include "base/error.h"
#include "record/codec.h"
#include "record/record.h"
#include "state/state.h"
#include "state/store/counts.h"
#include "state/store/db.h"
#include "state/store/seen.h"
#include "url/scope.h"

typedef struct {
	int64_t id, version;
	char *token;
	bool private; /* a seed is a private address */
	Options settings;
	Scope scope;
	int64_t checked; /* the transaction in which this was last known to be current */
} Run;

/* A site that this transaction has met. */
typedef struct {
	int64_t id;
	bool rooted; /* the run is known to have its root, where that does not depend on the path */
} SiteCache;

struct State {
	Db db;
	char *run_name;
	int lock;         /* the side file, or -1 */
	int64_t pipeline; /* the one that this process holds, or 0 */
	int64_t transaction;
	Millis now; /* when it began */
	ARRAY(Run *) runs;
	Map sites; /* by run and origin */
	CountChanges counts;
	Seen seen;
	Map warned;            /* the ids of requests that two handlers were named for */
	Dictionary dictionary; /* the last that a body was read with */
	Buf key, root;
};

void state_begin(State *state, bool writing);
/* Commits, and wakes the other pipelines if anything was written. */
bool state_commit(State *state);

/* run.c. Each returns NULL if there is no such run; the State owns the others. */
Run *run_named(State *state, Str name, bool create);
Run *run_of_token(State *state, Str token);
Run *run_current(State *state);
/* Outside a transaction too: the id of the State's run, or 0. */
int64_t run_id(State *state);
void run_free(Run *run);

/* frontier.c */
typedef struct {
	Url *url; /* loses the parameters that the run strips */
	Str rel, handler, args, meta;
	int64_t parent, depth, hops, priority, tries;
	bool seed, check_only, has_priority;
} NewUrl;

/* Returns the URL's request, after adding it or bringing it up to date with this finding. */
int64_t frontier_add(State *state, Run *run, const NewUrl *found);
/* The request for a URL, or 0. */
int64_t frontier_find(State *state, Run *run, Url *url);

/* found.c. Takes the handler, arguments and META of a link record. `text` then holds the strings.
 */
typedef struct {
	Buf rel, handler, args, meta;
} LinkText;

bool new_url_from_link(NewUrl *found, const Record *link, LinkText *text);
void link_text_free(LinkText *text);

/* decision.c */
typedef struct {
	const char *skip; /* the reason, or NULL to fetch it */
	Str gate;
	bool checking;
} Decision;

Decision decide(State *state, Run *run, const NewUrl *found);
/* Widens the scope to a seed's root, and releases the URLs that waited for it. */
void decision_add_root(State *state, Run *run, const Url *seed);
/* Applies the run's rules again: to one request, to those behind a gate, or to all. */
void decision_review(State *state, Run *run, int64_t request);
void decision_open_gate(State *state, Run *run, Str gate);
void decision_review_all(State *state, Run *run, bool new_reach);
/* Gives the URLs that the fetcher refused for that reason another chance. */
void decision_review_refused(State *state, Run *run, const char *reason);

/* shelf.c */
/* Returns the id of the row that holds the body, after adding it if need be. */
int64_t bodies_store(State *state, const Run *run, const Body *body);
/* Gives a body's bytes, which are good until the codec's next use. */
bool bodies_read(State *state, Codec *codec, int64_t id, Str *bytes);
/* False if there is no such dictionary. */
bool bodies_load_dictionary(State *state, int64_t id, Dictionary *dictionary);

/* seed.c */
void seed_take_inbox(State *state);
/* Queues the sitemaps that an origin's robots.txt names. */
void seed_sitemaps(State *state, Run *run, Str origin);

/* pipeline.c */
/* Outside a transaction: frees the jobs of dead pipelines, and takes the seed table's rows. */
bool pipeline_tidy(State *state);
/* Likewise for a reader, which goes on without it if it cannot write, as on a full disk. */
bool pipeline_tidy_if_able(State *state);

/* host.c */
/* The interval between requests to a host that has reported none yet. */
Millis host_default_delay(const Run *run, Str name);
/* Stores a host record. */
bool host_store(State *state, const Record *record);
/* Appends a site's host record, if there is anything to say. */
void host_replay(State *state, const Run *run, int64_t site, Buf *out);

#endif
