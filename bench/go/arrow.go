package main

import (
	"math"
	"slices"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

// recordOf takes over columns that follow one another, and turns each NaN into a null.
func recordOf(values []float32, rows int) arrow.RecordBatch {
	var fields []arrow.Field
	var columns []arrow.Array
	for column := range slices.Chunk(values, rows) {
		valid, nulls := make([]byte, bitutil.BytesForBits(int64(rows))), 0
		for row, value := range column {
			if math.IsNaN(float64(value)) {
				column[row] = 0
				nulls++
			} else {
				bitutil.SetBit(valid, row)
			}
		}
		field := arrow.Field{Name: strconv.Itoa(len(fields)), Type: arrow.PrimitiveTypes.Float32, Nullable: true}
		buffers := []*memory.Buffer{memory.NewBufferBytes(valid), memory.NewBufferBytes(reinterpret[byte](column))}
		fields = append(fields, field)
		columns = append(columns, array.NewFloat32Data(array.NewData(field.Type, rows, buffers, nil, nulls, 0)))
	}
	return array.NewRecordBatch(arrow.NewSchema(fields, nil), columns, int64(rows))
}
