-- +goose Up
-- A second copy of some versions, as a difference from the first: zstd, or NULL.
ALTER TABLE versions ADD COLUMN spare BYTEA;
