package gbtkit_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"gbtkit.invalid/gbtkit"
)

// trips has a bucket for each of its values. The missing ids are 3, 3, 3, 3 and 2.
func trips(t *testing.T) *gbtkit.Bucketizer {
	return closing(t, must(gbtkit.Fit(gbtkit.DescribedColumns{
		{Name: "city", Text: []string{"\xff\x00", "Oslo", "Oslo"}},
		{Name: "id", Values: gbtkit.Vector([]int64{1 << 53, 1<<53 + 1, 1<<53 + 2})},
		{Name: "start", Values: gbtkit.Vector([]int64{100, 200, 300}), Unit: gbtkit.UnitZonedSeconds},
		{Name: "wait", Values: gbtkit.Vector([]int64{1000, 2000, 3000}), Unit: gbtkit.UnitDurationMillis},
		{Name: "paid", Values: gbtkit.Vector([]bool{true, false, true})},
	}, 255, nil, nil)))
}

func TestEveryWayToServeARow(t *testing.T) {
	bucketizer, names := trips(t), []string{"city", "id", "start", "wait", "paid"}
	layout := must(bucketizer.RowLayout("paid", "wait", "start", "id", "city", "label"))
	expect(t, bucketizer.FeatureNames(), names)
	for want, row := range map[[5]int32][]any{
		{0, 1, 1, 2, 1}: {"Oslo", 1<<53 + 1, time.Unix(200, 0), 3 * time.Second, true},
		{1, 2, 0, 0, 0}: {[]byte("\xff\x00"), json.Number("9007199254740994"), time.Unix(100, 0), time.Second, false},
		{2, 0, 2, 1, 2}: {"", uint8(7), gbtkit.ValueOf(300_000).In(gbtkit.UnitZonedMillis), 2 * time.Second, nan},
		{3, 3, 3, 3, 2}: {nil, nil, nil, gbtkit.Value{}, nil},
	} {
		named, backwards := map[string]any{"label": []int{}}, append([]any{[]int{}}, row...)
		slices.Reverse(backwards)
		for i, name := range names {
			named[name] = row[i]
		}
		var ids [4][5]int32
		check(bucketizer.BucketizeRow(row, ids[0][:]))
		check(bucketizer.BucketizeRow(gbtkit.Values(row...), ids[1][:]))
		check(bucketizer.BucketizeNamedRow(named, ids[2][:]))
		check(layout.BucketizeRow(backwards, ids[3][:]))
		expect(t, ids, [4][5]int32{want, want, want, want})
	}
}

func TestAbsentFieldsAreMissing(t *testing.T) {
	bucketizer, ids := trips(t), make([]int32, 5)
	check(bucketizer.BucketizeNamedRow(map[string]int{"id": 0}, ids))
	expect(t, ids, []int32{3, 0, 3, 3, 2})
	check(must(bucketizer.RowLayout("city")).BucketizeRow([]string{"Oslo"}, ids))
	expect(t, ids, []int32{0, 3, 3, 3, 2})
	check(must(bucketizer.RowLayout()).BucketizeRow[any](nil, ids))
	expect(t, ids, []int32{3, 3, 3, 3, 2})
}

func TestBadRows(t *testing.T) {
	bucketizer, ids := trips(t), []int32{9, 9, 9, 9, 9}
	for _, start := range []any{200, "noon", time.Second, gbtkit.LocalTime(time.Unix(200, 0)), []int{200}} {
		err := bucketizer.BucketizeNamedRow(map[string]any{"city": "Oslo", "start": start}, ids)
		expectError(t, err, gbtkit.ErrTypeMismatch, "start")
		refusal, _ := errors.AsType[*gbtkit.Error](err)
		expect(t, refusal.Feature, 2)
	}
	expectError(t, bucketizer.BucketizeRow([]string{"Oslo"}, ids), gbtkit.ErrShapeMismatch, "1")
	expectError(t, bucketizer.BucketizeNamedRow[any](nil, ids[:4]), gbtkit.ErrShapeMismatch, "4")
	layout := must(bucketizer.RowLayout("id", "paid"))
	expectError(t, layout.BucketizeRow([]int{1}, ids), gbtkit.ErrShapeMismatch, "2 names")
	check(bucketizer.UnmarshalBinary(must(bucketizer.MarshalBinary())))
	expectError(t, layout.BucketizeRow([]int{1, 1}, ids), gbtkit.ErrFailedPrecondition, "replaced")
	expect(t, ids, []int32{9, 9, 9, 9, 9})
	check(bucketizer.Close())
	expectError(t, bucketizer.BucketizeNamedRow[any](nil, ids), gbtkit.ErrClosed, "")
}

func TestRowsByNameNeedNames(t *testing.T) {
	bucketizer := closing(t, must(gbtkit.Fit(column(1, 2), 2, nil, nil)))
	expectError(t, bucketizer.BucketizeNamedRow(map[string]int{"": 1}, []int32{0}), gbtkit.ErrFailedPrecondition, "no names")
	expectError(t, errorOf(bucketizer.RowLayout("a")), gbtkit.ErrFailedPrecondition, "no names")
	expect(t, bucketizer.FeatureNames() == nil, true)
	expectError(t, bucketizer.BucketizeRow([]any{1i}, []int32{0}), gbtkit.ErrTypeMismatch, "feature 0")
}

func TestRowsByNameWhileTheModelIsReplaced(t *testing.T) {
	// The names of one model with the boundaries of the other would give [0 2] or [2 0].
	low := gbtkit.Column{Name: "low", Values: gbtkit.Vector([]int{1, 2, 3})}
	high := gbtkit.Column{Name: "high", Values: gbtkit.Vector([]int{7, 8, 9})}
	bucketizer := closing(t, must(gbtkit.Fit(gbtkit.DescribedColumns{low, high}, 3, nil, nil)))
	swapped := closing(t, must(gbtkit.Fit(gbtkit.DescribedColumns{high, low}, 3, nil, nil)))
	models := [][]byte{must(swapped.MarshalBinary()), must(bucketizer.MarshalBinary())}
	var group sync.WaitGroup
	for i := range 200 {
		group.Go(func() {
			var ids [2]int32
			check(bucketizer.BucketizeNamedRow(map[string]int{"low": 2, "high": 8}, ids[:]))
			expect(t, ids, [2]int32{1, 1})
			check(bucketizer.UnmarshalBinary(models[i%2]))
		})
	}
	group.Wait()
}

func TestTypedRowsAllocateNothing(t *testing.T) {
	if raceDetector {
		t.Skip("the race detector makes sync.Pool drop what it is given; the run without it has this test")
	}
	bucketizer, start, city := trips(t), time.Unix(200, 0), []byte("Oslo")
	layout := must(bucketizer.RowLayout("start", "city"))
	named := map[string]any{"city": city, "id": json.Number("2.5"), "start": start, "wait": time.Second, "paid": true}

	var columns gbtkit.DescribedColumns
	for i := range 1000 {
		columns = append(columns, gbtkit.Column{Name: fmt.Sprint(i), Text: []string{strings.Repeat("a", 100)}})
	}
	wide := closing(t, must(gbtkit.Fit(columns, 2, nil, nil)))
	wideRow, wideIDs := slices.Repeat(columns[0].Text, 1000), slices.Repeat([]int32{9}, 1000)

	for name, call := range map[string]func(){
		"by position": func() {
			var ids [5]int32
			check(bucketizer.BucketizeRow([]any{city, start.Unix() << 20, start, time.Since(start), nil}, ids[:]))
		},
		"by map": func() {
			var ids [5]int32
			check(bucketizer.BucketizeNamedRow(named, ids[:]))
		},
		"by resolved names": func() {
			var ids [5]int32
			check(layout.BucketizeRow([]gbtkit.Value{gbtkit.ValueOf(start), gbtkit.ValueOf(city)}, ids[:]))
		},
		"a wide row": func() { check(wide.BucketizeRow(wideRow, wideIDs)) },
	} {
		if allocations := testing.AllocsPerRun(100, call); allocations != 0 {
			t.Errorf("%s: %v allocations", name, allocations)
		}
	}
	expect(t, wideIDs, make([]int32, 1000))
}
