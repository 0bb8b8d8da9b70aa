-- +goose Up
-- Parts and whole versions may now be packed with S2, and a baseline may name a version in place of its bytes.
-- No table changes. This number keeps a program that cannot read those from taking them for damage.
SELECT 1;
