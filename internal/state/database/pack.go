package database

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"slices"
	"sync"

	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
)

// A packed value is packMark, the CRC-32 of the rest, and one S2 block. That is a third larger than
// zstd, and over twice as fast to make. The first release wrote zstd, which starts with other bytes.
const (
	packMark   = "S2"
	packHeader = len(packMark) + crc32.Size
)

var packBuffers = sync.Pool{New: func() any { return new([]byte) }}

// Pack compresses data.
func Pack(data []byte) []byte {
	const largestReused = 1 << 20
	buffer := packBuffers.Get().(*[]byte)
	if *buffer = s2.Encode((*buffer)[:cap(*buffer)], data); cap(*buffer) <= largestReused {
		defer packBuffers.Put(buffer)
	}
	return slices.Concat(binary.BigEndian.AppendUint32([]byte(packMark), crc32.ChecksumIEEE(*buffer)), *buffer)
}

// Unpack returns what was packed, or an error if a checksum shows damage.
func Unpack(packed []byte) ([]byte, error) {
	if !bytes.HasPrefix(packed, []byte(packMark)) || len(packed) < packHeader {
		return zstdDecoder().DecodeAll(packed, nil)
	}
	block := packed[packHeader:]
	if binary.BigEndian.Uint32(packed[len(packMark):]) != crc32.ChecksumIEEE(block) {
		return nil, errors.New("its checksum is wrong")
	}
	return s2.Decode(nil, block)
}

var zstdDecoder = sync.OnceValue(func() *zstd.Decoder {
	// A damaged frame could ask for any amount of memory.
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(1<<30)) // fails only on a bad option
	return decoder
})
