-- Format 3.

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
	PRIMARY KEY (run, site, subject)
) WITHOUT ROWID;
INSERT INTO health SELECT run, max(site, 0),
	CASE site WHEN 0 THEN 'network' WHEN -1 THEN 'session' WHEN -2 THEN 'resolver' ELSE 'site' END,
	witness, answered, down, probes > 0, probes, probe_at, prober, recovered
FROM old_health;
DROP TABLE old_health;
CREATE INDEX health_down ON health (run) WHERE down;

-- Held items are now JSON. The pages that were held are still pending, and are fetched again.
UPDATE request SET doubted = NULL WHERE id IN (SELECT request FROM held) AND reason = 'session';
DELETE FROM held;
