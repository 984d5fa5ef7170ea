package main

import (
	"os"
	"path/filepath"
	"strings"

	"gbtkit.invalid/gbtkit"
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"
)

func writeFlights(path string) {
	schema := arrow.NewSchema([]arrow.Field{
		{Name: "origin", Type: arrow.BinaryTypes.String},
		{Name: "distance", Type: arrow.PrimitiveTypes.Int32},
		{Name: "time_hour", Type: arrow.FixedWidthTypes.Timestamp_s},
		{Name: "fare", Type: &arrow.Decimal128Type{Precision: 15, Scale: 2}, Nullable: true},
	}, nil)
	record, _, err := array.RecordFromJSON(memory.DefaultAllocator, schema, strings.NewReader(`[
		{"origin": "LGA", "distance": 200, "time_hour": "2013-06-01T09:00:00Z", "fare": "80.50"},
		{"origin": "LGA", "distance": 762, "time_hour": "2013-06-01T10:00:00Z", "fare": "120.25"},
		{"origin": "JFK", "distance": 1089, "time_hour": "2013-06-01T11:00:00Z", "fare": "199.99"},
		{"origin": "LGA", "distance": 1400, "time_hour": "2013-06-01T11:00:00Z", "fare": null}
	]`))
	check(err)
	const rowsPerGroup = 3
	table := array.NewTableFromRecords(schema, []arrow.RecordBatch{record})
	check(pqarrow.WriteTable(table, must(os.Create(path)), rowsPerGroup, nil, pqarrow.DefaultWriterProps()))
}

// JFK is the second commonest origin, 1089 the third distance, and 09:00 the first time. The fare is
// missing, whose id comes after those of the three fares.
func Example() {
	folder := must(os.MkdirTemp("", "flights"))
	defer os.RemoveAll(folder)
	table, model := filepath.Join(folder, "flights.parquet"), filepath.Join(folder, "model.bin")
	writeFlights(table)
	for _, exact := range []bool{false, true} {
		fit(table, model, &gbtkit.QuantileOptions{Exact: exact})
		serve(model)
	}
	// Output:
	// [1 2 0 3]
	// [1 2 0 3]
}
