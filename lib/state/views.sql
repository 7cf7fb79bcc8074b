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

-- Each item that begins on a present page, with the fields that --detail read on others. A row of
-- `way` has the item so far, and the request to read next: a redirect, or the page of its next part.
DROP VIEW IF EXISTS joined_items;
CREATE VIEW joined_items AS
WITH RECURSIVE way (item, request, name, data, continued, detail, steps) AS (
	SELECT item.id, r.id, item.name, item.data, item.continued, item.detail, 0
	FROM request r JOIN response p ON p.id = r.response JOIN item ON item.extraction = p.extraction
	WHERE item.part IS NULL
	UNION ALL
	SELECT way.item, way.request, way.name,
		CASE WHEN next.id IS NULL THEN way.data ELSE (
			SELECT '{' || coalesce(group_concat(json_quote(key) || ':' || CASE
				WHEN type IN ('object', 'array') THEN value
				WHEN type IN ('true', 'false', 'null') THEN type
				ELSE json_quote(value) END), '') || '}'
			FROM (SELECT own.key, coalesce(more.type, own.type) AS type,
					CASE WHEN more.type IS NULL THEN own.value ELSE more.value END AS value
				FROM json_each(way.data) own LEFT JOIN json_each(next.data) more USING (key)
				UNION ALL
				SELECT key, type, value FROM json_each(next.data)
				WHERE key NOT IN (SELECT key FROM json_each(way.data)))) END,
		CASE WHEN next.id IS NULL THEN way.continued ELSE next.continued END,
		CASE WHEN next.id IS NULL THEN json_extract(x.links, '$.redirect[0]') ELSE next.detail END,
		steps + 1
	FROM way JOIN request r ON r.id = way.detail JOIN response p ON p.id = r.response
		LEFT JOIN extraction x ON x.id = p.extraction
		LEFT JOIN item next ON next.extraction = x.id AND next.part = way.continued
			AND next.name IS way.name
	WHERE steps < 100
)
SELECT run.name AS run, r.url, joined.name, joined.data, coalesce(r.method, 'GET') AS method,
	r.data AS request_data
FROM (SELECT request, name, data, detail, max(steps) FROM way GROUP BY item) joined
	JOIN request r ON r.id = joined.request JOIN run ON run.id = r.run
WHERE NOT EXISTS (SELECT 1 FROM request WHERE id = joined.detail AND reason IN ('host-down', 'alike'));

DROP VIEW IF EXISTS present_counts;
CREATE VIEW present_counts AS
SELECT r.run,
	count(CASE WHEN state = 'done' AND p.status / 100 = 2 AND NOT checking AND requisite IS NULL
		THEN 1 END) AS pages,
	coalesce(sum((SELECT count(*) FROM item WHERE extraction = p.extraction AND part IS NULL)), 0)
		AS items,
	count(CASE WHEN state = 'failed' AND settled AND p.status < 400 AND NOT checking THEN 1 END)
		AS stale,
	count(CASE WHEN state = 'failed' AND NOT coalesce(settled AND p.status < 400 AND NOT checking, 0)
		THEN 1 END) AS broken
FROM request r LEFT JOIN response p ON p.id = r.response
WHERE r.in_pass AND state IN ('done', 'failed') GROUP BY r.run;

DROP VIEW IF EXISTS passes;
CREATE VIEW passes AS
SELECT run.name AS run, number,
	strftime('%Y-%m-%dT%H:%M:%SZ', began / 1000, 'unixepoch') AS began,
	strftime('%Y-%m-%dT%H:%M:%SZ', ended / 1000, 'unixepoch') AS ended,
	CASE WHEN ended IS NULL THEN 'unfinished' WHEN loss IS NULL THEN 'good' ELSE 'failed' END
		AS verdict,
	coalesce(now.pages, pass.pages, 0) AS pages, coalesce(now.items, pass.items, 0) AS items,
	coalesce(now.stale, pass.stale, 0) AS stale, coalesce(now.broken, pass.broken, 0) AS broken,
	kept, loss AS cause
FROM pass JOIN run ON run.id = pass.run
	LEFT JOIN present_counts now ON now.run = run.id AND number = run.pass;
