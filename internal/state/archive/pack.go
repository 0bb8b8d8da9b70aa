package archive

import (
	"bytes"
	"errors"
	"math/bits"

	"github.com/klauspost/compress/zstd"

	"pagefeed/internal/state/database"
)

// maxDifference is the size of the largest body that is stored as a difference.
// Making one takes about ten times that much memory.
const maxDifference = 8 << 20

// unpack returns a row's body. Unless the row is whole, it needs the body of the next version.
// Each zstd frame has a checksum, so a wrong dictionary is an error too.
func (r row) unpack(next []byte) (body []byte, err error) {
	if r.whole {
		body, err = database.Unpack(r.data)
	} else {
		body, err = applyDifference(r.data, next, r.size)
	}
	if err != nil || len(body) != r.size {
		return nil, ErrDamaged
	}
	return body, nil
}

func applyDifference(difference, next []byte, size int) ([]byte, error) {
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderDictRaw(1, next), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(5*maxDifference))
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	return decoder.DecodeAll(difference, make([]byte, 0, min(size, maxDifference)))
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
	data, err := makeDifference(body, next)
	if err != nil {
		return r
	}
	difference := row{number: r.number, size: r.size, data: data}
	// The difference will be the only copy, so it is tried first.
	if back, err := difference.unpack(next); err != nil || !bytes.Equal(back, body) || len(difference.data) >= len(r.data) {
		return r
	}
	return difference
}

// usualSize is the largest body for which an encoder is reused. Its tables cost more to make than most differences do.
const usualSize = 512 << 10

// A sync.Pool would lose them at every collection.
var usualEncoders = make(chan *zstd.Encoder, 2)

func makeDifference(body, next []byte) (difference []byte, err error) {
	var out bytes.Buffer
	var encoder *zstd.Encoder
	dictionary := zstd.WithEncoderDictRaw(1, next)
	create := func(level zstd.EncoderLevel, window int) (*zstd.Encoder, error) {
		return zstd.NewWriter(&out, dictionary, zstd.WithEncoderLevel(level), zstd.WithWindowSize(window),
			zstd.WithEncoderConcurrency(1), zstd.WithLowerEncoderMem(true))
	}
	isUsual := max(len(body), len(next)) <= usualSize
	if !isUsual {
		// The fast levels index too little of a large dictionary to find its matches.
		encoder, err = create(zstd.SpeedBetterCompression, 1<<bits.Len(uint(len(next)+len(body))))
	} else {
		select {
		case encoder = <-usualEncoders:
			err = encoder.ResetWithOptions(&out, dictionary)
		default:
			encoder, err = create(zstd.SpeedDefault, 2*usualSize)
		}
	}
	if err != nil {
		return nil, err
	}
	_, err = encoder.Write(body)
	if err = errors.Join(err, encoder.Close()); err == nil && isUsual {
		select {
		case usualEncoders <- encoder:
		default:
		}
	}
	return out.Bytes(), err
}
