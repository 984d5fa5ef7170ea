// Ids writes the ids of a Parquet file's rows to the standard output, a byte for each feature.
//
//	ids BUCKETIZER.gbt TABLE.parquet
package main

import (
	"context"
	"log"
	"os"

	"gbtkit.invalid/gbtkit"
	"gbtkit.invalid/gbtkit/gbtarrow"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: ids BUCKETIZER.gbt TABLE.parquet")
	}
	bucketizer := must(gbtkit.LoadBucketizer(must(os.ReadFile(os.Args[1]))))
	defer bucketizer.Close()
	source := must(file.OpenParquetFile(os.Args[2], false))
	defer source.Close()
	table := must(pqarrow.NewFileReader(source, pqarrow.ArrowReadProperties{BatchSize: 65536}, memory.DefaultAllocator))
	reader := must(table.GetRecordReader(context.Background(), nil, nil))
	defer reader.Release()
	for reader.Next() {
		batch := reader.RecordBatch()
		rows, features := int(batch.NumRows()), bucketizer.NumFeatures()
		ids := make([]uint8, rows*features)
		check(bucketizer.Bucketize(gbtarrow.Batch(batch), gbtkit.Matrix(ids, rows, features), nil))
		must(os.Stdout.Write(ids))
	}
	check(reader.Err())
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
