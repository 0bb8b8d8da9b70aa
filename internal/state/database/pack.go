package database

import "github.com/klauspost/compress/zstd"

// Packed is a compressed value: one or more zstd frames, which unpack as their contents joined.
type Packed []byte

// maxUnpacked keeps a damaged frame from asking for any amount of memory. It is far above any page that can be read.
const maxUnpacked = 1 << 30

// The constructors fail only on a bad option.
var (
	compressor, _   = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(1<<20), zstd.WithZeroFrames(true))
	decompressor, _ = zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxUnpacked))
)

// Pack compresses data.
func Pack(data []byte) Packed { return compressor.EncodeAll(data, make([]byte, 0, len(data)/4)) }

// Unpack returns what was packed, or an error if a checksum shows damage. size is a guess at its length.
func (p Packed) Unpack(size int) ([]byte, error) {
	return decompressor.DecodeAll(p, make([]byte, 0, size))
}
