-- Every migration runs unchanged on SQLite and PostgreSQL. Times are
-- microseconds since 1970, or 0 for none.

-- +goose Up
CREATE TABLE feeds (
    id           TEXT PRIMARY KEY,
    name         TEXT NOT NULL,
    title        TEXT NOT NULL,
    former_names TEXT NOT NULL, -- JSON
    created      BIGINT NOT NULL
);

CREATE TABLE watches (
    id       BIGINT PRIMARY KEY,
    version  BIGINT NOT NULL,
    feed_id  TEXT NOT NULL REFERENCES feeds (id),
    url      TEXT NOT NULL,
    title    TEXT NOT NULL,
    link     TEXT NOT NULL,
    headings TEXT NOT NULL, -- JSON
    broken   BOOLEAN NOT NULL,
    removed  BIGINT NOT NULL,
    status   TEXT NOT NULL, -- JSON
    due      BIGINT NOT NULL,
    newest   BIGINT NOT NULL
);
CREATE INDEX watches_by_feed ON watches (feed_id);
CREATE INDEX watches_by_due ON watches (due);

-- The bulky parts of a watch stand apart, so that a check with no news
-- neither reads nor writes them.
CREATE TABLE parts (
    watch_id BIGINT NOT NULL REFERENCES watches (id) ON DELETE CASCADE,
    name     TEXT NOT NULL,
    data     BYTEA NOT NULL, -- zstd
    PRIMARY KEY (watch_id, name)
);

CREATE TABLE entries (
    seq        BIGINT PRIMARY KEY,
    id         TEXT NOT NULL,
    watch_id   BIGINT NOT NULL REFERENCES watches (id) ON DELETE CASCADE,
    category   TEXT NOT NULL,
    backlog    BOOLEAN NOT NULL,
    found      BIGINT NOT NULL,
    published  BIGINT NOT NULL,
    title      TEXT NOT NULL,
    link       TEXT NOT NULL,
    author     TEXT NOT NULL,
    enclosures TEXT NOT NULL, -- JSON
    html       TEXT NOT NULL
);
CREATE INDEX entries_by_watch ON entries (watch_id, seq);

-- One row, updated in the transaction that adds entries. Unlike a sequence it
-- makes their numbers follow commit order, so that no cursor skips one.
CREATE TABLE counter (seq BIGINT NOT NULL);
INSERT INTO counter VALUES (0);

CREATE TABLE cursors (
    name  TEXT PRIMARY KEY,
    seq   BIGINT NOT NULL,
    used  BIGINT NOT NULL,
    holds BOOLEAN NOT NULL,
    data  BYTEA
);

-- Hosts that asked to be left alone.
CREATE TABLE rests (
    host TEXT PRIMARY KEY,
    ends BIGINT NOT NULL
);
