package gbtkit_test

import (
	"errors"
	"fmt"
	"log"
	"math"
	"slices"
	"time"

	"gbtkit.invalid/gbtkit"
)

func Example() {
	const rows, features = 4, 2
	table := gbtkit.Matrix([]float32{0.5, 10, 2.5, 30, 1.5, 20, 3.5, 10}, rows, features)
	bucketizer, err := gbtkit.Fit(table, 255, nil, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer bucketizer.Close()
	ids := make([]uint8, rows*features)
	if err := bucketizer.Bucketize(table, gbtkit.Matrix(ids, rows, features), nil); err != nil {
		log.Fatal(err)
	}
	fmt.Println(ids)
	// Output: [0 0 2 2 1 1 3 0]
}

func ExampleFeatureSpec() {
	table := gbtkit.DescribedColumns{
		{Values: gbtkit.Vector([]int{10, 20, 0}), Valid: gbtkit.Vector([]bool{true, true, false})},
		{Values: gbtkit.Vector([]int32{19000, 19007, 19007}), Unit: gbtkit.UnitDateDays},
	}
	specs := []gbtkit.FeatureSpec{
		{Name: "price", DType: gbtkit.TypeFloat64, MissingValues: gbtkit.Values(-999)},
		{Name: "sold", ForcedCuts: gbtkit.Values(gbtkit.Date(time.Date(2022, 1, 10, 0, 0, 0, 0, time.UTC)))},
	}
	bucketizer, err := gbtkit.Fit(table, 2, &gbtkit.QuantileOptions{Specs: specs}, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer bucketizer.Close()
	if sold, found := bucketizer.FindFeature("sold"); found {
		fmt.Println(bucketizer.Thresholds[int32](sold))
	}
	// Output: [19003] <nil>
}

func ExampleTransaction() {
	parts := []gbtkit.View{gbtkit.Matrix([]float32{6, 1}, 2, 1), gbtkit.Matrix([]float32{3}, 1, 1)}
	resource, err := gbtkit.NewQuantileResource(1, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer resource.Close()
	transaction, err := resource.Begin()
	if err != nil {
		log.Fatal(err)
	}
	defer transaction.Close()
	for _, part := range parts {
		if err := transaction.Add(part); err != nil {
			log.Fatal(err)
		}
	}
	if err := transaction.Commit(); err != nil {
		log.Fatal(err)
	}
	fmt.Println(resource.Quantiles(0, 0, 0.5, 1))
	// Output: [1 3 6] <nil>
}

func ExampleQuantileResource_AddAll() {
	resource, err := gbtkit.NewQuantileResource(1, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer resource.Close()
	err = resource.AddAll(func(yield func(gbtkit.Batch, error) bool) {
		for part := range slices.Chunk([]float64{9, 2, 7, 4, 5}, 2) {
			if !yield(gbtkit.Columns{gbtkit.Vector(part)}, nil) {
				return
			}
		}
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(resource.Quantiles(0, 0, 0.5, 1))
	// Output: [2 5 9] <nil>
}

func ExampleQuantileResource_NeedsPass() {
	parts := []gbtkit.View{gbtkit.Matrix([]float32{6, 1, 4}, 3, 1), gbtkit.Matrix([]float32{3, 5, 2}, 3, 1)}
	resource, err := gbtkit.NewQuantileResource(1, &gbtkit.QuantileOptions{Exact: true})
	if err != nil {
		log.Fatal(err)
	}
	defer resource.Close()
	for again := true; again; again = resource.NeedsPass() {
		for _, part := range parts {
			if err := resource.Add(part); err != nil {
				log.Fatal(err)
			}
		}
		if err := resource.Flush(3, nil); err != nil {
			log.Fatal(err)
		}
	}
	ids := make([]uint8, 3)
	if err := resource.Bucketize(parts[0], gbtkit.Matrix(ids, 3, 1)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(ids)
	// Output: [2 0 1]
}

func ExampleBucketizeRow() {
	lists := []gbtkit.View{gbtkit.Vector([]float64{18, 65}), gbtkit.Vector([]float64{0.5})}
	bucketizer, err := gbtkit.NewBucketizer(lists, &gbtkit.BucketizerOptions{Rule: gbtkit.LowerEdge})
	if err != nil {
		log.Fatal(err)
	}
	defer bucketizer.Close()
	var ids [2]uint8
	if err := gbtkit.BucketizeRow(bucketizer, []float64{40, math.NaN()}, ids[:]); err != nil {
		log.Fatal(err)
	}
	fmt.Println(ids)
	// Output: [1 2]
}

func ExampleRowLayout() {
	bucketizer, err := gbtkit.Fit(gbtkit.DescribedColumns{
		{Name: "city", Text: []string{"Oslo", "Lima", "Oslo"}},
		{Name: "start", Values: gbtkit.Vector([]int64{100, 200, 300}), Unit: gbtkit.UnitZonedSeconds},
	}, 255, nil, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer bucketizer.Close()
	layout, err := bucketizer.RowLayout("start", "city")
	if err != nil {
		log.Fatal(err)
	}
	var ids [2]int32
	if err := layout.BucketizeRow([]any{time.Unix(300, 0), "Lima"}, ids[:]); err != nil {
		log.Fatal(err)
	}
	fmt.Println(ids)
	// Output: [1 2]
}

func ExampleBucketizer_String() {
	bucketizer, err := gbtkit.Fit(gbtkit.DescribedColumns{
		{Name: "city", Text: []string{"Oslo", "Lima", "Oslo", "Kyiv"}},
		{Name: "age", Values: gbtkit.Vector([]int{20, 30, 30, 40})},
	}, 3, nil, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer bucketizer.Close()
	fmt.Print(bucketizer)
	// Output:
	// feature "city": 3 buckets of categories
	//         id     share  holds
	//          0    50.00%  "Oslo"
	//          1    25.00%  "Kyiv"
	//          2    25.00%  other
	//          3            missing, as were 0.00% of the rows
	//
	// feature "age": 3 buckets of numbers
	//         id     share  holds
	//          0    25.00%  <= 20
	//          1    50.00%  (20, 30]
	//          2    25.00%  > 30
	//          3            missing, as were 0.00% of the rows
}

func ExampleCSR() {
	matrix := gbtkit.CSR(3, 2, []int{0, 1, 1, 3}, []int{0, 0, 1}, []int64{-1, 2, 4})
	bucketizer, err := gbtkit.Fit(matrix, 255, nil, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer bucketizer.Close()
	for feature := range bucketizer.NumFeatures() {
		buckets, err := bucketizer.Feature(feature)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(gbtkit.Elements[int64](buckets.Boundaries))
	}
	// Output:
	// [-1 0 2] <nil>
	// [0 4] <nil>
}

func ExampleSliceOf() {
	built := gbtkit.SliceOf(gbtkit.From(1), gbtkit.Ellipsis(), gbtkit.NewAxis(), gbtkit.All().Step(-1))
	parsed := gbtkit.MustParseSlice("1:, ..., None, ::-1")
	fmt.Println(built.Shape(3, 4, 5))
	fmt.Println(parsed.Shape(3, 4, 5))
	// Output:
	// [2 4 1 5] <nil>
	// [2 4 1 5] <nil>
}

func ExampleVariable() {
	variable, err := gbtkit.NewVariable[int32](2, 3)
	if err != nil {
		log.Fatal(err)
	}
	defer variable.Close()
	if err := variable.Assign(gbtkit.MustParseSlice("1, ::-1"), gbtkit.Vector([]int32{1, 2, 3}), nil); err != nil {
		log.Fatal(err)
	}
	fmt.Println(variable.Get(gbtkit.Slice{}))
	// Output: [0 0 0 3 2 1] <nil>
}

func ExampleError() {
	err := gbtkit.Matrix(make([]float32, 5), 2, 3).Err()
	fmt.Println(errors.Is(err, gbtkit.ErrOutOfRange))
	// Output: true
}
