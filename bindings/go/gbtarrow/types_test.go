package gbtarrow_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"gbtkit.invalid/gbtkit"
	"gbtkit.invalid/gbtkit/gbtarrow"
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

func dictionaryOf(values arrow.DataType) arrow.DataType {
	return &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: values}
}

func expectIDs(t *testing.T, bucketizer *gbtkit.Bucketizer, record arrow.RecordBatch, want ...int32) {
	t.Helper()
	ids := make([]int32, record.NumRows())
	check(bucketizer.Bucketize(gbtarrow.Batch(record), gbtkit.Matrix(ids, len(ids), 1), nil))
	if !slices.Equal(ids, want) {
		t.Errorf("got the ids %v, want %v", ids, want)
	}
}

func TestEveryTypeThatCanBeAFeature(t *testing.T) {
	const long = "too long to lie inside a view"
	number, fixed, binary := arrow.PrimitiveTypes, arrow.FixedWidthTypes, arrow.BinaryTypes
	second := time.Date(1970, 1, 1, 0, 0, 1, 0, time.UTC)
	for _, test := range []struct {
		first, second string // In JSON. They get the ids 0 and 1.
		secondInGo    any
		types         []arrow.DataType
	}{
		{`false`, `true`, true, []arrow.DataType{fixed.Boolean}},
		{`1`, `2`, 2, []arrow.DataType{
			number.Int8, number.Int16, number.Int32, number.Int64, number.Uint8, number.Uint16, number.Uint32, number.Uint64,
			fixed.Float16, number.Float32, number.Float64, dictionaryOf(number.Int64), dictionaryOf(number.Float64),
		}},
		{`"-0.07"`, `"0.07"`, 0.07, []arrow.DataType{
			&arrow.Decimal32Type{Precision: 5, Scale: 2}, &arrow.Decimal64Type{Precision: 15, Scale: 2},
			&arrow.Decimal128Type{Precision: 30, Scale: 2}, &arrow.Decimal256Type{Precision: 60, Scale: 2},
		}},
		{`""`, `"` + long + `"`, long, []arrow.DataType{
			binary.String, binary.LargeString, binary.StringView, dictionaryOf(binary.String),
		}},
		{`"1"`, `"2"`, "2", []arrow.DataType{binary.StringView}},
		{`"AAA="`, `"/wA="`, []byte{0xff, 0}, []arrow.DataType{
			binary.Binary, binary.LargeBinary, binary.BinaryView, &arrow.FixedSizeBinaryType{ByteWidth: 2},
			dictionaryOf(binary.Binary),
		}},
		{`"1969-12-31"`, `"1970-01-01"`, gbtkit.Date(second), []arrow.DataType{fixed.Date32, fixed.Date64}},
		{`"00:00:00"`, `"00:00:01"`, gbtkit.TimeOfDay(second), []arrow.DataType{
			fixed.Time32s, fixed.Time32ms, fixed.Time64us, fixed.Time64ns,
		}},
		{`"1970-01-01T00:00:00Z"`, `"1970-01-01T00:00:01Z"`, second, []arrow.DataType{
			fixed.Timestamp_s, fixed.Timestamp_ms, fixed.Timestamp_us, fixed.Timestamp_ns,
		}},
		{`0`, `1000`, gbtkit.LocalTime(second), []arrow.DataType{&arrow.TimestampType{Unit: arrow.Millisecond}}},
		{`0`, `1`, time.Second, []arrow.DataType{fixed.Duration_s, fixed.Duration_ns}},
	} {
		for _, dtype := range test.types {
			t.Run(dtype.String(), func(t *testing.T) {
				field := arrow.Field{Name: "x", Type: dtype, Nullable: true}
				rows := fmt.Sprintf(`[{"x": %[1]s}, {"x": %[2]s}, {"x": null}, {"x": %[1]s}]`, test.first, test.second)
				record := recordOf(t, memory.DefaultAllocator, rows, field)
				bucketizer := must(gbtkit.Fit(gbtarrow.Batch(record), 255, nil, nil))
				defer bucketizer.Close()
				missing, tail := must(bucketizer.Feature(0)).MissingID, record.NewSlice(1, 4)
				defer tail.Release()
				expectIDs(t, bucketizer, record, 0, 1, missing, 0)
				expectIDs(t, bucketizer, tail, 1, missing, 0)
				expectIDs(t, bucketizer, recordOf(t, memory.DefaultAllocator, `[]`, field))
				expectIDs(t, bucketizer, recordOf(t, memory.DefaultAllocator, `[{}]`, field), missing)
				var id [1]int32
				if err := bucketizer.BucketizeNamedRow(map[string]any{"x": test.secondInGo}, id[:]); err != nil || id[0] != 1 {
					t.Errorf("a single row got the id %d and the error %v", id[0], err)
				}
			})
		}
	}
}

type (
	tagType  struct{ arrow.ExtensionBase }
	tagArray struct{ array.ExtensionArrayBase }
)

func (*tagType) ArrayType() reflect.Type                                           { return reflect.TypeFor[tagArray]() }
func (*tagType) ExtensionName() string                                             { return "tag" }
func (*tagType) Serialize() string                                                 { return "" }
func (t *tagType) ExtensionEquals(other arrow.ExtensionType) bool                  { return other == t }
func (t *tagType) Deserialize(arrow.DataType, string) (arrow.ExtensionType, error) { return t, nil }

func TestExtensionsCountAsTheirStorage(t *testing.T) {
	for _, storage := range []arrow.DataType{arrow.BinaryTypes.String, dictionaryOf(arrow.BinaryTypes.String)} {
		plain := recordOf(t, memory.DefaultAllocator, `[{"x": "a"}, {"x": "b"}, {"x": "b"}]`, arrow.Field{Name: "x", Type: storage})
		tags := array.NewExtensionArrayWithStorage(&tagType{arrow.ExtensionBase{Storage: storage}}, plain.Column(0))
		defer tags.Release()
		record := array.NewRecordBatch(arrow.NewSchema([]arrow.Field{{Name: "x", Type: tags.DataType()}}, nil), []arrow.Array{tags}, 3)
		defer record.Release()
		bucketizer := must(gbtkit.Fit(gbtarrow.Batch(record), 255, nil, nil))
		defer bucketizer.Close()
		expectIDs(t, bucketizer, record, 1, 0, 0)
	}
}

func TestOtherTypesAreIgnoredOrNamed(t *testing.T) {
	text := arrow.Field{Name: "text", Type: dictionaryOf(arrow.BinaryTypes.String), Nullable: true}
	fields := []arrow.Field{
		{Name: "list", Type: arrow.ListOf(text.Type)},
		{Name: "struct", Type: arrow.StructOf(text)},
		{Name: "map", Type: arrow.MapOf(arrow.BinaryTypes.String, age.Type)},
		{Name: "union", Type: arrow.DenseUnionOf([]arrow.Field{age}, []arrow.UnionTypeCode{0})},
		{Name: "runs", Type: arrow.RunEndEncodedOf(age.Type, age.Type)},
		{Name: "interval", Type: arrow.FixedWidthTypes.MonthInterval},
		age,
	}
	record := recordOf(t, memory.DefaultAllocator, `[{"list": ["a"], "struct": {"text": "b"}, "map": [{"key": "c", "value": 1}],
		"union": [0, 1], "runs": 1, "interval": {"months": 1}, "age": 7}]`, fields...)
	bucketizer := must(gbtkit.Fit(gbtarrow.Batch(record), 2, &gbtkit.QuantileOptions{FeatureNames: []string{"age"}}, nil))
	defer bucketizer.Close()
	expectIDs(t, bucketizer, record, 0)

	err := newResource(t, len(fields)).Add(gbtarrow.Batch(record))
	for _, field := range fields[:len(fields)-1] {
		if !errors.Is(err, gbtkit.ErrTypeMismatch) || !strings.Contains(err.Error(), field.Name) {
			t.Errorf("%s is not refused by name in %v", field.Name, err)
		}
	}
}

func TestAColumnOfNulls(t *testing.T) {
	bucketizer := must(gbtkit.Fit(gbtarrow.Batch(recordOf(t, memory.DefaultAllocator, people, age)), 255, nil, nil))
	defer bucketizer.Close()
	nulls := arrow.NewSchema([]arrow.Field{{Name: "age", Type: arrow.Null, Nullable: true}}, nil)
	expectIDs(t, bucketizer, array.NewRecordBatch(nulls, []arrow.Array{array.NewNull(2)}, 2), 3, 3)
}
