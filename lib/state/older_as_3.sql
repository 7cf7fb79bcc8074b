-- Lets a reader take an older file for format 3 without writing to it. These hide its tables.
CREATE TEMP VIEW request AS SELECT *,
	(SELECT id FROM main.response WHERE request = r.id AND settled
	 AND +id <= (SELECT baseline FROM main.run WHERE id = r.run) ORDER BY attempt DESC) AS previous,
	(SELECT extraction FROM main.response WHERE request = r.id AND settled
	 AND +id <= (SELECT baseline FROM main.run WHERE id = r.run) ORDER BY attempt DESC)
	AS previous_extraction,
	NULL AS previous_failure, NULL AS live
FROM request_2 r;
CREATE TEMP VIEW run AS
SELECT *, 1 AS pass, NULL AS began, NULL AS ended, NULL AS loss, NULL AS refetch, NULL AS recent,
	NULL AS recent_external
FROM main.run;
CREATE TEMP VIEW response AS SELECT *, NULL AS hash FROM main.response;
CREATE TEMP VIEW health AS
SELECT run, max(site, 0) AS site, witness, down, probes > 0 AS confirmed, NULL AS cause,
	CASE WHEN site > 0 THEN 'site' WHEN site = -1 THEN 'session' ELSE 'network' END AS subject
FROM health_2;

CREATE TEMP VIEW body AS SELECT *, NULL AS sent FROM main.body;
