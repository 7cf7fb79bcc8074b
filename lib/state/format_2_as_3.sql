-- Lets a reader take a format 2 file for format 3 without writing to it. These hide its tables.
CREATE TEMP VIEW health AS
SELECT run, max(site, 0) AS site, witness, down, probes > 0 AS confirmed,
	CASE WHEN site > 0 THEN 'site' WHEN site = -1 THEN 'session' ELSE 'network' END AS subject
FROM main.health;
