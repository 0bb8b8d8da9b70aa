package hashstore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"pagefeed/internal/state/database"
)

// withheldPart is the only part whose format the store knows, because outputs read it too.
const withheldPart = "withheld"

// Parts is a set of changes to the large values kept for a watch, such as the
// body behind its baseline. The store holds them by name, compressed. The zero
// value changes nothing.
type Parts struct {
	packed map[string][]byte
}

// Set replaces the named part, or deletes it if data is empty. It compresses
// at once, so that results waiting for their transaction take little memory.
func (p *Parts) Set(name string, data []byte) {
	if p.packed == nil {
		p.packed = map[string][]byte{}
	}
	if p.packed[name] = nil; len(data) > 0 {
		p.packed[name] = database.Pack(data)
	}
}

// SetWithheld replaces the watch's withheld differences.
func (p *Parts) SetWithheld(withheld []Withheld) error {
	data, err := database.EncodeJSON(&withheld)
	p.Set(withheldPart, data)
	return err
}

// Size is the number of bytes that the changes hold.
func (p Parts) Size() int {
	size := 0
	for _, data := range p.packed {
		size += len(data)
	}
	return size
}

func (p Parts) write(ctx context.Context, tx *sql.Tx, watchID int64) error {
	for name, data := range p.packed {
		var err error
		if data == nil {
			_, err = tx.ExecContext(ctx, `DELETE FROM parts WHERE watch_id = $1 AND name = $2`, watchID, name)
		} else {
			_, err = tx.ExecContext(ctx, `INSERT INTO parts (watch_id, name, data) VALUES ($1, $2, $3)
				ON CONFLICT (watch_id, name) DO UPDATE SET data = excluded.data`, watchID, name, data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Part returns the named part of a watch, or nil if it has none.
func (s *Store) Part(ctx context.Context, watchID int64, name string) ([]byte, error) {
	var packed []byte
	err := s.db.QueryRowContext(ctx, `SELECT data FROM parts WHERE watch_id = $1 AND name = $2`, watchID, name).Scan(&packed)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	if err != nil {
		return nil, s.db.Explain(err)
	}
	data, err := database.Unpack(packed)
	if err != nil {
		return nil, s.db.Explain(fmt.Errorf("the %s of watch %d is %w: %w", name, watchID, database.ErrDamaged, err))
	}
	return data, nil
}

// Withheld returns the differences that were lately kept out of a watch's feed, newest first.
func (s *Store) Withheld(ctx context.Context, watchID int64) ([]Withheld, error) {
	data, err := s.Part(ctx, watchID, withheldPart)
	if errors.Is(err, database.ErrDamaged) {
		return nil, nil // they are samples, which the next check replaces
	}
	if data == nil {
		return nil, err
	}
	var withheld []Withheld
	err = database.DecodeJSON(data, &withheld)
	return withheld, s.db.Explain(err)
}
