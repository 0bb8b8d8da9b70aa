package database

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/pressly/goose/v3"
)

// Migration 3 adds the archive. It is in Go because it must unpack the baselines.
func migration3() *goose.Migration {
	return goose.NewGoMigration(3, &goose.GoFunc{RunTx: addVersions}, nil)
}

const versionsSchema = `
CREATE TABLE versions (
    watch_id     BIGINT NOT NULL REFERENCES watches (id) ON DELETE CASCADE,
    number       BIGINT NOT NULL,
    found        BIGINT NOT NULL,
    replaced     BIGINT NOT NULL,
    url          TEXT NOT NULL,
    content_type TEXT NOT NULL,
    size         BIGINT NOT NULL,
    cut          BOOLEAN NOT NULL,
    summary      TEXT NOT NULL,
    whole        BOOLEAN NOT NULL, -- if not, the next version's body is the dictionary
    data         BYTEA NOT NULL,   -- zstd
    PRIMARY KEY (watch_id, number)
)`

// addVersions makes each baseline its watch's first version. It skips a damaged one, which the next check reports.
func addVersions(ctx context.Context, tx *sql.Tx) error {
	if _, err := tx.ExecContext(ctx, versionsSchema); err != nil {
		return err
	}
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithZeroFrames(true)) // fails only on a bad option
	decoder, _ := zstd.NewReader(nil)
	defer decoder.Close()
	for id := int64(0); ; {
		var url, statusJSON string
		var packed []byte
		err := tx.QueryRowContext(ctx, `SELECT id, url, status, data FROM watches JOIN parts ON watch_id = id AND name = 'baseline'
			WHERE id > $1 ORDER BY id LIMIT 1`, id).Scan(&id, &url, &statusJSON, &packed)
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		} else if err != nil {
			return err
		}

		// A baseline is one line of JSON, the body, and then a document of the stated size.
		var header struct {
			Type     string
			Cut      bool
			Document uint
		}
		var status struct{ Started, Changed time.Time }
		baseline, err := decoder.DecodeAll(packed, nil)
		line, rest, _ := bytes.Cut(baseline, []byte("\n"))
		if err != nil || json.Unmarshal(line, &header) != nil || header.Document > uint(len(rest)) || json.Unmarshal([]byte(statusJSON), &status) != nil {
			continue
		}
		body, found := rest[:uint(len(rest))-header.Document], status.Started
		if status.Changed.After(found) {
			found = status.Changed
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO versions VALUES ($1, 1, $2, 0, $3, $4, $5, $6, '', TRUE, $7)`,
			id, Time(&found), url, Text(header.Type), len(body), header.Cut, encoder.EncodeAll(body, nil))
		if err != nil {
			return err
		}
	}
}
