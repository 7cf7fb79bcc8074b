-- Format 4. tables.sql explains its columns.

ALTER TABLE request RENAME COLUMN carried TO old_page;
ALTER TABLE request RENAME COLUMN confined TO only_requisite;
ALTER TABLE request RENAME COLUMN doubted TO awaits_answer;
ALTER TABLE request RENAME COLUMN spent TO out_of_tries;
ALTER TABLE request RENAME COLUMN live TO in_pass;
ALTER TABLE request RENAME COLUMN missed TO times_lost;
ALTER TABLE request RENAME COLUMN returns TO revisits;
DROP INDEX request_queue;
DROP INDEX request_live;
ALTER TABLE request DROP COLUMN turn;
UPDATE request SET in_pass = 1 WHERE run IN (SELECT id FROM run WHERE pass = 1);
CREATE INDEX request_queue
	ON request (site, due, times_lost, priority DESC, depth, old_page IS NULL)
	WHERE state = 'pending';
CREATE INDEX request_in_pass ON request (run) WHERE in_pass;

ALTER TABLE site DROP COLUMN tolerance;
ALTER TABLE site ADD COLUMN start_afresh INTEGER NOT NULL DEFAULT 0;
UPDATE site SET start_afresh = 1, failures = 0 WHERE failures < 0;

ALTER TABLE run ADD COLUMN seeded INTEGER;
ALTER TABLE run ADD COLUMN bytes_before INTEGER;
ALTER TABLE run ADD COLUMN refused_seeds INTEGER;
ALTER TABLE run ADD COLUMN externals_retried INTEGER;

ALTER TABLE item ADD COLUMN part INTEGER;
ALTER TABLE item ADD COLUMN continued INTEGER;
ALTER TABLE item ADD COLUMN detail INTEGER;
UPDATE item SET part = meta_text(meta, 'part'), continued = meta_text(meta, 'continued')
WHERE meta IS NOT NULL;
UPDATE item SET detail = (
	SELECT r.id FROM extraction x, json_each(x.links) rel, json_each(rel.value) target
	CROSS JOIN request r ON r.id = target.value
	WHERE x.id = item.extraction AND r.url = meta_text(item.meta, 'detail'))
WHERE continued;

ALTER TABLE run ADD COLUMN was_finished INTEGER;
ALTER TABLE run ADD COLUMN seeds_dropped INTEGER NOT NULL DEFAULT 0;
ALTER TABLE run ADD COLUMN headers_hash INTEGER;
ALTER TABLE run ADD COLUMN headers_changed INTEGER;
ALTER TABLE setting ADD COLUMN in_line INTEGER;
ALTER TABLE robots ADD COLUMN expires INTEGER;
ALTER TABLE site ADD COLUMN trouble TEXT;
ALTER TABLE site ADD COLUMN loss TEXT;
ALTER TABLE site ADD COLUMN robots_asked INTEGER;
ALTER TABLE health ADD COLUMN retries_cured INTEGER;
ALTER TABLE health ADD COLUMN cured_at INTEGER;
ALTER TABLE request ADD COLUMN action INTEGER;
ALTER TABLE request ADD COLUMN in_line INTEGER;
ALTER TABLE request ADD COLUMN lastmod INTEGER;
ALTER TABLE request ADD COLUMN outdated INTEGER;
ALTER TABLE request ADD COLUMN dating INTEGER;
ALTER TABLE request ADD COLUMN failing_since INTEGER;
ALTER TABLE response ADD COLUMN title INTEGER;
UPDATE robots SET expires = CAST(meta_text(meta, 'expires') * 1000 AS INTEGER);
UPDATE response SET hash = (SELECT hash FROM body WHERE id = body) WHERE hash IS NULL AND body;
DELETE FROM setting WHERE name = 'max-loss' AND CAST(value AS REAL) >= 100;

CREATE TABLE pass (
	run INTEGER,
	number INTEGER,
	began INTEGER,
	ended INTEGER,
	judged INTEGER NOT NULL DEFAULT 0,
	previous INTEGER,
	refetch INTEGER,
	recent INTEGER,
	recent_external INTEGER,
	accepts INTEGER,
	loss TEXT,
	note TEXT,
	job TEXT,
	seeds_dropped INTEGER,
	pages INTEGER,
	items INTEGER,
	stale INTEGER,
	broken INTEGER,
	kept TEXT NOT NULL DEFAULT 'all',
	PRIMARY KEY (run, number)
) WITHOUT ROWID;
CREATE TABLE version (
	request INTEGER,
	pass INTEGER,
	response INTEGER,
	extraction INTEGER,
	failure TEXT,
	skipped TEXT,
	checking INTEGER,
	PRIMARY KEY (request, pass)
) WITHOUT ROWID;
CREATE INDEX version_pass ON version (pass);
CREATE TABLE suspect (
	request INTEGER PRIMARY KEY,
	run INTEGER NOT NULL,
	step TEXT NOT NULL,
	likeness INTEGER,
	response INTEGER
);

-- An older file knows its present pass, and the last good one before that.
UPDATE run SET pass = 2 WHERE baseline AND pass = 1;
INSERT INTO version (request, pass, response, extraction, failure, checking)
SELECT r.id, pass - 1, previous, previous_extraction, previous_failure, checking
FROM request r JOIN run ON run.id = r.run WHERE baseline AND (previous OR previous_failure NOT NULL);
INSERT INTO pass (run, number, began, ended, judged, pages, items, stale, broken)
SELECT run.id, run.pass - 1, coalesce(min(max(p.fetched, coalesce(r.created, 0))), run.began, run.ended),
	coalesce(max(p.fetched), run.began, run.ended, 1), run.pass > 2,
	total(p.status / 100 = 2 AND v.failure IS NULL AND NOT r.checking AND r.requisite IS NULL),
	total((SELECT count(*) FROM item WHERE extraction = v.extraction AND part IS NULL)),
	total(p.status < 400 AND v.failure NOT NULL AND NOT r.checking),
	total(p.status >= 400 OR (p.id IS NULL AND v.failure NOT NULL))
FROM run LEFT JOIN request r ON r.run = run.id LEFT JOIN version v ON v.request = r.id
	LEFT JOIN response p ON p.id = v.response
WHERE baseline GROUP BY run.id;
UPDATE pass SET began = min(began, ended);
INSERT INTO pass (run, number, began, ended, judged, previous, refetch, recent, recent_external, loss)
SELECT id, pass,
	coalesce(began, (SELECT max(ended) FROM pass WHERE run = run.id),
		(SELECT min(created) FROM request WHERE run = run.id), clock),
	ended, began NOT NULL, iif(baseline, pass - 1, NULL), refetch, recent, recent_external, loss
FROM run;
UPDATE pass SET seeds_dropped = 0,
	job = (SELECT json_group_array(json_array(name, value)) FROM setting WHERE run = pass.run)
WHERE ended;
UPDATE request SET failing_since = (SELECT min(began) FROM pass WHERE run = request.run)
WHERE previous_failure NOT NULL;

ALTER TABLE request DROP COLUMN previous;
ALTER TABLE request DROP COLUMN previous_extraction;
ALTER TABLE request DROP COLUMN previous_failure;
ALTER TABLE run DROP COLUMN baseline;
ALTER TABLE run DROP COLUMN began;
ALTER TABLE run DROP COLUMN ended;
ALTER TABLE run DROP COLUMN loss;
ALTER TABLE run DROP COLUMN refetch;
ALTER TABLE run DROP COLUMN recent;
ALTER TABLE run DROP COLUMN recent_external;
