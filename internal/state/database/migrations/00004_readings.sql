-- +goose Up
-- A row for each change of a watch's price, stock or number. The amount is a decimal, or empty if there was none.
CREATE TABLE readings (
    watch_id BIGINT NOT NULL REFERENCES watches (id) ON DELETE CASCADE,
    taken    BIGINT NOT NULL,
    amount   TEXT NOT NULL,
    sign     TEXT NOT NULL,
    currency TEXT NOT NULL,
    stock    TEXT NOT NULL,
    PRIMARY KEY (watch_id, taken)
);
