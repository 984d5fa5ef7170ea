// Parquet fits every column of a Parquet file, saves the model, and serves one flight from it.
//
//	parquet [-exact] TABLE.parquet MODEL.bin
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"time"

	"gbtkit.invalid/gbtkit"
	"gbtkit.invalid/gbtkit/gbtarrow"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"
)

func fit(tablePath, modelPath string, options *gbtkit.QuantileOptions) {
	source := must(file.OpenParquetFile(tablePath, false))
	defer source.Close()
	table := must(pqarrow.NewFileReader(source, pqarrow.ArrowReadProperties{BatchSize: 65536}, memory.DefaultAllocator))
	resource := must(gbtkit.NewQuantileResource(must(table.Schema()).NumFields(), options))
	defer resource.Close()
	for again := true; again; again = resource.NeedsPass() { // Once, unless the options say Exact.
		reader := must(table.GetRecordReader(context.Background(), nil, nil))
		check(resource.AddAll(gbtarrow.Batches(reader, "")))
		reader.Release()
		check(resource.Flush(255, nil))
	}
	model := must(resource.Bucketizer())
	defer model.Close()
	check(os.WriteFile(modelPath, must(model.MarshalBinary()), 0o666))
}

func serve(modelPath string) {
	model := must(gbtkit.LoadBucketizer(must(os.ReadFile(modelPath))))
	defer model.Close()
	row := map[string]any{"origin": "JFK", "distance": 1089, "time_hour": time.Date(2013, 6, 1, 9, 0, 0, 0, time.UTC)}
	ids := make([]int32, model.NumFeatures())
	check(model.BucketizeNamedRow(row, ids))
	fmt.Println(ids)
}

func main() {
	exact := flag.Bool("exact", false, "make the model depend on the rows alone, in several passes")
	if flag.Parse(); flag.NArg() != 2 {
		log.Fatal("usage: parquet [-exact] TABLE.parquet MODEL.bin")
	}
	fit(flag.Arg(0), flag.Arg(1), &gbtkit.QuantileOptions{Exact: *exact})
	serve(flag.Arg(1))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](result T, err error) T {
	check(err)
	return result
}
