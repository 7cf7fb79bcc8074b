-- The tables of a new file. Times are milliseconds since 1970.
-- An older file gets the same through format_N.sql, and a test compares the two.

CREATE TABLE run (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	name TEXT NOT NULL UNIQUE,
	token TEXT NOT NULL UNIQUE DEFAULT (lower(hex(randomblob(5)))), -- begins each of its IDs
	version INTEGER NOT NULL DEFAULT 1, -- of its settings
	private INTEGER NOT NULL DEFAULT 0, -- a seed is a private address
	dictionary INTEGER,
	attempts INTEGER NOT NULL DEFAULT 0,
	bytes INTEGER NOT NULL DEFAULT 0,
	clock INTEGER,                      -- about when the file was last written
	pass INTEGER NOT NULL DEFAULT 1,    -- the number of its present one
	seeds_dropped INTEGER NOT NULL DEFAULT 0, -- ever, from its line
	headers_hash INTEGER,               -- 16 bits that tell whether the values of -H have changed
	headers_changed INTEGER,            -- when they last did
	-- Since the last swim-seed:
	seeded INTEGER,                     -- when that was
	bytes_before INTEGER,
	refused_seeds INTEGER,
	was_finished INTEGER,               -- 1 if that left nothing to do
	externals_retried INTEGER           -- 1 once other sites that were down have had another try
);

CREATE TABLE pass (
	run INTEGER,
	number INTEGER,
	began INTEGER,
	ended INTEGER,
	judged INTEGER NOT NULL DEFAULT 0, -- 1 if --again began it
	previous INTEGER,                  -- the last good pass, which it is compared with
	refetch INTEGER,                   -- 1 if it sends no conditions
	recent INTEGER,                    -- it requests no page that was fetched after this time
	recent_external INTEGER,
	accepts INTEGER,                   -- 1 under --max-loss 100
	-- As it ended:
	loss TEXT,                         -- why it failed, if it did
	note TEXT,
	job TEXT,                          -- the run's settings, as JSON: [[NAME, VALUE], ...]
	seeds_dropped INTEGER,
	-- Once the next has begun:
	pages INTEGER,
	items INTEGER,
	stale INTEGER,
	broken INTEGER,
	kept TEXT NOT NULL DEFAULT 'all',  -- what swim-drop has left of it: 'all', 'items' or 'none'
	PRIMARY KEY (run, number)
) WITHOUT ROWID;

CREATE TABLE setting (
	id INTEGER PRIMARY KEY,
	run INTEGER NOT NULL,
	name TEXT NOT NULL,
	value TEXT,
	in_line INTEGER -- 1 if the next command with --again and URLs replaces it
);

-- The roots of a run's seeds, which bound its scope.
CREATE TABLE root (run INTEGER, root TEXT, PRIMARY KEY (run, root)) WITHOUT ROWID;

-- Where other programs add seeds. A row leaves when it is queued, or gets an error.
CREATE TABLE seed (
	id INTEGER PRIMARY KEY,
	url TEXT NOT NULL,
	run TEXT DEFAULT 'default',
	handler TEXT,
	args TEXT,
	tries INTEGER CHECK (tries IS NULL OR typeof(tries) = 'integer' AND tries > 0),
	error TEXT
);
CREATE INDEX seed_waiting ON seed (id) WHERE error IS NULL;

-- A swim-next that holds leases. It lives while it holds its lock, or else until `expires`.
CREATE TABLE pipeline (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	expires INTEGER,
	orphaned INTEGER -- when its swim-next was first seen dead
);

-- Pace goes by host name, and robots.txt by origin. All runs share both.
CREATE TABLE host (
	id INTEGER PRIMARY KEY,
	name TEXT NOT NULL UNIQUE,
	due INTEGER NOT NULL DEFAULT 0,
	delay INTEGER,
	slow INTEGER NOT NULL DEFAULT 0,
	pipeline INTEGER -- holds the host for as long as any of its requests is running
);
CREATE TABLE robots (origin TEXT PRIMARY KEY, meta TEXT, text BLOB, expires INTEGER);

-- One run's queue for one origin.
CREATE TABLE site (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	run INTEGER NOT NULL,
	host INTEGER NOT NULL,
	origin TEXT NOT NULL,
	ready INTEGER,                           -- no job is due before this; NULL if none is pending
	priority INTEGER NOT NULL DEFAULT 0,     -- no pending job has a higher one
	refill INTEGER NOT NULL DEFAULT 0,       -- lease more once no more than this many are running
	failures INTEGER NOT NULL DEFAULT 0,     -- in a row, of the fetcher's tries to reach it
	failed_at INTEGER NOT NULL DEFAULT 0,
	start_afresh INTEGER NOT NULL DEFAULT 0, -- the fetcher is yet to be told to forget those
	trouble TEXT,                            -- its last failure: a reason, or robots-STATUS
	loss TEXT,                               -- why this pass has made all of it stale
	robots_asked INTEGER,                    -- the last pass that sent a probe for its robots.txt
	pending INTEGER NOT NULL DEFAULT 0,
	running INTEGER NOT NULL DEFAULT 0,
	done INTEGER NOT NULL DEFAULT 0,
	failed INTEGER NOT NULL DEFAULT 0,
	skipped INTEGER NOT NULL DEFAULT 0,
	UNIQUE (host, origin, run)
);
CREATE INDEX site_ready ON site (run, priority DESC, ready) WHERE ready IS NOT NULL;
CREATE INDEX site_running ON site (run) WHERE running;

-- Whether a site answers, and the run's network, resolver and login session, whose `site` is 0.
-- lib/health/fault.h explains the columns.
CREATE TABLE health (
	run INTEGER,
	site INTEGER,
	subject TEXT,
	witness INTEGER,
	answered INTEGER NOT NULL,
	down INTEGER NOT NULL,
	confirmed INTEGER NOT NULL,
	probes INTEGER NOT NULL,
	probe_at INTEGER NOT NULL,
	prober INTEGER NOT NULL,
	recovered INTEGER NOT NULL,
	cause INTEGER,
	retries_cured INTEGER,
	cured_at INTEGER,
	PRIMARY KEY (run, site, subject)
) WITHOUT ROWID;
CREATE INDEX health_down ON health (run) WHERE down;

-- One URL in one run.
CREATE TABLE request (
	id INTEGER PRIMARY KEY,
	run INTEGER NOT NULL,
	site INTEGER NOT NULL,
	key TEXT NOT NULL, -- the normal form of its path and query; then a newline and a POST's data
	url TEXT NOT NULL,
	state TEXT NOT NULL,
	reason TEXT,
	status INTEGER,
	in_pass INTEGER,   -- 1 unless it has long been unlinked

	-- How it was found, and what the run's rules make of that.
	depth INTEGER NOT NULL,
	parent INTEGER,
	seed INTEGER NOT NULL,     -- it is a seed, or one redirects to it
	hops INTEGER NOT NULL,     -- redirects in a row that led here
	follow INTEGER NOT NULL,   -- 0 if every link to it asked only for a check
	checking INTEGER NOT NULL, -- it is only checked, for that reason or being off the site
	requisite INTEGER,         -- 1 if a page needs it in order to be shown, 2 if that does...
	only_requisite INTEGER,    -- 1 if it is fetched for that reason alone
	logout INTEGER,            -- 1 if a link to it says that it logs out
	action INTEGER,            -- 1 if every link to it says that it changes something
	in_line INTEGER,           -- an InLine, of lib/frontier/seed.h
	gate TEXT,                 -- what a skipped URL waits for: its root, or the name of a budget
	rel TEXT,
	handler TEXT,
	args TEXT,
	meta TEXT,
	priority INTEGER NOT NULL,
	max_tries INTEGER,
	method TEXT,               -- 'POST', or NULL for GET
	data TEXT,
	content_type TEXT,

	-- Its attempts.
	tries INTEGER NOT NULL DEFAULT 0,      -- since it was last queued
	attempts INTEGER NOT NULL DEFAULT 0,   -- ever
	times_lost INTEGER NOT NULL DEFAULT 0, -- its job did not come back
	revisits INTEGER NOT NULL DEFAULT 0,   -- times that a redirect has led back to it
	due INTEGER NOT NULL DEFAULT 0,
	pipeline INTEGER,
	awaits_answer INTEGER,                 -- it waits for a good answer from after this time
	out_of_tries INTEGER,                  -- 1 if it then fails
	unexpected INTEGER,                    -- 1 once it has lacked what --expect names

	-- Its page.
	response INTEGER,  -- the last settled response, or else the last
	old_page INTEGER,  -- an OldPage, of request.h
	confirmed INTEGER, -- when a 304 last said that it is unchanged
	unprocessed TEXT,  -- why it has not been extracted
	lastmod INTEGER,   -- as a sitemap last gave it
	outdated INTEGER,  -- 1 if it is to be requested, however recent it is
	dating INTEGER,    -- a Dating, of request.h
	failing_since INTEGER,

	created INTEGER NOT NULL,
	updated INTEGER NOT NULL,
	UNIQUE (site, key)
);
CREATE INDEX request_queue
	ON request (site, due, times_lost, priority DESC, depth, old_page IS NULL)
	WHERE state = 'pending';
CREATE INDEX request_retry ON request (site) WHERE status IS NOT NULL AND state = 'pending';
CREATE INDEX request_lease ON request (pipeline) WHERE pipeline IS NOT NULL;
CREATE INDEX request_gate ON request (run, gate) WHERE gate IS NOT NULL;
CREATE INDEX request_unprocessed ON request (run) WHERE unprocessed IS NOT NULL;
CREATE INDEX request_requisite ON request (run) WHERE requisite;
CREATE INDEX request_in_pass ON request (run) WHERE in_pass;
CREATE INDEX request_unfollowed ON request (run)
	WHERE old_page AND state IN ('done', 'failed') AND unprocessed IS NOT 'drain';

-- One attempt. It is settled if it says something lasting, as a 200 or a 404 does.
CREATE TABLE response (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	request INTEGER NOT NULL,
	attempt INTEGER NOT NULL,
	fetched INTEGER NOT NULL,
	status INTEGER NOT NULL,
	settled INTEGER NOT NULL,
	body INTEGER,
	extraction INTEGER,
	type TEXT,
	meta TEXT,
	headers TEXT,
	hash INTEGER,  -- of its body, even if that was not kept
	title INTEGER, -- likewise, likeness_of
	UNIQUE (request, attempt)
);

CREATE TABLE body (
	id INTEGER PRIMARY KEY,
	hash INTEGER NOT NULL,
	size INTEGER NOT NULL,
	codec TEXT NOT NULL,
	dictionary INTEGER,
	sent INTEGER, -- a Sent, of codec.h
	data BLOB NOT NULL
);
CREATE INDEX body_hash ON body (hash);
CREATE TABLE dictionary (id INTEGER PRIMARY KEY, data BLOB NOT NULL);

-- What was found on a page. `links` is JSON that lists request ids by rel: {"a":[2,3]}.
CREATE TABLE extraction (id INTEGER PRIMARY KEY, links TEXT);
CREATE TABLE item (
	id INTEGER PRIMARY KEY,
	extraction INTEGER NOT NULL,
	name TEXT,
	meta TEXT,
	data TEXT NOT NULL,
	-- From its META, for an item that --detail reads on several pages:
	part INTEGER,      -- the number of this part, unless it is the first
	continued INTEGER, -- the number of the next
	detail INTEGER     -- the request for the page that has it
);
CREATE INDEX item_extraction ON item (extraction);

-- What a request had at the end of a pass, if that differed from its last version.
CREATE TABLE version (
	request INTEGER,
	pass INTEGER,
	response INTEGER, -- NULL if it had no page
	extraction INTEGER,
	failure TEXT,     -- its reason, if it had no lasting answer
	skipped TEXT,     -- its reason, if it was skipped
	checking INTEGER,
	PRIMARY KEY (request, pass)
) WITHOUT ROWID;
CREATE INDEX version_pass ON version (pass);

-- The pages of the present pass that may be block pages. lib/pass/suspects.h explains the steps.
CREATE TABLE suspect (
	request INTEGER PRIMARY KEY,
	run INTEGER NOT NULL,
	step TEXT NOT NULL, -- 'waiting', 'asked', then 'cleared', 'believed' or 'stale'; or 'witness'
	likeness INTEGER,   -- the hash that it shares with others
	response INTEGER    -- a witness's first answer
);

-- A page that lacks what --expect names, with its links and items, until the session is confirmed.
CREATE TABLE held (request INTEGER PRIMARY KEY, page TEXT NOT NULL, found TEXT, body BLOB);

-- Counts of requests, so that nothing need scan them. The status of one that has none is -1.
CREATE TABLE tally (
	run INTEGER,
	state TEXT,
	status INTEGER,
	n INTEGER NOT NULL,
	PRIMARY KEY (run, state, status)
) WITHOUT ROWID;

-- swim_moved() is in counts.c, so no other program can change a state and leave the counts behind.
CREATE TRIGGER request_moved AFTER UPDATE OF state ON request BEGIN
	SELECT swim_moved(new.run, new.site, new.priority, new.due, new.updated,
		old.state, coalesce(old.status, -1), new.state, coalesce(new.status, -1));
END;
