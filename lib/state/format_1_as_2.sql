-- What older_as_3.sql needs of format 2, from a file of format 1.
CREATE TEMP VIEW request_2 AS
SELECT *, NULL AS method, NULL AS data, NULL AS content_type, NULL AS requisite, NULL AS confined,
	NULL AS logout, NULL AS doubted, NULL AS spent
FROM main.request;
CREATE TEMP TABLE health_2 (run, site, witness, down, probes);
