package document

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// eachField calls set with every string, number and flag in value, after giving each list two members.
func eachField(value reflect.Value, set func(reflect.Value)) {
	switch value.Kind() {
	case reflect.Struct:
		for i := range value.NumField() {
			eachField(value.Field(i), set)
		}
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		eachField(value.Elem(), set)
	case reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 2, 2))
		eachField(value.Index(0), set)
		eachField(value.Index(1), set)
	default:
		set(value)
	}
}

// filled returns a document in whose blocks every field has a value of its own, and the one numbered odd another.
func filled(odd int) (d *Document, fields int) {
	d = &Document{Kind: KindPage, Title: "Title", Feeds: []string{"/feed"}}
	eachField(reflect.ValueOf(&d.Blocks).Elem(), func(field reflect.Value) {
		fields++
		n := fields
		if fields == odd {
			n += 100
		}
		switch {
		case field.CanInt():
			field.SetInt(int64(n))
		case field.CanUint():
			field.SetUint(uint64(n))
		case field.Kind() == reflect.Bool:
			field.SetBool(fields != odd)
		default:
			field.SetString(fmt.Sprint("text ", n))
		}
	})
	return d, fields
}

func TestEveryFieldOfABlockIsHashed(t *testing.T) {
	plain, fields := filled(0)
	for odd := 1; odd <= fields; odd++ {
		if other, _ := filled(odd); other.Hash() == plain.Hash() {
			t.Errorf("the hash misses this: %s", cmp.Diff(plain, other))
		}
	}
}

func TestADocumentIsDecodedAsItWas(t *testing.T) {
	d, _ := filled(0)
	d.Blocks = append(d.Blocks, d.Blocks[1], Block{Text: "bare"}, d.Blocks[0])
	d.Language, d.ItemSelector, d.AssumedCharset, d.Gate, d.NeedsBrowser = "de", "li", "windows-1252", GateCaptcha, true
	d.Items, d.Product = []Item{{Title: "Fair"}}, &Product{Name: "Kettle"}
	for field, value := range reflect.ValueOf(*d).Fields() {
		if value.IsZero() {
			t.Fatalf("give %s a value, to see that it is stored", field.Name)
		}
	}
	data, err := Append(nil, d)
	if err != nil {
		t.Fatal(err)
	}
	back, err := Decode(data)
	if difference := cmp.Diff(d, back); err != nil || difference != "" || back.Blocks[0].Record != back.Blocks[4].Record {
		t.Errorf("%v %s", err, difference)
	}
	for length := range len(data) {
		if _, err := Decode(data[:length]); err == nil {
			t.Fatalf("%d of %d bytes were taken for a document", length, len(data))
		}
	}
}
