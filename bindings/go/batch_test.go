package gbtkit_test

import (
	"slices"
	"testing"
	"unsafe"

	"gbtkit.invalid/gbtkit"
)

func TestEveryFormGivesTheSameBuckets(t *testing.T) {
	// 0 5 0
	// 2 0 0
	// 3 4 1
	matrix := gbtkit.Matrix([]float32{0, 5, 0, 2, 0, 0, 3, 4, 1}, 3, 3)
	csr := gbtkit.CSR(3, 3, []int{0, 1, 2, 5}, []int{1, 0, 2, 1, 0}, []float32{5, 2, 1, 4, 3})
	for name, batch := range map[string]gbtkit.Batch{
		"rows":         matrix,
		"pointer":      &csr,
		"column-major": gbtkit.ColumnMajor([]float32{0, 2, 3, 5, 0, 4, 0, 0, 1}, 3, 3),
		"columns":      gbtkit.Columns{gbtkit.Vector([]int8{0, 2, 3}), gbtkit.Vector([]uint16{5, 0, 4}), gbtkit.Vector([]bool{false, false, true})},
		"CSR":          csr,
		"CSC":          gbtkit.CSC(3, 3, []int64{0, 2, 4, 5}, []int32{1, 2, 0, 2, 2}, []float32{2, 3, 5, 4, 1}),
		"weighted":     &gbtkit.Weighted{Rows: csr, Weights: gbtkit.Vector([]float32{1, 2, 3})},
	} {
		t.Run(name, func(t *testing.T) {
			resource := fitted(t, batch, 3, 4)
			expect(t, boundariesOf[float32](resource), [][]float32{{0, 2, 3}, {0, 4, 5}, {0, 1}})
			expect(t, idsOf(resource, batch, 3), []int32{0, 2, 0, 1, 0, 0, 2, 1, 1})
		})
	}
}

func TestManyColumnsAndNames(t *testing.T) {
	const features = 1000
	values := counting(features)
	var columns gbtkit.Columns
	var names []string
	for i := range values {
		columns, names = append(columns, gbtkit.Vector(values[i:i+1])), append(names, string(rune(0x100+i)))
	}
	resource := newResource(t, features, &gbtkit.QuantileOptions{FeatureNames: names})
	check(resource.Add(columns))
	for i, name := range names {
		stats := must(resource.Stats(i))
		expect(t, []any{stats.Name, stats.Max.Float64()}, []any{name, float64(i)})
	}
}

func TestBadBatches(t *testing.T) {
	resource := newResource(t, 1, nil)
	twice := gbtkit.Weighted{Rows: gbtkit.Weighted{Rows: column(1), Weights: gbtkit.Scalar(1.0)}, Weights: gbtkit.Scalar(1.0)}
	null := gbtkit.Arrow{Export: func() (_, _ unsafe.Pointer, _ func()) { return }}
	for _, batch := range []gbtkit.Batch{nil, (*gbtkit.View)(nil), gbtkit.Arrow{}, null, gbtkit.Weighted{}, twice} {
		expectError(t, resource.Add(batch), gbtkit.ErrInvalidArgument, "rows")
		expectError(t, resource.AddAll(yielding(batch)), gbtkit.ErrInvalidArgument, "rows")
	}
	for _, batch := range []gbtkit.Batch{gbtkit.View{}, gbtkit.Columns{}, gbtkit.Sparse{}, gbtkit.Weighted{Rows: column(1)}} {
		expect(t, resource.Add(batch) != nil, true)
		expect(t, resource.AddAll(yielding(batch)) != nil, true)
	}
	expectError(t, resource.Add(gbtkit.CSR(1, 1, []int{0, 1}, []int{1}, []int{7})), gbtkit.ErrOutOfRange, "")
	expect(t, resource.Add(gbtkit.CSR(2, 1, []int{0, 1}, []int{0}, []int{7})) != nil, true)
	expect(t, must(resource.Stats(0)).Rows, 0)
}

func TestSparseStaysSparse(t *testing.T) {
	matrix := gbtkit.CSR(3, 2, []int32{0, 1, 1, 3}, []int32{0, 1, 0}, []float64{-1, 4, 2})
	for absentIsMissing, want := range map[bool][][]uint8{false: {{0, 1, 2}, {1, 0}}, true: {{0, 0, 1}, {2, 1}}} {
		matrix.AbsentIsMissing = absentIsMissing
		bucketizer := closing(t, must(fitted(t, matrix, 2, 4).Bucketizer()))
		stored, absent := make([]uint8, 3), make([]uint8, 2)
		check(bucketizer.BucketizeSparse(matrix, gbtkit.Vector(stored), gbtkit.Vector(absent), nil))
		expect(t, [][]uint8{stored, absent}, want)
	}
}

// A slice may lie in a struct beside pointers that are not pinned.
func TestArraysInsideStructs(t *testing.T) {
	request := &struct {
		name     *string
		features [2]float32
		ids      [2]uint8
	}{name: new(string), features: [2]float32{1, 2}}
	row := gbtkit.Tensor(request.features[:], 1, 2)
	bucketizer := closing(t, must(fitted(t, row, 2, 2).Bucketizer()))
	request.features[1] = float32(nan)
	check(bucketizer.Bucketize(row, gbtkit.Matrix(request.ids[:], 1, 2), nil))
	expect(t, request.ids, [2]uint8{0, 1})
	request.features = [2]float32{float32(nan), 2}
	check(gbtkit.BucketizeRow(bucketizer, request.features[:], request.ids[:]))
	expect(t, request.ids, [2]uint8{1, 0})
}

func TestWeightsOfEveryShape(t *testing.T) {
	weights := []float32{2, 3, 4}
	for total, view := range map[float64]gbtkit.View{
		9: gbtkit.Matrix(weights, 3, 1), 6: gbtkit.Vector(weights[:1]), 1.5: gbtkit.Scalar(0.5),
	} {
		expect(t, must(fitted(t, gbtkit.Weighted{Rows: column(1, 2, 3), Weights: view}, 1, 2).Stats(0)).TotalWeight, total)
	}
}

func TestDescribedColumns(t *testing.T) {
	values := gbtkit.Vector([]int64{1 << 60, 0, 1<<60 + 1})
	table := gbtkit.DescribedColumns{{Values: values, Valid: gbtkit.Vector([]bool{true, false, true})}, {Values: values}}
	resource := fitted(t, &table, 2, 4)
	expect(t, idsOf(resource, table, 3), []int32{0, 1, 2, 0, 1, 2})
	expect(t, must(resource.Stats(0)).MissingRows, 1)
	table[0].Valid = gbtkit.Vector([]bool{true})
	expectError(t, resource.Add(table), gbtkit.ErrShapeMismatch, "valid")
	table[0].Valid = gbtkit.Tensor([]bool{true}, 3)
	expect(t, resource.Add(table), table[0].Valid.Err())
}

func TestTextColumns(t *testing.T) {
	valid := gbtkit.Vector([]bool{true, true, true, false, true, true, true})
	packed := gbtkit.Vector([]byte("bübbü"))
	for name, text := range map[string]gbtkit.Column{
		"strings":       {Text: []string{"b", "ü", "b", "ignored", "", "b", "ü"}, Valid: valid},
		"int32 offsets": {Values: packed, Offsets: gbtkit.Vector([]int32{0, 1, 3, 4, 4, 4, 5, 7}), Valid: valid},
	} {
		t.Run(name, func(t *testing.T) {
			resource := fitted(t, gbtkit.DescribedColumns{text}, 1, 255)
			expect(t, idsOf(resource, gbtkit.DescribedColumns{text}, 7), []int32{0, 1, 0, 4, 2, 0, 1})
			expect(t, idsOf(resource, gbtkit.DescribedColumns{{Text: []string{"b\x00"}}}, 1), []int32{3})
			expect(t, idsOf(resource, gbtkit.DescribedColumns{{Text: []string{"", ""}}}, 2), []int32{2, 2})
			check(resource.Add(gbtkit.DescribedColumns{{Text: nil}}))
			expect(t, must(resource.Stats(0)).Rows, 7)
		})
	}
	both := gbtkit.DescribedColumns{{Text: []string{"a"}, Values: packed}}
	expectError(t, newResource(t, 1, nil).Add(both), gbtkit.ErrInvalidArgument, "column 0")
}

func TestLongTextColumnsAllocateNothingPerRow(t *testing.T) {
	const rows = 30_000
	table := gbtkit.DescribedColumns{{Text: slices.Repeat([]string{"Lima", "Oslo", "Oslo"}, rows/3)}}
	resource, ids := fitted(t, table, 1, 255), make([]uint8, rows)
	allocations := testing.AllocsPerRun(5, func() { check(resource.Bucketize(table, column(ids...))) })
	expect(t, allocations < 20, true)
	expect(t, ids, slices.Repeat([]uint8{1, 0, 0}, rows/3))
}

func TestNamedFeaturesPickTheirColumns(t *testing.T) {
	age, city := gbtkit.Column{Name: "age", Values: gbtkit.Vector([]int{9, 4})}, gbtkit.Column{Name: "city", Text: []string{"a", "b"}}
	label := gbtkit.Column{Name: "label", Values: gbtkit.Vector([]bool{true, false})}
	resource := fitted(t, gbtkit.DescribedColumns{age, city}, 2, 255)
	expect(t, idsOf(resource, gbtkit.DescribedColumns{city, label, age}, 2), []int32{1, 0, 0, 1})
	lacking := gbtkit.DescribedColumns{label, age}
	expectError(t, resource.Add(lacking), gbtkit.ErrShapeMismatch, "city")
	expect(t, idsOf(resource, &gbtkit.Annotated{Rows: lacking, AbsentFeaturesAreMissing: true}, 2), []int32{1, 3, 0, 3})
}

func TestAnnotationsAndWeights(t *testing.T) {
	weights, units := gbtkit.Vector([]uint8{2, 5}), []gbtkit.Unit{gbtkit.UnitDurationSeconds}
	rows := gbtkit.DescribedColumns{{Name: "wait", Values: gbtkit.Vector([]int{1, 2})}}
	for _, batch := range []gbtkit.Batch{
		gbtkit.Annotated{Rows: append(rows, gbtkit.Column{Name: "w", Values: weights}), WeightColumn: "w", Units: units},
		gbtkit.Annotated{Rows: gbtkit.Weighted{Rows: rows, Weights: weights}, Units: units},
		gbtkit.Weighted{Rows: gbtkit.Annotated{Rows: rows, Units: units}, Weights: weights},
	} {
		resource := fitted(t, batch, 1, 2)
		expect(t, must(resource.Stats(0)).TotalWeight, 7)
		expect(t, must(resource.FeatureSpec(0)).Unit, gbtkit.UnitDurationSeconds)
	}
	twice := gbtkit.Annotated{Rows: gbtkit.Annotated{Rows: rows}}
	expectError(t, newResource(t, 1, nil).Add(twice), gbtkit.ErrInvalidArgument, "rows")
}
