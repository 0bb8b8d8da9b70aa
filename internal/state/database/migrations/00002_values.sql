-- +goose Up
CREATE TABLE key_values (
    name    TEXT PRIMARY KEY,
    updated BIGINT NOT NULL,
    data    BYTEA
);

-- These were stored as cursors, though they mark no place in the log: the
-- site's id, the stamps of published files, web clients and earlier digests.
INSERT INTO key_values (name, updated, data)
SELECT name, used, data FROM cursors
WHERE name IN ('publish:site', 'publish:stamps', 'publish:stamps:2', 'publish:stamps:3')
   OR (substr(name, 1, 7) = 'client:' AND length(name) = 15)
   OR (substr(name, 1, 7) = 'digest/' AND name LIKE '%/%/%' AND name NOT LIKE '%/');

DELETE FROM cursors WHERE name IN (SELECT name FROM key_values);
