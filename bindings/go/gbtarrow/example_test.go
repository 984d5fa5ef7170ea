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

	resource, err := gbtkit.NewQuantileResource(1, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer resource.Close()
	if err := resource.Fit(gbtarrow.Batch(record), 255, nil); err != nil {
		log.Fatal(err)
	}
	ids := make([]uint8, 3)
	if err := resource.Bucketize(gbtarrow.Batch(record), gbtkit.Matrix(ids, 3, 1)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(ids)
	// Output: [1 2 0]
}
