package gbtkit_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gbtkit.invalid/gbtkit"
)

func TestBuckets(t *testing.T) {
	valid := gbtkit.Vector([]bool{true, true, true, true, false})
	bucketizer := closing(t, must(gbtkit.Fit(gbtkit.DescribedColumns{
		{Values: gbtkit.Vector([]int{1, 1, 2, 5, 0}), Unit: gbtkit.UnitDateDays, Valid: valid},
		{Text: []string{"\xff", "\xff", "b", "c", ""}, Valid: valid},
	}, 3, nil, observed)))
	day := func(count int) gbtkit.Value { return gbtkit.ValueOf(count).In(gbtkit.UnitDateDays) }
	for feature, want := range [][]gbtkit.Bucket{
		{{Upper: day(1), Share: 0.5}, {Lower: day(1), Upper: day(2), Share: 0.25}, {Lower: day(2), Share: 0.25}},
		{{Category: gbtkit.ValueOf("\xff"), Share: 0.5}, {Category: gbtkit.ValueOf("b"), Share: 0.25}, {Share: 0.25}},
	} {
		buckets := must(bucketizer.Buckets(feature))
		expect(t, buckets[1].Label, []string{"(1970-01-02, 1970-01-03]", `"b"`}[feature])
		expect(t, buckets[1].Representative, []gbtkit.Value{day(2), gbtkit.ValueOf("b")}[feature])
		expect(t, must(bucketizer.Bucket(feature, 1)), buckets[1])
		for id := range buckets {
			buckets[id].Label, buckets[id].Representative = "", gbtkit.Value{}
		}
		expect(t, buckets, want)
		expect(t, must(bucketizer.Feature(feature)).MissingShare, 0.2)
	}
	expect(t, must(bucketizer.Feature(1)).Boundaries.Len(), 0)
	expectError(t, errorOf(bucketizer.Buckets(2)), gbtkit.ErrOutOfRange, "2")
	expectError(t, errorOf(bucketizer.Bucket(0, 1<<32)), gbtkit.ErrOutOfRange, "id")
}

func TestSharesAreUnknownWithoutAFit(t *testing.T) {
	options := &gbtkit.BucketizerOptions{Specs: []gbtkit.FeatureSpec{{Categories: []string{"z", "a"}}}}
	bucketizer := closing(t, must(gbtkit.NewBucketizer([]gbtkit.View{{}}, options)))
	bucket := must(bucketizer.Buckets(0))[1]
	expect(t, bucket.Category.Any(), "a")
	expect(t, math.IsNaN(bucket.Share) && math.IsNaN(must(bucketizer.Feature(0)).MissingShare), true)
}

func TestDescribe(t *testing.T) {
	var cities []string
	for i := range 30 {
		cities = append(cities, fmt.Sprint("city", i))
	}
	bucketizer := closing(t, must(gbtkit.Fit(gbtkit.DescribedColumns{{Name: "home", Text: cities}}, 255, nil, nil)))
	all, printed := must(bucketizer.Describe(0)), fmt.Sprint(bucketizer)
	expect(t, strings.Count(all, `"city`), 30)
	expect(t, printed, must(bucketizer.Describe(16)))
	expect(t, strings.Contains(printed, "home") && strings.Count(printed, `"city`) <= 16, true)
	expectError(t, errorOf(bucketizer.Describe(-1)), gbtkit.ErrInvalidArgument, "-1")
	check(bucketizer.Close())
	expect(t, bucketizer.String(), gbtkit.ErrClosed.Error())
}
