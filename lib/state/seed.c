#include "state/seed.h"

#include "record/meta.h"
#include "state/internal.h"

enum { LONG_LIST = 10000 };

typedef struct {
	Url url;
	FoundText text;
	Buf scratch;
	bool told_of_login;
} Seeder;

static bool add_line(State *state, Run *run, Seeder *seeder, Found found, Str line)
{
	Record link;
	if (!record_parse(&link, line))
		return false;
	if (link.kind == RECORD_LINK) {
		if (!found_from_link(&found, &link, &seeder->text))
			return false;
		Str name = meta_text(link.field[F_META], "run", &seeder->scratch);
		run = name.n ? run_named(state, name, true) : run;
		line = record_value(&link, F_URL, &seeder->scratch);
	} else if (link.kind < RECORD_OTHER) {
		return fail("only URLs and link records are seeds; keep those with grep ^link");
	}
	if (!url_parse_typed(found.url, line))
		return false;
	if (found.url->login.n && !seeder->told_of_login) {
		report("%.*s: its user and password are not stored; give them to swim-fetch --login",
		       FMT(url_text(found.url)));
		seeder->told_of_login = true;
	}
	if (run)
		frontier_add(state, run, &found);
	return true;
}

static int64_t last_request(State *state)
{
	return db_int(&state->db, "SELECT max(id) FROM request");
}

bool state_seed(State *state, const Options *options, const SeedLine *seeds, size_t count,
		SeedCounts *counts)
{
	Seeder seeder = {0};
	Found found = {.url = &seeder.url,
		       .seed = true,
		       .handler = str_of(opt_text(options, OPT_HANDLER, NULL)),
		       .args = str_of(opt_text(options, OPT_ARGS, NULL)),
		       .priority = opt_int(options, OPT_PRIORITY, 0),
		       .has_priority = opt_has(options, OPT_PRIORITY)};
	/* A long list of many hosts writes all over the indexes. */
	if (count > LONG_LIST)
		db_script(&state->db, "PRAGMA cache_size = -48000");
	state_begin(state, true);
	Run *run = run_named(state, str_of(state->run_name), true);
	int64_t before = last_request(state), good = 0;
	for (const SeedLine *seed = seeds; seed < seeds + count && !state->db.failed; seed++) {
		if (add_line(state, run, &seeder, found, seed->text)) {
			good++;
			continue;
		}
		counts->refused++;
		if (seed->line)
			report("line %ld: %s", seed->line, failure());
		else
			report("argument %td: %s", seed - seeds + 1, failure());
	}
	int64_t added = last_request(state) - before;
	counts->added += added;
	counts->known += good - added;
	url_free(&seeder.url);
	found_text_free(&seeder.text);
	buf_free(&seeder.scratch);
	return state_commit(state);
}

void seed_take_inbox(State *state)
{
	Db *db = &state->db;
	Url url = {0};
	sqlite3_stmt *row = db_query(db, "SELECT id, url, coalesce(nullif(run, ''), 'default'), "
					 "handler, args, tries FROM seed WHERE error IS NULL");
	while (db_row(db, row)) {
		Found found = {.url = &url,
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
			frontier_add(state, run, &found);
	}
	db_run(db, "DELETE FROM seed WHERE error IS NULL");
	url_free(&url);
}

void seed_sitemaps(State *state, Run *run, Str origin)
{
	Url url = {0};
	Buf text = {0};
	sqlite3_stmt *row =
		db_query(&state->db, "SELECT meta FROM robots WHERE origin = ?", Text(origin));
	while (db_row(&state->db, row))
		for (Str meta = column_str(row, 0), value; meta_next(&meta, "sitemap", &value);)
			if (url_parse(&url, meta_decode(value, &text), NULL, S("")))
				frontier_add(state, run,
					     &(Found){.url = &url, .rel = S("sitemap")});
	url_free(&url);
	buf_free(&text);
}

bool state_has_site(State *state, Str origin)
{
	return db_int(&state->db,
		      "SELECT 1 FROM site CROSS JOIN request r ON r.site = site.id "
		      "WHERE site.run = ?1 AND origin = coalesce(?2, origin) AND seed LIMIT 1",
		      Int(run_id(state)), Text(origin));
}

bool state_seed_origins(State *state, Buf *out)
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
