package gbtkit_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"gbtkit.invalid/gbtkit"
)

func TestIDsMatchASearch(t *testing.T) {
	const rows, features = 5000, 3
	values := randomFloats(1, rows*features)
	table := gbtkit.Matrix(values, rows, features)
	resource := fitted(t, table, features, 255)
	boundaries := boundariesOf[float32](resource)
	want := make([]int32, len(values))
	for i, value := range values {
		id, _ := slices.BinarySearch(boundaries[i%features], value)
		want[i] = int32(id)
	}
	expect(t, idsOf(resource, table, rows), want)

	row := make([]int32, features)
	check(gbtkit.BucketizeRow(closing(t, must(resource.Bucketizer())), values[:features], row))
	expect(t, row, want[:features])
}

func TestErrorsCarryTheCodeAndMessage(t *testing.T) {
	err := newResource(t, 1, nil).Add(gbtkit.Weighted{Rows: column(1, 2), Weights: gbtkit.Vector([]float64{1, -3})})
	refusal, ok := errors.AsType[*gbtkit.Error](fmt.Errorf("wrapped: %w", err))
	if !ok {
		t.Fatalf("got %v", err)
	}
	expect(t, refusal.Code, gbtkit.ErrInvalidArgument)
	expect(t, err.Error(), "gbtkit: "+refusal.Message+" (GBT_INVALID_ARGUMENT)")
	expectError(t, err, gbtkit.ErrInvalidArgument, "-3")
	expect(t, errors.Is(err, gbtkit.ErrOutOfRange), false)
}

func TestErrorsCarryTheRowAndFeature(t *testing.T) {
	placeOf := func(err error) [2]int {
		refusal, _ := errors.AsType[*gbtkit.Error](err)
		return [2]int{refusal.Row, refusal.Feature}
	}
	resource := newResource(t, 2, &gbtkit.QuantileOptions{Specs: []gbtkit.FeatureSpec{{}, {DType: gbtkit.TypeInt64}}})
	table := gbtkit.Matrix([]float64{1, 2, 3, 4, 5, 6.5}, 3, 2)
	expect(t, placeOf(resource.Add(gbtkit.Weighted{Rows: table, Weights: gbtkit.Vector([]float64{1, 1, -3})})), [2]int{2, -1})
	expect(t, placeOf(resource.Add(table))[1], 1)
	expect(t, placeOf(resource.Add(nil)), [2]int{-1, -1})
	expect(t, placeOf(gbtkit.ErrClosed), [2]int{-1, -1})
}

func TestVersionNumber(t *testing.T) {
	number := gbtkit.VersionNumber()
	expect(t, fmt.Sprintf("%d.%d.%d", number/10000, number/100%100, number%100), gbtkit.Version())
}

func TestEachFitGivesTheSameBucketizer(t *testing.T) {
	table := gbtkit.ColumnMajor([]float64{1, 2, 3, 4, 1, 2, 3, 4}, 4, 2)
	options := &gbtkit.QuantileOptions{MissingID: new(int32(9)), FeatureNames: []string{"a", "b"}}
	for mode, want := range map[gbtkit.CutMode][][]float64{
		gbtkit.CutBalanced: {{2.5, 4}, {1.5, 2.5, 3.5, 4}},
		gbtkit.CutObserved: {{2, 4}, {1, 2, 3, 4}},
	} {
		resource, cuts := newResource(t, 2, options), &gbtkit.FlushOptions{Mode: mode, BucketsPerFeature: []int{2, 4}}
		handedBack := closing(t, must(resource.FitBucketizer(table, 0, cuts)))
		expect(t, boundariesOf[float64](resource), want)
		saved := must(closing(t, must(resource.Bucketizer())).MarshalBinary())
		expect(t, must(handedBack.MarshalBinary()), saved)
		expect(t, must(closing(t, must(gbtkit.Fit(table, 0, options, cuts))).MarshalBinary()), saved)
	}
}

func TestCloneAndReset(t *testing.T) {
	original := fitted(t, column(1, 2, 3), 1, 3)
	clone := closing(t, must(original.Clone()))
	expect(t, must(clone.MarshalBinary()), must(original.MarshalBinary()))
	check(original.Reset())
	expect(t, []int64{must(original.Stats(0)).Rows, must(clone.Stats(0)).Rows}, []int64{0, 3})
	expect(t, idsOf(original, column(3), 1), []int32{2})

	bucketizer := must(original.Bucketizer())
	twin := closing(t, must(bucketizer.Clone()))
	check(bucketizer.Close())
	expect(t, must(twin.Feature(0)).NumBuckets, 3)
}

func TestOptions(t *testing.T) {
	expect(t, newResource(t, 1, nil).Epsilon(), gbtkit.DefaultEpsilon)
	expect(t, newResource(t, 1, &gbtkit.QuantileOptions{Epsilon: gbtkit.MinEpsilon}).Epsilon(), gbtkit.MinEpsilon)
	tooFine := &gbtkit.QuantileOptions{Epsilon: math.Nextafter(gbtkit.MinEpsilon, 0)}
	expectError(t, errorOf(gbtkit.NewQuantileResource(1, tooFine)), gbtkit.ErrLimitExceeded, "epsilon")
	expect(t, newResource(t, 1, &gbtkit.QuantileOptions{MaxBuckets: 1024}).Epsilon(), 1.0/8192)

	resource := newResource(t, 2, &gbtkit.QuantileOptions{MissingID: new(int32(0)), FeatureNames: []string{"a", "é"}})
	expectError(t, resource.SetMaxThreads(-1), gbtkit.ErrInvalidArgument, "max_threads")
	check(resource.SetMaxThreads(math.MaxInt))
	table := gbtkit.ColumnMajor([]float64{1, 2, 3, 4, 1, 2, 3, 4}, 4, 2)
	expect(t, resource.IsReady(), false)
	check(resource.Fit(table, 0, &gbtkit.FlushOptions{BucketsPerFeature: []int{2, 4}, ResetStreams: true}))
	expect(t, resource.IsReady(), true)
	expect(t, boundariesOf[float64](resource), [][]float64{{2.5, 4}, {1.5, 2.5, 3.5, 4}})
	expect(t, idsOf(resource, gbtkit.Matrix([]float64{4, nan}, 1, 2), 1), []int32{1, 0})
	stats := must(resource.Stats(1))
	expect(t, []any{stats.Name, stats.Rows}, []any{"é", int64(0)})
}

func TestListsHaveAnItemForEachFeature(t *testing.T) {
	table := gbtkit.Matrix([]float32{1, 2}, 1, 2)
	for _, names := range [][]string{{"a"}, {"a", "b", "c"}} {
		options := &gbtkit.QuantileOptions{FeatureNames: names}
		expectError(t, errorOf(gbtkit.NewQuantileResource(2, options)), gbtkit.ErrShapeMismatch, "specs")
		expectError(t, errorOf(gbtkit.MakeQuantileSummaries(table, options)), gbtkit.ErrShapeMismatch, "")
		expectError(t, errorOf(gbtkit.Fit(table, 2, options, nil)), gbtkit.ErrShapeMismatch, "")
		lists := slices.Repeat([]gbtkit.View{gbtkit.Vector([]float32{1})}, 2)
		expectError(t, errorOf(gbtkit.NewBucketizer(lists, &gbtkit.BucketizerOptions{FeatureNames: names})),
			gbtkit.ErrShapeMismatch, "specs")
	}
	for _, counts := range [][]int{{2}, {2, 2, 2}} {
		cuts := &gbtkit.FlushOptions{BucketsPerFeature: counts}
		expectError(t, newResource(t, 2, nil).Fit(table, 0, cuts), gbtkit.ErrShapeMismatch, "count")
		expectError(t, errorOf(gbtkit.Fit(table, 0, nil, cuts)), gbtkit.ErrShapeMismatch, "count")
	}
	bucketizer := closing(t, must(fitted(t, table, 2, 2).Bucketizer()))
	expectError(t, gbtkit.BucketizeRow(bucketizer, []float32{1}, make([]uint8, 2)), gbtkit.ErrShapeMismatch, "")
	expectError(t, gbtkit.BucketizeRow(bucketizer, []float32{1, 2}, make([]uint8, 1)), gbtkit.ErrShapeMismatch, "")
}

func TestQueries(t *testing.T) {
	resource := newResource(t, 3, nil)
	check(resource.Add(gbtkit.Weighted{Weights: gbtkit.Scalar(0.5), Rows: gbtkit.Columns{
		gbtkit.Vector([]float32{0.7, float32(nan), 0.1}),
		gbtkit.Vector([]int64{math.MinInt64 + 1, 0, 0}),
		gbtkit.Vector([]uint64{math.MaxUint64, 1, 2}),
	}}))
	stats := must(resource.Stats(0))
	expect(t, stats.CertifiedError < 1e-12, true)
	stats.CertifiedError = 0
	expect(t, fmt.Sprint(stats), "{ 3 1 1 0.1 0.7 0 2 true}")
	expect(t, stats.Max.Any(), any(float32(0.7)))
	lowest, highest := must(resource.Quantiles(1, 0))[0], must(resource.Quantiles(2, 0.5, 1))[1]
	expect(t, []any{lowest.Any(), lowest.Float64(), lowest.DType()}, []any{int64(math.MinInt64 + 1), -0x1p63, gbtkit.TypeInt64})
	expect(t, []any{highest.Any(), highest.Float64()}, []any{uint64(math.MaxUint64), 0x1p64})
	expect(t, must(resource.Ranks(2, gbtkit.Vector([]int{0, 2}))), []float64{0, 1})
	expect(t, must(resource.Quantiles(0)), []gbtkit.Value{})
	expectError(t, errorOf(resource.Stats(3)), gbtkit.ErrOutOfRange, "3")
}

func TestSummariesOutliveTheirResource(t *testing.T) {
	source := fitted(t, gbtkit.Columns{gbtkit.Vector([]float64{5, nan, 5, 8}), gbtkit.Vector([]float64{nan, nan, nan, nan})}, 2, 2)
	summaries := must(source.FlushSummaries())
	check(source.Close())
	expect(t, must(gbtkit.Elements[float64](summaries[0].Values)), []float64{5, 8})
	expect(t, must(gbtkit.Elements[float64](summaries[0].Ranks)), []float64{2, 0, 2, 1, 2, 3})
	expect(t, summaries[1].Ranks.Shape(), []int{0, 3})
	target := newResource(t, 2, nil)
	check(target.AddSummaries(summaries))
	expect(t, fmt.Sprint(must(target.Stats(0))), "{ 4 1 3 5 8 0 2 true}")
}

func TestSavedBytes(t *testing.T) {
	resource := fitted(t, column(3, 1, 2), 1, 2)
	for _, test := range []struct{ original, zero savedHandle }{
		{resource, new(gbtkit.QuantileResource)},
		{closing(t, must(resource.Bucketizer())), new(gbtkit.Bucketizer)},
	} {
		saved, loaded := must(test.original.MarshalBinary()), test.zero
		expectError(t, errorOf(loaded.MarshalBinary()), gbtkit.ErrFailedPrecondition, "zero value")
		check(loaded.UnmarshalBinary(saved))
		check(loaded.UnmarshalBinary(saved))
		expectError(t, loaded.UnmarshalBinary(saved[:len(saved)-1]), gbtkit.ErrCorruptData, "")
		expectError(t, loaded.UnmarshalBinary(nil), gbtkit.ErrCorruptData, "")
		expect(t, must(loaded.MarshalBinary()), saved)
		check(loaded.Close())
		expectError(t, loaded.UnmarshalBinary(saved), gbtkit.ErrClosed, "")
	}
}

func TestBucketizerFromLists(t *testing.T) {
	bucketizer := closing(t, must(gbtkit.NewBucketizer([]gbtkit.View{gbtkit.Vector([]int64{10, 20})},
		&gbtkit.BucketizerOptions{Rule: gbtkit.LowerEdge, MissingID: new(int32(99)), FeatureNames: []string{"age"}})))
	buckets := must(bucketizer.Feature(0))
	check(bucketizer.Close())
	expect(t, must(gbtkit.Elements[int64](buckets.Boundaries)), []int64{10, 20})
	buckets.Boundaries, buckets.MissingShare = gbtkit.View{}, 0 // NaN equals nothing.
	expect(t, buckets, gbtkit.FeatureBuckets{Name: "age", Rule: gbtkit.LowerEdge, NumBuckets: 3, MissingID: 99})
}

func TestExactModeAcrossWorkers(t *testing.T) {
	const rows, buckets = 20_000, 5
	values := randomFloats(6, rows)
	sorted := slices.Sorted(slices.Values(values))
	want := [][]float32{{sorted[0], sorted[rows/4], sorted[rows/2], sorted[3*rows/4], sorted[rows-1]}}
	exact, quantiles := &gbtkit.QuantileOptions{Exact: true}, &gbtkit.FlushOptions{Mode: gbtkit.CutQuantiles}

	whole := newResource(t, 1, exact)
	check(whole.Fit(column(values...), buckets, quantiles))
	expect(t, boundariesOf[float32](whole), want)

	driver := newResource(t, 1, exact)
	for again := true; again; again = driver.NeedsPass() {
		start := must(driver.MarshalBinary())
		for shard := range slices.Chunk(values, 7000) {
			worker := closing(t, must(gbtkit.LoadQuantileResource(start)))
			check(worker.Add(column(shard...)))
			check(driver.Merge(worker))
		}
		check(driver.Flush(buckets, quantiles))
	}
	expect(t, boundariesOf[float32](driver), want)
}
