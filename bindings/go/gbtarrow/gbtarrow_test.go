package gbtarrow_test

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"gbtkit.invalid/gbtkit"
	"gbtkit.invalid/gbtkit/gbtarrow"
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/cdata"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/arrow/memory/mallocator"
)

var (
	age    = arrow.Field{Name: "age", Type: arrow.PrimitiveTypes.Int32, Nullable: true}
	member = arrow.Field{Name: "member", Type: arrow.FixedWidthTypes.Boolean, Nullable: true}
	weight = arrow.Field{Name: "weight", Type: arrow.PrimitiveTypes.Float64}
)

const people = `[
	{"age": 10, "member": true, "weight": 1},
	{"age": 20, "member": false, "weight": 2},
	{"age": null, "member": true, "weight": 4},
	{"age": 30, "member": null, "weight": 8}
]`

func must[T any](result T, err error) T {
	check(err)
	return result
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// recordOf fails the test if anything still holds the record at the end.
func recordOf(t *testing.T, allocator memory.Allocator, rows string, fields ...arrow.Field) arrow.RecordBatch {
	checked := memory.NewCheckedAllocator(allocator)
	record, _, err := array.RecordFromJSON(checked, arrow.NewSchema(fields, nil), strings.NewReader(rows))
	check(err)
	t.Cleanup(func() {
		record.Release()
		checked.AssertSize(t, 0)
	})
	return record
}

func newResource(t *testing.T, features int) *gbtkit.QuantileResource {
	resource := must(gbtkit.NewQuantileResource(features, nil))
	t.Cleanup(func() { resource.Close() })
	return resource
}

func TestColumnsAreMatchedByName(t *testing.T) {
	resource := newResource(t, 2)
	check(resource.Fit(gbtarrow.Batch(recordOf(t, memory.DefaultAllocator, people, age, member)), 4, nil))

	tail := recordOf(t, memory.DefaultAllocator, people, member, age).NewSlice(1, 4)
	defer tail.Release()
	ids := make([]uint8, 6)
	check(resource.Bucketize(gbtarrow.Batch(tail), gbtkit.Matrix(ids, 3, 2)))
	if want := []uint8{1, 0, 3, 1, 2, 2}; !slices.Equal(ids, want) {
		t.Errorf("got the ids %v, want %v", ids, want)
	}
}

func TestReadersAndStreams(t *testing.T) {
	for name, form := range map[string]struct {
		allocator memory.Allocator
		add       func(*gbtkit.QuantileResource, array.RecordReader) error
	}{
		"reader": {memory.DefaultAllocator, func(resource *gbtkit.QuantileResource, reader array.RecordReader) error {
			return resource.AddAll(gbtarrow.Batches(reader, "weight"))
		}},
		"C stream": {mallocator.NewMallocator(), func(resource *gbtkit.QuantileResource, reader array.RecordReader) error {
			var stream cdata.CArrowArrayStream
			cdata.ExportRecordReader(reader, &stream)
			defer cdata.ReleaseCArrowArrayStream(&stream)
			return resource.AddArrowStream(unsafe.Pointer(&stream), "weight")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			record := recordOf(t, form.allocator, people, weight, age)
			var parts []arrow.RecordBatch
			for _, rows := range [][2]int64{{0, 1}, {1, 1}, {1, 4}} {
				part := record.NewSlice(rows[0], rows[1])
				defer part.Release()
				parts = append(parts, part)
			}
			resource := newResource(t, 1)
			reader := must(array.NewRecordReader(record.Schema(), parts))
			defer reader.Release()
			check(form.add(resource, reader))
			got := must(resource.Stats(0))
			if got.Name != "age" || got.Rows != 4 || got.MissingRows != 1 || got.TotalWeight != 11 {
				t.Errorf("got %+v", got)
			}
		})
	}
}

// A busyReader does some work before each batch.
type busyReader struct {
	array.RecordReader
	work func()
}

func (reader busyReader) Next() bool {
	reader.work()
	return reader.RecordReader.Next()
}

// streamOf returns a C stream that gives record twice.
func streamOf(t *testing.T, record arrow.RecordBatch, work func()) *cdata.CArrowArrayStream {
	reader := must(array.NewRecordReader(record.Schema(), []arrow.RecordBatch{record, record}))
	defer reader.Release()
	stream := new(cdata.CArrowArrayStream)
	cdata.ExportRecordReader(busyReader{reader, work}, stream)
	t.Cleanup(func() { cdata.ReleaseCArrowArrayStream(stream) })
	return stream
}

// descend makes the stack of its goroutine grow, and so move.
func descend(depth int) int {
	if depth == 0 {
		return 0
	}
	return descend(depth-1) + 1
}

func TestStreamInALocalVariable(t *testing.T) {
	record := recordOf(t, mallocator.NewMallocator(), people, age)
	resource, local := newResource(t, 1), *streamOf(t, record, func() { descend(10_000) })
	before := uintptr(unsafe.Pointer(&local))
	check(resource.AddArrowStream(unsafe.Pointer(&local), ""))
	if uintptr(unsafe.Pointer(&local)) != before {
		t.Error("the stream moved while C held its address")
	}
	if rows := must(resource.Stats(0)).Rows; rows != 8 {
		t.Errorf("got %d rows, want 8", rows)
	}
}

// A deadlock hangs here.
func TestAStreamsProducerMayUseTheResource(t *testing.T) {
	record, resource := recordOf(t, mallocator.NewMallocator(), people, age), newResource(t, 1)
	addOnce := sync.OnceFunc(func() { check(resource.Add(gbtarrow.Batch(record))) })
	check(resource.AddArrowStream(unsafe.Pointer(streamOf(t, record, addOnce)), ""))
	if rows := must(resource.Stats(0)).Rows; rows != 12 {
		t.Errorf("got %d rows, want 12", rows)
	}
}

type failingReader struct {
	array.RecordReader
	err error
}

func (reader failingReader) Err() error { return reader.err }

func TestFailingReaderAddsNothing(t *testing.T) {
	record := recordOf(t, memory.DefaultAllocator, people, age)
	reader := failingReader{must(array.NewRecordReader(record.Schema(), []arrow.RecordBatch{record})), errors.New("torn page")}
	defer reader.Release()
	resource := newResource(t, 1)
	if err := resource.AddAll(gbtarrow.Batches(reader, "")); !errors.Is(err, reader.err) {
		t.Errorf("got %v, want the reader's error", err)
	}
	if rows := must(resource.Stats(0)).Rows; rows != 0 {
		t.Errorf("%d rows were added", rows)
	}
}

func TestAnnotationsKeepTheWeightColumn(t *testing.T) {
	batch := gbtarrow.Weighted(recordOf(t, memory.DefaultAllocator, people, age, weight), "weight")
	resource := newResource(t, 1)
	check(resource.Add(gbtkit.Annotated{Rows: batch}))
	if got := must(resource.Stats(0)).TotalWeight; got != 11 {
		t.Errorf("got the weight %v, want 11", got)
	}
}
