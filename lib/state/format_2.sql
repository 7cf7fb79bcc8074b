-- Format 2: requests with a body, page requisites, and outages. It only adds, so it rewrites no row.

-- The key of a POST ends in a newline and its data, so that each is a request of its own.
ALTER TABLE request ADD COLUMN method TEXT; -- 'POST', or NULL for GET
ALTER TABLE request ADD COLUMN data TEXT;
ALTER TABLE request ADD COLUMN content_type TEXT;
ALTER TABLE request ADD COLUMN requisite INTEGER; -- 1 if a page needs it in order to be shown
ALTER TABLE request ADD COLUMN confined INTEGER;  -- 1 if it is fetched for that reason alone
ALTER TABLE request ADD COLUMN logout INTEGER;    -- 1 if a link to it says that it logs out
ALTER TABLE request ADD COLUMN doubted INTEGER;   -- it waits for a good answer from after this time
ALTER TABLE request ADD COLUMN spent INTEGER;     -- 1 if it then fails, having no try left
CREATE INDEX request_requisite ON request (run) WHERE requisite;

ALTER TABLE run ADD COLUMN clock INTEGER; -- about when the file was last written
ALTER TABLE site ADD COLUMN tolerance INTEGER; -- failures in a row at which the fetcher stops
-- site.failures may now be -1: the fetcher is yet to be told to forget them.
CREATE INDEX site_running ON site (run) WHERE running;
ALTER TABLE pipeline ADD COLUMN orphaned INTEGER; -- when its swim-next was first seen dead

-- Whether a site answers. Site 0 is the run's network, -1 its login session and -2 its resolver.
CREATE TABLE health (
	run INTEGER,
	site INTEGER,
	witness INTEGER,                      -- a request that was answered well, for probes
	answered INTEGER NOT NULL DEFAULT 0,  -- when the last such job was leased
	down INTEGER NOT NULL DEFAULT 0,      -- since when it has not answered, or 0
	probes INTEGER NOT NULL DEFAULT 0,    -- that have failed since then
	probe_at INTEGER NOT NULL DEFAULT 0,  -- when the next is due
	prober INTEGER NOT NULL DEFAULT 0,    -- the request whose lease the last probe took
	recovered INTEGER NOT NULL DEFAULT 0, -- when its last outage ended
	PRIMARY KEY (run, site)
) WITHOUT ROWID;
CREATE INDEX health_down ON health (run) WHERE down;

INSERT INTO health (run, site, witness) SELECT run, site, max(id) FROM request
WHERE state = 'done' GROUP BY site;
INSERT INTO health (run, site, witness) SELECT run, 0, max(witness) FROM health GROUP BY run;

-- A page that lacks what --expect names, with its links and items, until the session is confirmed.
CREATE TABLE held (request INTEGER PRIMARY KEY, page TEXT NOT NULL, found TEXT, body BLOB);

DROP VIEW urls;
CREATE VIEW urls AS
SELECT r.id, run.name AS run, r.url, r.state, r.status, r.depth, parent.url AS parent, r.tries,
	CASE
		WHEN r.state = 'running' THEN 'leased'
		WHEN r.state = 'pending' THEN coalesce(r.reason, 'queued')
		ELSE coalesce(r.reason, 'unprocessed: ' || r.unprocessed)
	END AS reason,
	r.handler, r.args, r.priority,
	strftime('%Y-%m-%dT%H:%M:%SZ', r.created / 1000, 'unixepoch') AS created,
	strftime('%Y-%m-%dT%H:%M:%SZ', r.updated / 1000, 'unixepoch') AS updated,
	coalesce(r.method, 'GET') AS method, r.data
FROM request r JOIN run ON run.id = r.run LEFT JOIN request parent ON parent.id = r.parent;

DROP VIEW pages;
DROP VIEW responses;
CREATE VIEW responses AS
SELECT run.name AS run, r.url, p.attempt, p.id IS r.response AS current,
	strftime('%Y-%m-%dT%H:%M:%SZ', p.fetched / 1000, 'unixepoch') AS fetched,
	p.status, p.type, p.meta, p.headers, body.size, body.codec, body.data AS body,
	(SELECT data FROM dictionary WHERE id = body.dictionary) AS dictionary,
	coalesce(r.method, 'GET') AS method, r.data
FROM response p JOIN request r ON r.id = p.request JOIN run ON run.id = r.run
	LEFT JOIN body ON body.id = p.body;

CREATE VIEW pages AS
SELECT run, url, fetched, status, type, meta, headers, size, codec, body, dictionary, method, data
FROM responses WHERE current;

DROP VIEW links;
CREATE VIEW links AS
SELECT run.name AS run, source.url AS source, target.url AS target, edge.rel,
	coalesce(target.method, 'GET') AS method, target.data,
	coalesce(source.method, 'GET') AS source_method, source.data AS source_data
FROM edge JOIN run ON run.id = edge.run JOIN request source ON source.id = edge.source
	JOIN request target ON target.id = edge.target;

DROP VIEW items;
CREATE VIEW items AS
SELECT run.name AS run, r.url, item.name, item.meta, item.data,
	coalesce(r.method, 'GET') AS method, r.data AS request_data
FROM request r JOIN run ON run.id = r.run JOIN response p ON p.id = r.response
	JOIN item ON item.extraction = p.extraction;
