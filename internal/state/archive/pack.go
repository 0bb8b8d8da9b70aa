package archive

import (
	"bytes"
	"math/bits"

	"github.com/klauspost/compress/zstd"
)

// maxDifference is the size of the largest body that is stored as a difference.
// Making one takes about ten times that much memory.
const maxDifference = 8 << 20

// The constructors in this file fail only on a bad option.
var wholeEncoder, _ = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(1<<20), zstd.WithZeroFrames(true))

func pack(body []byte) []byte { return wholeEncoder.EncodeAll(body, make([]byte, 0, len(body)/4)) }

// unpack returns a row's body. Unless the row is whole, it needs the body of the next version.
// Each zstd frame has a checksum, so a wrong dictionary is an error too.
func (r row) unpack(next []byte) ([]byte, error) {
	options := []zstd.DOption{zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(uint64(r.size) + 4*maxDifference)}
	if !r.whole {
		options = append(options, zstd.WithDecoderDictRaw(1, next))
	}
	decoder, err := zstd.NewReader(nil, options...)
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	body, err := decoder.DecodeAll(r.data, nil)
	if err != nil || len(body) != r.size {
		return nil, ErrDamaged
	}
	return body, nil
}

// asDifferenceFrom returns a whole row as its difference from the next body.
// If the row is damaged, or the difference saves nothing, it returns the row as it is.
func (r row) asDifferenceFrom(next []byte) row {
	const shortest = 64 // bytes; less is of no use as a dictionary
	if min(r.size, len(next)) < shortest || max(r.size, len(next)) > maxDifference {
		return r
	}
	body, err := r.unpack(nil)
	if err != nil {
		return r
	}
	// The fast levels index too little of a large dictionary to find its matches.
	level := zstd.SpeedDefault
	if len(next) > 512<<10 {
		level = zstd.SpeedBetterCompression
	}
	window := max(1<<bits.Len(uint(len(next)+len(body))), zstd.MinWindowSize)
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderDictRaw(1, next), zstd.WithEncoderLevel(level),
		zstd.WithWindowSize(window), zstd.WithEncoderConcurrency(1), zstd.WithLowerEncoderMem(true))
	if err != nil {
		return r
	}
	difference := row{number: r.number, size: r.size, data: encoder.EncodeAll(body, nil)}
	// The difference will be the only copy, so it is tried first.
	if back, err := difference.unpack(next); err != nil || !bytes.Equal(back, body) || len(difference.data) >= len(r.data) {
		return r
	}
	return difference
}
