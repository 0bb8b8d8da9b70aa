package database

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

func TestAValueUnpacksAsItWasOrNotAtAll(t *testing.T) {
	firstRelease, err := zstd.NewWriter(nil, zstd.WithZeroFrames(true))
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{"", "S2", strings.Repeat("<p>Open daily</p>", 200)} {
		for name, packed := range map[string][]byte{"today's": Pack([]byte(text)), "zstd": firstRelease.EncodeAll([]byte(text), nil)} {
			if got, err := Unpack(packed); err != nil || string(got) != text {
				t.Errorf("%s form of %.20q unpacks as %.20q, %v", name, text, got, err)
			}
			for bit := range 8 * len(packed) {
				damaged := slices.Clone(packed)
				damaged[bit/8] ^= 1 << (bit % 8)
				if got, err := Unpack(damaged); err == nil && string(got) != text {
					t.Errorf("%s form of %.20q unpacks as %.20q with bit %d wrong", name, text, got, bit)
				}
			}
		}
	}
}

func TestAFrameCannotAskForAnyAmountOfMemory(t *testing.T) {
	// A zstd frame of one empty block, whose header claims 32 GiB.
	frame := slices.Concat([]byte{0x28, 0xb5, 0x2f, 0xfd, 0xc0, 0}, []byte{0, 0, 0, 0, 8, 0, 0, 0}, []byte{1, 0, 0})
	if _, err := Unpack(frame); !errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestPackedValuesShareNoMemory(t *testing.T) {
	first := Pack([]byte("one"))
	kept := slices.Clone(first)
	if Pack([]byte("two")); !bytes.Equal(first, kept) {
		t.Error("the second value overwrote the first")
	}
}
