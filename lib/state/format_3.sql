-- Format 3: passes, and names for what can be down.

ALTER TABLE run ADD COLUMN pass INTEGER NOT NULL DEFAULT 1;
ALTER TABLE run ADD COLUMN began INTEGER;    -- when --again began this pass; NULL for other crawls
ALTER TABLE run ADD COLUMN ended INTEGER;    -- when it ended; NULL until then
ALTER TABLE run ADD COLUMN loss TEXT;        -- why it failed, if it lost too much
ALTER TABLE run ADD COLUMN refetch INTEGER;  -- 1 if it sends no conditions
ALTER TABLE run ADD COLUMN recent INTEGER;   -- it requests no page that was fetched after this time
ALTER TABLE run ADD COLUMN recent_external INTEGER;
-- run.baseline now only says whether there was an earlier pass.

ALTER TABLE request ADD COLUMN live INTEGER;      -- from pass 2 on: 1 unless it is long unlinked
ALTER TABLE request ADD COLUMN carried INTEGER;   -- a Carried, of request.h
ALTER TABLE request ADD COLUMN turn INTEGER;      -- under a budget, the order in which it was found
ALTER TABLE request ADD COLUMN confirmed INTEGER; -- when a 304 last said that its page is unchanged
ALTER TABLE request ADD COLUMN unexpected INTEGER; -- 1 once it has lacked what --expect names
-- As the last good pass left it: its page, what was found on that, and why it had no lasting answer.
ALTER TABLE request ADD COLUMN previous INTEGER;
ALTER TABLE request ADD COLUMN previous_extraction INTEGER;
ALTER TABLE request ADD COLUMN previous_failure TEXT;
ALTER TABLE response ADD COLUMN hash INTEGER; -- of its body, even if that was not kept
ALTER TABLE body ADD COLUMN sent INTEGER;     -- a Sent, of codec.h

DROP INDEX request_queue;
CREATE INDEX request_queue ON request (site, due, missed, priority DESC, depth, turn)
	WHERE state = 'pending';
CREATE INDEX request_retry ON request (site) WHERE status IS NOT NULL AND state = 'pending';
CREATE INDEX request_live ON request (run) WHERE live;
CREATE INDEX request_unfollowed ON request (run)
	WHERE carried AND state IN ('done', 'failed') AND unprocessed IS NOT 'drain';

UPDATE request SET (previous, previous_extraction) = (
	SELECT id, extraction FROM response WHERE request = request.id AND settled
	AND +id <= (SELECT baseline FROM run WHERE id = request.run) ORDER BY attempt DESC)
WHERE response IS NOT NULL AND run IN (SELECT id FROM run WHERE baseline);
UPDATE run SET ended = (SELECT max(updated) FROM request WHERE run = run.id)
WHERE NOT (SELECT total(n) FROM tally WHERE run = run.id AND state IN ('pending', 'running'));

-- Whether a site answers, and the run's network, resolver and login session, whose `site` is 0.
-- lib/health/fault.h explains the columns.
ALTER TABLE health RENAME TO old_health;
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
	PRIMARY KEY (run, site, subject)
) WITHOUT ROWID;
INSERT INTO health SELECT run, max(site, 0),
	CASE site WHEN 0 THEN 'network' WHEN -1 THEN 'session' WHEN -2 THEN 'resolver' ELSE 'site' END,
	witness, answered, down, probes > 0, probes, probe_at, prober, recovered, NULL
FROM old_health;
DROP TABLE old_health;
-- A page that was refused cannot show that its site has stopped refusing.
UPDATE health SET witness = NULL
WHERE subject = 'site' AND (SELECT status FROM request WHERE id = witness) IN (401, 403);
CREATE INDEX health_down ON health (run) WHERE down;

-- Held items are now JSON. The pages that were held are still pending, and are fetched again.
UPDATE request SET doubted = NULL WHERE id IN (SELECT request FROM held) AND reason = 'session';
DELETE FROM held;
