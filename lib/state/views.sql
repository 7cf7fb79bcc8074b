-- The views of swim-db(5), and those that they build on. Each migration ends by making them anew.

DROP VIEW IF EXISTS urls;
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

DROP VIEW IF EXISTS responses;
CREATE VIEW responses AS
SELECT run.name AS run, r.url, p.attempt, p.id IS r.response AS current,
	strftime('%Y-%m-%dT%H:%M:%SZ', p.fetched / 1000, 'unixepoch') AS fetched,
	p.status, p.type, p.meta, p.headers, body.size, body.codec, body.data AS body,
	(SELECT data FROM dictionary WHERE id = body.dictionary) AS dictionary,
	coalesce(r.method, 'GET') AS method, r.data
FROM response p JOIN request r ON r.id = p.request JOIN run ON run.id = r.run
	LEFT JOIN body ON body.id = p.body;

DROP VIEW IF EXISTS pages;
CREATE VIEW pages AS
SELECT run, url, fetched, status, type, meta, headers, size, codec, body, dictionary, method, data
FROM responses WHERE current;

DROP VIEW IF EXISTS edge;
CREATE VIEW edge AS
SELECT r.run, r.id AS source, target.value AS target, rel.key AS rel
FROM request r JOIN response p ON p.id = r.response JOIN extraction x ON x.id = p.extraction,
	json_each(x.links) rel, json_each(rel.value) target;

DROP VIEW IF EXISTS links;
CREATE VIEW links AS
SELECT run.name AS run, source.url AS source, target.url AS target, edge.rel,
	coalesce(target.method, 'GET') AS method, target.data,
	coalesce(source.method, 'GET') AS source_method, source.data AS source_data
FROM edge JOIN run ON run.id = edge.run JOIN request source ON source.id = edge.source
	JOIN request target ON target.id = edge.target;

DROP VIEW IF EXISTS items;
CREATE VIEW items AS
SELECT run.name AS run, r.url, item.name, item.meta, item.data,
	coalesce(r.method, 'GET') AS method, r.data AS request_data
FROM request r JOIN run ON run.id = r.run JOIN response p ON p.id = r.response
	JOIN item ON item.extraction = p.extraction;
