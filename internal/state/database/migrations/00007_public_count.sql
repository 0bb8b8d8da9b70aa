-- +goose Up
-- How many entries were added to feeds that were public then. Unlike seq it may be shown to anyone.
ALTER TABLE counter ADD COLUMN public_entries BIGINT NOT NULL DEFAULT 0;
UPDATE counter SET public_entries = seq;
