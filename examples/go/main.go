// Buckets fits a table with text and gaps, and prints the bucket ids of its rows.
package main

import (
	"fmt"
	"log"
	"math"

	"gbtkit.invalid/gbtkit"
)

func main() {
	known := gbtkit.Vector([]bool{true, true, true, false})
	table := gbtkit.DescribedColumns{
		{Name: "origin", Text: []string{"SFO", "JFK", "SFO", ""}, Valid: known},
		{Name: "delay", Values: gbtkit.Vector([]float64{-4, math.NaN(), 25, 90})},
	}
	bucketizer, err := gbtkit.Fit(table, 255, nil, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer bucketizer.Close()
	ids := make([]uint8, 4*2)
	if err := bucketizer.Bucketize(table, gbtkit.Matrix(ids, 4, 2), nil); err != nil {
		log.Fatal(err)
	}
	fmt.Println(ids)
}
