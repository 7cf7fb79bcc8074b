-- Format 1. swim-db(5) describes the views and the seed table, which are the stable part.
-- Times are milliseconds since 1970.

CREATE TABLE run (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	name TEXT NOT NULL UNIQUE,
	token TEXT NOT NULL UNIQUE DEFAULT (lower(hex(randomblob(5)))), -- begins each of its IDs
	version INTEGER NOT NULL DEFAULT 1,  -- of its settings
	private INTEGER NOT NULL DEFAULT 0,  -- a seed is a private address
	baseline INTEGER NOT NULL DEFAULT 0, -- the last response of the previous fetch
	dictionary INTEGER,
	attempts INTEGER NOT NULL DEFAULT 0,
	bytes INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE setting (
	id INTEGER PRIMARY KEY,
	run INTEGER NOT NULL,
	name TEXT NOT NULL,
	value TEXT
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
CREATE TABLE pipeline (id INTEGER PRIMARY KEY AUTOINCREMENT, expires INTEGER);

-- Pace goes by host name, and robots.txt by origin. All runs share both.
CREATE TABLE host (
	id INTEGER PRIMARY KEY,
	name TEXT NOT NULL UNIQUE,
	due INTEGER NOT NULL DEFAULT 0,
	delay INTEGER,
	slow INTEGER NOT NULL DEFAULT 0,
	pipeline INTEGER -- holds the host for as long as any of its requests is running
);
CREATE TABLE robots (origin TEXT PRIMARY KEY, meta TEXT, text BLOB);

-- One run's queue for one origin.
CREATE TABLE site (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	run INTEGER NOT NULL,
	host INTEGER NOT NULL,
	origin TEXT NOT NULL,
	ready INTEGER,                       -- no job is due before this; NULL if none is pending
	priority INTEGER NOT NULL DEFAULT 0, -- no pending job has a higher one
	refill INTEGER NOT NULL DEFAULT 0,   -- lease more once no more than this many are running
	failures INTEGER NOT NULL DEFAULT 0,
	failed_at INTEGER NOT NULL DEFAULT 0,
	pending INTEGER NOT NULL DEFAULT 0,
	running INTEGER NOT NULL DEFAULT 0,
	done INTEGER NOT NULL DEFAULT 0,
	failed INTEGER NOT NULL DEFAULT 0,
	skipped INTEGER NOT NULL DEFAULT 0,
	UNIQUE (host, origin, run)
);
CREATE INDEX site_ready ON site (run, priority DESC, ready) WHERE ready IS NOT NULL;

-- One URL in one run.
CREATE TABLE request (
	id INTEGER PRIMARY KEY,
	run INTEGER NOT NULL,
	site INTEGER NOT NULL,
	key TEXT NOT NULL, -- the normal form of its path and query
	url TEXT NOT NULL,
	state TEXT NOT NULL,
	reason TEXT,
	status INTEGER,
	depth INTEGER NOT NULL,
	parent INTEGER,
	seed INTEGER NOT NULL,     -- it is a seed, or one redirects to it
	hops INTEGER NOT NULL,     -- redirects in a row that led here
	follow INTEGER NOT NULL,   -- 0 if every link to it asked only for a check
	checking INTEGER NOT NULL, -- it is only checked, for that reason or being off the site
	gate TEXT,                 -- what a skipped URL waits for: its root, or 'max-pages'
	rel TEXT,
	handler TEXT,
	args TEXT,
	meta TEXT,
	priority INTEGER NOT NULL,
	max_tries INTEGER,
	tries INTEGER NOT NULL DEFAULT 0,    -- since it was last queued
	attempts INTEGER NOT NULL DEFAULT 0, -- ever
	missed INTEGER NOT NULL DEFAULT 0,   -- times that its job did not come back
	returns INTEGER NOT NULL DEFAULT 0,  -- times that a redirect has led back to it
	due INTEGER NOT NULL DEFAULT 0,
	pipeline INTEGER,
	response INTEGER, -- its page: the last settled response, or else the last
	unprocessed TEXT,
	created INTEGER NOT NULL,
	updated INTEGER NOT NULL,
	UNIQUE (site, key)
);
CREATE INDEX request_queue ON request (site, due, missed, priority DESC, depth)
	WHERE state = 'pending';
CREATE INDEX request_lease ON request (pipeline) WHERE pipeline IS NOT NULL;
CREATE INDEX request_gate ON request (run, gate) WHERE gate IS NOT NULL;
CREATE INDEX request_unprocessed ON request (run) WHERE unprocessed IS NOT NULL;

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
	UNIQUE (request, attempt)
);

CREATE TABLE body (
	id INTEGER PRIMARY KEY,
	hash INTEGER NOT NULL,
	size INTEGER NOT NULL,
	codec TEXT NOT NULL,
	dictionary INTEGER,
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
	data TEXT NOT NULL
);
CREATE INDEX item_extraction ON item (extraction);

-- Counts of requests, so that nothing need scan them. The status of one that has none is -1.
-- swim_moved() is in counts.c, so no other program can change a state and leave these behind.
CREATE TABLE tally (
	run INTEGER,
	state TEXT,
	status INTEGER,
	n INTEGER NOT NULL,
	PRIMARY KEY (run, state, status)
) WITHOUT ROWID;

CREATE TRIGGER request_moved AFTER UPDATE OF state ON request BEGIN
	SELECT swim_moved(new.run, new.site, new.priority, new.due, new.updated,
		old.state, coalesce(old.status, -1), new.state, coalesce(new.status, -1));
END;

CREATE VIEW urls AS
SELECT r.id, run.name AS run, r.url, r.state, r.status, r.depth, parent.url AS parent, r.tries,
	CASE
		WHEN r.state = 'running' THEN 'leased'
		WHEN r.state = 'pending' THEN coalesce(r.reason, 'queued')
		ELSE coalesce(r.reason, 'unprocessed: ' || r.unprocessed)
	END AS reason,
	r.handler, r.args, r.priority,
	strftime('%Y-%m-%dT%H:%M:%SZ', r.created / 1000, 'unixepoch') AS created,
	strftime('%Y-%m-%dT%H:%M:%SZ', r.updated / 1000, 'unixepoch') AS updated
FROM request r JOIN run ON run.id = r.run LEFT JOIN request parent ON parent.id = r.parent;

CREATE VIEW responses AS
SELECT run.name AS run, r.url, p.attempt, p.id IS r.response AS current,
	strftime('%Y-%m-%dT%H:%M:%SZ', p.fetched / 1000, 'unixepoch') AS fetched,
	p.status, p.type, p.meta, p.headers, body.size, body.codec, body.data AS body,
	(SELECT data FROM dictionary WHERE id = body.dictionary) AS dictionary
FROM response p JOIN request r ON r.id = p.request JOIN run ON run.id = r.run
	LEFT JOIN body ON body.id = p.body;

CREATE VIEW pages AS
SELECT run, url, fetched, status, type, meta, headers, size, codec, body, dictionary
FROM responses WHERE current;

CREATE VIEW edge AS
SELECT r.run, r.id AS source, target.value AS target, rel.key AS rel
FROM request r JOIN response p ON p.id = r.response JOIN extraction x ON x.id = p.extraction,
	json_each(x.links) rel, json_each(rel.value) target;

CREATE VIEW links AS
SELECT run.name AS run, source.url AS source, target.url AS target, edge.rel
FROM edge JOIN run ON run.id = edge.run JOIN request source ON source.id = edge.source
	JOIN request target ON target.id = edge.target;

CREATE VIEW items AS
SELECT run.name AS run, r.url, item.name, item.meta, item.data
FROM request r JOIN run ON run.id = r.run JOIN response p ON p.id = r.response
	JOIN item ON item.extraction = p.extraction;
