package database

import "errors"

// ErrDamaged is the cause of an error for a stored value whose bytes are not those that were written.
var ErrDamaged = errors.New("damaged")
