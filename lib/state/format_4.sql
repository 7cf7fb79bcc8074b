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
