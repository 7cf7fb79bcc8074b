#include "frontier/seed.h"

#include "frontier/frontier.h"
#include "record/meta.h"
#include "record/valid.h"
#include "state/run.h"

#include <sys/stat.h>

enum { LONG_LIST = 10000, SEEDS_PER_COMMIT = 50000 };

typedef struct {
	NewUrl given; /* by the options */
	NewUrl found; /* by the last line */
	Str run;      /* that it names, if any */
	Url url;
	LinkText text;
	Buf scratch, run_text;
	Frontier frontier;
	bool of_line;
} Seeder;

/* A good line, and the key that it is sorted by. */
typedef struct {
	uint64_t key;
	size_t index;
} Place;

typedef ARRAY(Place) SeedOrder;

static bool parse_typed(Url *url, Str text)
{
	if (url_parse_typed(url, text))
		return true;
	char *path = str_dup(text);
	struct stat file;
	if (stat(path, &file) == 0 && S_ISDIR(file.st_mode))
		failure_set(
			"it is a folder; to crawl its files, give a URL and --local URL=%s, or use swim-check",
			path);
	free(path);
	return false;
}

static bool read_line(Seeder *seeder, Str line)
{
	Record link;
	seeder->found = seeder->given;
	seeder->run = S("");
	if (!record_parse(&link, line))
		return false;
	if (link.kind == RECORD_LINK) {
		if (!finding_check(&link))
			return false;
		new_url_from_link(&seeder->found, &link, &seeder->text);
		seeder->run = meta_text(link.field[F_META], "run", &seeder->run_text);
		line = record_value(&link, F_URL, &seeder->scratch);
	} else if (link.kind < RECORD_OTHER) {
		return fail("only URLs and link records are seeds; keep those with grep ^link");
	}
	return parse_typed(&seeder->url, line);
}

bool seed_parse_url(Url *url, Str line)
{
	Record link;
	bool is_link = record_parse(&link, line) && link.kind == RECORD_LINK;
	return parse_typed(url, is_link ? link.field[F_URL] : line);
}

/* Reports the bad lines, and gives the others with a hash of their origin. */
static SeedOrder check_lines(Seeder *seeder, const SeedLine *seeds, size_t count,
			     SeedCounts *counts)
{
	SeedOrder order = {0};
	for (size_t i = 0; i < count; i++) {
		if (read_line(seeder, seeds[i].text)) {
			PUSH(order, (Place){str_hash(url_origin(&seeder->url)), i});
			if (seeder->url.login.n && !counts->with_login++)
				report("%.*s: its user and password are not stored; give them to swim-fetch --login",
				       FMT(url_text(&seeder->url)));
		} else if (seeds[i].line) {
			report("line %ld: %s", seeds[i].line, failure());
		} else {
			report("argument %zu: %s", i + 1, failure());
		}
	}
	counts->refused += (int64_t)(count - order.n);
	return order;
}

static int by_key_and_index(const void *left, const void *right)
{
	const Place *a = left, *b = right;
	if (a->key != b->key)
		return a->key < b->key ? -1 : 1;
	return (a->index > b->index) - (a->index < b->index);
}

/*
 * The indexes go by site, so in a mixed list each URL would rewrite pages of its own. This brings
 * a site's URLs together. Both the sites and each one's URLs keep their order.
 */
static void group_by_site(Place *order, size_t count)
{
	qsort(order, count, sizeof *order, by_key_and_index);
	Place first = order[0];
	for (size_t i = 0; i < count; i++) {
		first = order[i].key == first.key ? first : order[i];
		order[i].key = first.index;
	}
	qsort(order, count, sizeof *order, by_key_and_index);
}

static int64_t last_request(State *state)
{
	return db_int(&state->db, "SELECT max(id) FROM request");
}

static void add_to_line(Seeder *seeder, Run *run, SeedCounts *counts)
{
	State *state = seeder->frontier.state;
	Db *db = &state->db;
	const NewUrl *found = &seeder->found;
	SqlValue handler = Text(found->handler), args = Text(found->args),
		 priority = Int(found->priority);
	sqlite3_stmt *row = db_query(
		db,
		"SELECT in_line, seed AND parent IS NULL, (handler, args, priority) IS NOT (?2, ?3, ?4) FROM request WHERE id = ?1",
		Int(frontier_find_request(state, run, found->url, found->post)), handler, args,
		priority);
	bool known = db_row(db, row), was_seed = known && column_int(row, 1);
	InLine in_line = known ? (InLine)column_int(row, 0) : NOT_IN_LINE;
	bool differs = was_seed && column_int(row, 2);
	db_done(row);
	if (in_line == IN_NEW_LINE)
		return;
	counts->kept += in_line == IN_LAST_LINE;
	counts->redefined += differs;
	if (!was_seed && !counts->gained++)
		buf_set(&counts->first_gained, url_text(found->url));
	int64_t request = frontier_add(&seeder->frontier, run, found);
	db_run(db,
	       "UPDATE request SET in_line = ?2, handler = ?3, args = ?4, meta = ?5 WHERE id = ?1",
	       Int(request), Int(IN_NEW_LINE), handler, args, Text(found->meta));
	if (differs)
		request_set_priority(state, request, found->priority, true);
}

static void add_lines(State *state, Seeder *seeder, const SeedLine *seeds, const Place *order,
		      size_t count, SeedCounts *counts)
{
	if (!seeder->of_line)
		state_begin(state, true);
	Run *own = run_named(state, str_of(state->run_name), true);
	int64_t before = last_request(state);
	for (size_t i = 0; i < count && state_ok(state); i++) {
		read_line(seeder, seeds[order[i].index].text);
		Run *run = seeder->run.n ? run_named(state, seeder->run, true) : own;
		if (run && run == own && seeder->of_line)
			add_to_line(seeder, run, counts);
		else if (run)
			frontier_add(&seeder->frontier, run, &seeder->found);
	}
	frontier_settle(&seeder->frontier);
	int64_t added = last_request(state) - before;
	counts->added += added;
	counts->known += (int64_t)count - added;
	if (!seeder->of_line)
		state_commit(state);
}

static Post post_of(const Options *options)
{
	if (opt_has(options, OPT_DATA_JSON))
		return (Post){true, opt_str(options, OPT_DATA_JSON), S("application/json")};
	return (Post){opt_has(options, OPT_DATA), opt_str(options, OPT_DATA), S("")};
}

static void add_seeds(State *state, const Options *options, bool of_line, const SeedLine *seeds,
		      size_t count, SeedCounts *counts)
{
	Seeder seeder = {.frontier = {.state = state},
			 .of_line = of_line,
			 .url = {.keeps_route = true},
			 .given = {.url = &seeder.url,
				   .seed = true,
				   .post = post_of(options),
				   .handler = opt_str(options, OPT_HANDLER),
				   .args = opt_str(options, OPT_ARGS),
				   .priority = opt_int(options, OPT_PRIORITY),
				   .has_priority = opt_has(options, OPT_PRIORITY)}};
	SeedOrder order = check_lines(&seeder, seeds, count, counts);
	if (order.n > LONG_LIST) {
		group_by_site(order.at, order.n);
		db_script(&state->db, "PRAGMA cache_size = -32000");
	}
	for (size_t i = 0; i < order.n && state_ok(state); i += SEEDS_PER_COMMIT)
		add_lines(state, &seeder, seeds, order.at + i, MIN(order.n - i, SEEDS_PER_COMMIT),
			  counts);
	free(order.at);
	frontier_free(&seeder.frontier);
	url_free(&seeder.url);
	link_text_free(&seeder.text);
	buf_free(&seeder.scratch);
	buf_free(&seeder.run_text);
}

bool seed_add(State *state, const Options *options, const SeedLine *seeds, size_t count,
	      SeedCounts *counts)
{
	add_seeds(state, options, false, seeds, count, counts);
	return state_ok(state);
}

void seed_add_to_line(State *state, const Options *options, const SeedLine *seeds, size_t count,
		      SeedCounts *counts)
{
	add_seeds(state, options, true, seeds, count, counts);
}

void seed_take_inbox(State *state)
{
	Db *db = &state->db;
	Url url = {.keeps_route = true};
	Frontier frontier = {.state = state};
	sqlite3_stmt *row = db_query(db, "SELECT id, url, coalesce(nullif(run, ''), 'default'), "
					 "handler, args, tries FROM seed WHERE error IS NULL");
	while (db_row(db, row)) {
		NewUrl found = {.url = &url,
				.seed = true,
				.handler = column_str(row, 3),
				.args = column_str(row, 4),
				.tries = column_int(row, 5)};
		int64_t id = column_int(row, 0);
		if (!url_parse_typed(&url, column_str(row, 1))) {
			report("row %lld of the seed table: %s", (long long)id, failure());
			db_run(db, "UPDATE seed SET error = ?2 WHERE id = ?1", Int(id),
			       Text(str_of(failure())));
			continue;
		}
		Run *run = run_named(state, column_str(row, 2), true);
		if (run)
			frontier_add(&frontier, run, &found);
	}
	frontier_settle(&frontier);
	frontier_free(&frontier);
	db_run(db, "DELETE FROM seed WHERE error IS NULL");
	url_free(&url);
}

bool seed_on_origin(State *state, Str origin)
{
	return db_int(&state->db,
		      "SELECT 1 FROM site CROSS JOIN request r ON r.site = site.id "
		      "WHERE site.run = ?1 AND origin = coalesce(?2, origin) AND seed LIMIT 1",
		      Int(run_id(state)), Text(origin));
}

bool seed_list_origins(State *state, Buf *out)
{
	Db *db = &state->db;
	sqlite3_stmt *row =
		db_query(db,
			 "SELECT DISTINCT origin FROM request r JOIN site ON site.id = r.site "
			 "WHERE r.run = ? AND seed AND parent IS NULL",
			 Int(run_id(state)));
	while (db_row(db, row))
		buf_printf(out, "%.*s\n", FMT(column_str(row, 0)));
	return !db->failed;
}
