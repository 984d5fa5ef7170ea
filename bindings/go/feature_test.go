package gbtkit_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gbtkit.invalid/gbtkit"
)

type describedHandle interface {
	Close() error
	FindFeature(name string) (int, bool)
	FeatureSpec(feature int) (gbtkit.FeatureSpec, error)
}

func TestSpecs(t *testing.T) {
	given := []gbtkit.FeatureSpec{{Name: "price", DType: gbtkit.TypeFloat64}, {Name: "sold"}}
	want := []gbtkit.FeatureSpec{
		{Name: "price", Kind: gbtkit.Numeric, DType: gbtkit.TypeFloat64, Unit: gbtkit.UnitNumber},
		{Name: "sold", Kind: gbtkit.Numeric, DType: gbtkit.TypeInt64, Unit: gbtkit.UnitZonedNanos},
	}
	prices, times := gbtkit.Vector([]float64{1, 2}), gbtkit.Vector([]int64{1 << 60, 1 << 61})
	resource := newResource(t, 2, &gbtkit.QuantileOptions{Specs: given})
	expect(t, must(resource.FeatureSpec(1)).Unit, 0)
	table := gbtkit.DescribedColumns{{Values: gbtkit.Vector([]int8{1, 2})}, {Values: times, Unit: gbtkit.UnitZonedNanos}}
	fitted := must(resource.FitBucketizer(table, 2, nil))
	table[1].Unit = gbtkit.UnitDateDays
	expectError(t, resource.Add(table), gbtkit.ErrTypeMismatch, "sold")

	made := must(gbtkit.NewBucketizer([]gbtkit.View{prices, times}, &gbtkit.BucketizerOptions{Specs: want}))
	for _, handle := range []describedHandle{resource, fitted, made} {
		for feature, spec := range want {
			index, found := handle.FindFeature(spec.Name)
			expect(t, []any{index, found, must(handle.FeatureSpec(feature))}, []any{feature, true, spec})
		}
		expectError(t, errorOf(handle.FeatureSpec(2)), gbtkit.ErrOutOfRange, "2")
		isFound := func(_ int, found bool) bool { return found }
		expect(t, isFound(handle.FindFeature("size")), false)
		expect(t, isFound(handle.FindFeature("price\x00")), false)
		check(handle.Close())
		expect(t, isFound(handle.FindFeature("price")), false)
	}
}

func TestSpecsAndNamesTogetherAreRefused(t *testing.T) {
	options := &gbtkit.QuantileOptions{Specs: []gbtkit.FeatureSpec{{Name: "a"}}, FeatureNames: []string{"b"}}
	expectError(t, errorOf(gbtkit.NewQuantileResource(2, options)), gbtkit.ErrInvalidArgument, "both")
}

func TestThresholds(t *testing.T) {
	lists := []gbtkit.View{gbtkit.Vector([]float64{1.5, 300, 400}), gbtkit.Vector([]float64{})}
	bucketizer := closing(t, must(gbtkit.NewBucketizer(lists, nil)))
	expect(t, must(bucketizer.Thresholds[float64](0)), []float64{math.Nextafter(1.5, 2), math.Nextafter(300, 400)})
	expect(t, must(bucketizer.Thresholds[int](0)), []int{2, 301})
	expect(t, must(bucketizer.Thresholds[uint8](0)), []uint8{2})
	expect(t, must(bucketizer.Thresholds[float32](1)), []float32{})
	expectError(t, errorOf(bucketizer.Thresholds[int](2)), gbtkit.ErrOutOfRange, "2")
}

func TestRules(t *testing.T) {
	repeated := gbtkit.Weighted{Rows: column(1, 2, 3, 4, 5), Weights: gbtkit.Vector([]int{500, 300, 198, 1, 1})}
	text := gbtkit.DescribedColumns{{Text: []string{"NA", "\xff", "b", "b"}}}
	for name, test := range map[string]struct {
		spec    gbtkit.FeatureSpec
		table   gbtkit.Batch
		buckets int
		ids     []int32
	}{
		"a forced cut": {
			gbtkit.FeatureSpec{ForcedCuts: gbtkit.Values(0)}, column(-2, -1, 1, 2, 3, 4, 5, 6), 2, []int32{0, 0, 1, 1, 1, 1, 1, 1},
		},
		"a missing number":   {gbtkit.FeatureSpec{MissingValues: gbtkit.Values(-999)}, column(-999, 1, 2), 9, []int32{2, 0, 1}},
		"a missing text":     {gbtkit.FeatureSpec{MissingValues: gbtkit.Values("NA")}, text, 9, []int32{3, 1, 0, 0}},
		"a least weight":     {gbtkit.FeatureSpec{MinBucketWeight: 10}, repeated, 9, []int32{0, 1, 2, 2, 2}},
		"a vocabulary":       {gbtkit.FeatureSpec{Categories: []string{"\xff", "z", "NA"}}, text, 9, []int32{2, 0, 3, 3}},
		"integer categories": {gbtkit.FeatureSpec{Kind: gbtkit.Categorical}, column(9, 10, 7, 7), 9, []int32{2, 1, 0, 0}},
	} {
		t.Run(name, func(t *testing.T) {
			resource := newResource(t, 1, &gbtkit.QuantileOptions{Specs: []gbtkit.FeatureSpec{test.spec}})
			check(resource.Fit(test.table, test.buckets, nil))
			expect(t, idsOf(resource, test.table, len(test.ids)), test.ids)
			rulesOf := func(spec gbtkit.FeatureSpec) string {
				return fmt.Sprint(spec.ForcedCuts, spec.MissingValues, spec.MinBucketWeight, spec.Categories)
			}
			expect(t, rulesOf(must(resource.FeatureSpec(0))), rulesOf(test.spec))
		})
	}
}

func TestARuleThatIsNoValue(t *testing.T) {
	options := &gbtkit.QuantileOptions{Specs: []gbtkit.FeatureSpec{{Name: "age", ForcedCuts: gbtkit.Values([]int{1, 2})}}}
	expectError(t, errorOf(gbtkit.NewQuantileResource(1, options)), gbtkit.ErrTypeMismatch, `"age": no value has the type []int`)
}

func TestSelect(t *testing.T) {
	a, b := gbtkit.Column{Name: "a", Values: gbtkit.Vector([]int{2, 1})}, gbtkit.Column{Name: "b", Text: []string{"x", "y"}}
	added := gbtkit.Column{Name: "added", Values: a.Values}
	before, after := fitted(t, gbtkit.DescribedColumns{b, a}, 2, 9), fitted(t, gbtkit.DescribedColumns{a, added, b}, 3, 9)
	for _, selected := range []*gbtkit.QuantileResource{must(after.SelectNamed("b", "a")), must(after.Select(2, 0))} {
		expect(t, idsOf(closing(t, selected), gbtkit.DescribedColumns{a, b}, 2), []int32{0, 1, 1, 0})
		check(before.Merge(selected))
	}
	expect(t, must(before.Stats(0)).Rows, 6)
	expect(t, strings.Contains(fmt.Sprint(errorOf(after.SelectNamed("a", "size"))), "size"), true)
	expectError(t, errorOf(after.Select(3)), gbtkit.ErrOutOfRange, "3")
}
