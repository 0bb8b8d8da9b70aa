// Package readings stores how each watch's price or number has moved over time.
package readings

import (
	"context"
	"database/sql"

	"github.com/shopspring/decimal"

	"pagefeed/hashstore"
	"pagefeed/internal/amount"
	"pagefeed/internal/document"
	"pagefeed/internal/state/database"
)

// mostKept is how many readings are kept of a watch. The oldest go first.
const mostKept = 2000

type row struct {
	document.Reading
	value, sign, currency string
}

func (r *row) columns() []any {
	return []any{database.Time(&r.Time), &r.value, &r.sign, &r.currency, (*string)(&r.Stock)}
}

// Add stores a reading, as a part of its check's transaction.
func Add(watchID int64, reading document.Reading) database.Write {
	var value, sign, currency string
	if a := reading.Amount; a != nil {
		value, sign, currency = a.Decimal(), a.Sign, a.Currency
	}
	return func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `INSERT INTO readings (watch_id, taken, amount, sign, currency, stock) VALUES ($1, $2, $3, $4, $5, $6)
			ON CONFLICT (watch_id, taken) DO UPDATE SET amount = excluded.amount, sign = excluded.sign, currency = excluded.currency, stock = excluded.stock`,
			watchID, database.Time(&reading.Time), value, database.Text(sign), currency, string(reading.Stock))
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `DELETE FROM readings WHERE watch_id = $1
			AND taken <= (SELECT taken FROM readings WHERE watch_id = $1 ORDER BY taken DESC LIMIT 1 OFFSET $2)`, watchID, mostKept)
		return err
	}
}

// List returns a watch's readings, the oldest first.
func List(ctx context.Context, store *hashstore.Store, watchID int64) ([]document.Reading, error) {
	rows, err := database.Collect(ctx, store.DB(), (*row).columns,
		`SELECT taken, amount, sign, currency, stock FROM readings WHERE watch_id = $1 ORDER BY taken`, watchID)
	all := make([]document.Reading, len(rows))
	for i, r := range rows {
		all[i] = r.Reading
		if value, err := decimal.NewFromString(r.value); err == nil {
			all[i].Amount = &amount.Amount{Value: value, Sign: r.sign, Currency: r.currency}
		}
	}
	return all, err
}
