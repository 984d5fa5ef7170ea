// Package gbtarrow lets gbtkit read the record batches of arrow-go in place. It is a module of its
// own, so that gbtkit depends on nothing.
//
// A feature may be of any type but an interval, a run-end encoding or a nested one. Text and binary
// columns are categories, a dictionary counts as its values, and null is missing. Named features pick
// their columns and ignore the rest, whatever their types. Otherwise the first batch names them.
package gbtarrow

import (
	"iter"
	"runtime"
	"unsafe"

	"gbtkit.invalid/gbtkit"
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/cdata"
)

// Batch returns record as a batch. It borrows the record, so it needs no release, and is valid
// until the record is released. Any allocator will do.
func Batch(record arrow.RecordBatch) gbtkit.Arrow {
	return Weighted(record, "")
}

// Weighted is [Batch] where the named column holds weights and is not a feature.
func Weighted(record arrow.RecordBatch, weightColumn string) gbtkit.Arrow {
	return gbtkit.Arrow{
		Export:       func() (schema, array unsafe.Pointer, done func()) { return export(record) },
		WeightColumn: weightColumn,
	}
}

// Batches yields the rest of reader for [gbtkit.QuantileResource.AddAll]. The column that
// weightColumn names, unless that is "", holds weights.
func Batches(reader array.RecordReader, weightColumn string) iter.Seq2[gbtkit.Batch, error] {
	return func(yield func(gbtkit.Batch, error) bool) {
		for reader.Next() {
			if !yield(Weighted(reader.RecordBatch(), weightColumn), nil) {
				return
			}
		}
		if err := reader.Err(); err != nil {
			yield(nil, err)
		}
	}
}

func export(record arrow.RecordBatch) (_, _ unsafe.Pointer, done func()) {
	// cdata stores pointers to the buffers in C memory, which cgo allows only while they are pinned.
	var pinner runtime.Pinner
	for _, column := range record.Columns() {
		pin(&pinner, column.Data())
	}
	schema, columns := new(cdata.CArrowSchema), new(cdata.CArrowArray)
	cdata.ExportArrowRecordBatch(record, columns, schema)
	return unsafe.Pointer(schema), unsafe.Pointer(columns), func() {
		cdata.ReleaseCArrowArray(columns)
		cdata.ReleaseCArrowSchema(schema)
		pinner.Unpin()
	}
}

func pin(pinner *runtime.Pinner, data arrow.ArrayData) {
	for _, buffer := range data.Buffers() {
		if buffer != nil && buffer.Len() > 0 {
			pinner.Pin(&buffer.Bytes()[0])
		}
	}
	for _, child := range data.Children() {
		pin(pinner, child)
	}
	if dictionary, _ := data.Dictionary().(*array.Data); dictionary != nil {
		pin(pinner, dictionary)
	}
}
