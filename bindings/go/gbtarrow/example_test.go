package gbtarrow_test

import (
	"fmt"
	"log"

	"gbtkit.invalid/gbtkit"
	"gbtkit.invalid/gbtkit/gbtarrow"
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

func ExampleBatch() {
	schema := arrow.NewSchema([]arrow.Field{{Name: "age", Type: arrow.PrimitiveTypes.Int32, Nullable: true}}, nil)
	builder := array.NewRecordBuilder(memory.DefaultAllocator, schema)
	defer builder.Release()
	builder.Field(0).(*array.Int32Builder).AppendValues([]int32{40, 0, 25}, []bool{true, false, true})
	record := builder.NewRecordBatch()
	defer record.Release()

	bucketizer, err := gbtkit.Fit(gbtarrow.Batch(record), 255, nil, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer bucketizer.Close()
	ids := make([]uint8, 3)
	if err := bucketizer.Bucketize(gbtarrow.Batch(record), gbtkit.Matrix(ids, 3, 1), nil); err != nil {
		log.Fatal(err)
	}
	fmt.Println(ids)
	// Output: [1 2 0]
}
