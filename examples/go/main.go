// Buckets cuts a small table into buckets, and prints the bucket ids of its rows.
package main

import (
	"fmt"
	"log"
	"math"
	"slices"

	"gbtkit.invalid/gbtkit"
)

func bucketize(values []float32, ids []uint8, rows, features, buckets int) error {
	table := gbtkit.Matrix(values, rows, features)
	bucketizer, err := gbtkit.Fit(table, buckets, nil, nil)
	if err != nil {
		return err
	}
	defer bucketizer.Close()
	return bucketizer.Bucketize(table, gbtkit.Matrix(ids, rows, features), nil)
}

func main() {
	const rows, features, buckets = 4, 2, 2
	values := []float32{
		0.5, 10,
		2.5, 30,
		1.5, float32(math.NaN()),
		3.5, 10,
	}
	ids := make([]uint8, len(values))
	if err := bucketize(values, ids, rows, features, buckets); err != nil {
		log.Fatal(err)
	}
	for row := range slices.Chunk(ids, features) {
		fmt.Println(row)
	}
}
