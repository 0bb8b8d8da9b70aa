-- +goose Up
-- A feed with a secret is private, and so is all that belongs to its watches.
ALTER TABLE feeds ADD COLUMN secret TEXT NOT NULL DEFAULT '';
ALTER TABLE feeds ADD COLUMN forced_by TEXT NOT NULL DEFAULT '';
CREATE INDEX private_feeds ON feeds (id) WHERE secret <> '';

-- A watch that was never checked may be outside --group. If it is not, the next reading of the list says so.
ALTER TABLE watches ADD COLUMN unselected BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE watches SET unselected = TRUE WHERE newest = 0 AND status NOT LIKE '%"checked":%';
