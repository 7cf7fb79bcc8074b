-- Lets a reader take a format 1 file for format 3 without writing to it. These hide its tables.
CREATE TEMP VIEW request AS
SELECT *, NULL AS method, NULL AS data, NULL AS content_type, NULL AS requisite, NULL AS confined,
	NULL AS logout, NULL AS doubted, NULL AS spent
FROM main.request;
CREATE TEMP VIEW site AS SELECT *, NULL AS tolerance FROM main.site;
CREATE TEMP TABLE health (run, site, subject, witness, down, confirmed);
