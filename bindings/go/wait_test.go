package gbtkit_test

import (
	"errors"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"unsafe"

	"gbtkit.invalid/gbtkit"
)

// waitsFor returns the names of the gates that work waits at. It must run in a synctest bubble.
func waitsFor(gates map[string]sync.Locker, work func()) (names []string) {
	for name, gate := range gates {
		var done atomic.Bool
		gate.Lock()
		go func() {
			work()
			done.Store(true)
		}()
		if synctest.Wait(); !done.Load() {
			names = append(names, name)
		}
		gate.Unlock()
		synctest.Wait()
	}
	slices.Sort(names)
	return names
}

func TestWhatEachCallWaitsFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const many = 5000
		gates := map[string]sync.Locker{}
		for name, gate := range gbtkit.NarrowGates(t, 1) {
			gates[name] = gate
		}
		small, large, ids := column(1.0), column(make([]float64, many)...), column(make([]uint8, many)...)
		r, other := fitted(t, small, 1, 2), newResource(t, 1, nil)
		b, transaction := closing(t, must(r.Bucketizer())), closing(t, must(r.Begin()))
		v, all := closing(t, must(gbtkit.NewVariable[float64](many, 1))), gbtkit.Slice{}
		gates["r"], gates["other"], gates["transaction"], gates["v"] = r.Queue(), other.Queue(), transaction.Queue(), v.Queue()

		saved, sparse := must(r.MarshalBinary()), gbtkit.CSC(many, 1, []int{0, 0}, []int{}, []int{})
		named, long := trips(t), strings.Repeat("a", 8*many)
		released := unsafe.Pointer(new([16]uint64)) // To C, any Arrow struct with no release callback.
		arrow := gbtkit.Arrow{Export: func() (_, _ unsafe.Pointer, _ func()) { return released, released, nil }}
		// A call waits before C can refuse it, so errors do not matter here.
		for _, group := range []struct {
			waits []string
			calls []func()
		}{
			{nil, []func(){
				func() { r.Bucketize(small, column[uint8](0)) },
				func() { gbtkit.BucketizeRow(b, []int{1}, []uint8{0}) },
				func() { b.BucketizeRow([]any{1}, []int32{0}) },
				func() { named.BucketizeNamedRow(map[string]any{"city": "Oslo"}, make([]int32, 5)) },
				func() { must(named.RowLayout("city")).BucketizeRow([]string{"Oslo"}, make([]int32, 5)) },
				func() { b.Buckets(0) },
				func() { must(r.Bucketizer()).Close() },
				func() { r.IsReady() },
				func() { small.Assign(all, small, nil) },
			}},
			{[]string{"bucketizing"}, []func(){
				func() { r.Bucketize(large, ids) },
				func() { b.Bucketize(large, ids, nil) },
				func() { b.BucketizeSparse(sparse, gbtkit.Vector([]uint8{}), gbtkit.Vector([]uint8{0}), nil) },
				func() { gbtkit.BucketizeRow(b, make([]int, many), make([]uint8, many)) },
				func() { b.BucketizeRow(make([]any, many), []int32{0}) },
				func() { must(named.RowLayout(make([]string, many)...)).BucketizeRow(make([]any, many), []int32{0}) },
				func() { named.BucketizeNamedRow(map[string]any{"city": long}, make([]int32, 5)) },
				func() { b.Bucketize(gbtkit.DescribedColumns{{Text: []string{long}}}, column[uint8](0), nil) },
			}},
			{[]string{"streaming"}, []func(){func() { r.AddArrowStream(released, "") }}},
			{[]string{"working"}, []func(){
				func() { gbtkit.Fit(large, 2, nil, nil) },
				func() { gbtkit.MakeQuantileSummaries(large, nil) },
				func() { gbtkit.LoadQuantileResource(saved) },
				func() { b.Describe(0) },
				func() { b.ToJSON() },
				func() { b.ToSQL(gbtkit.SQLDuckDB) },
				func() { large.Read(all, large, nil) },
				func() { large.Assign(all, large, nil) },
			}},
			{[]string{"r"}, []func(){
				func() { r.Add(small) },
				func() { r.Ranks(0, gbtkit.Vector([]int{1})) },
				func() { r.Deserialize([]gbtkit.View{gbtkit.Vector([]int{1})}, gbtkit.UpperEdge) },
			}},
			{[]string{"r", "working"}, []func(){
				func() { r.Add(large) },
				func() { r.Add(sparse) },
				func() { r.Add(gbtkit.DescribedColumns{{Text: make([]string, many)}}) },
				func() { r.Add(gbtkit.Weighted{Rows: arrow, Weights: gbtkit.Scalar(1.0)}) },
				func() { r.AddAll(yielding(small)) },
				func() { r.AddSummaries(nil) },
				func() { r.Merge(r) },
				func() { r.Compare(r, nil) },
				func() { r.BucketWeights(b, 0) },
				func() { r.Flush(2, nil) },
				func() { r.FlushSummaries() },
				func() { r.Fit(large, 2, nil) },
				func() { r.FitBucketizer(large, 2, nil) },
				func() { r.NeedsPass() },
				func() { r.Stats(0) },
				func() { r.Quantiles(0, 0.5) },
				func() { r.FeatureSpec(0) },
				func() { r.FindFeature("") },
				func() { r.MarshalBinary() },
				func() { r.Clone() },
				func() { r.SelectNamed("a") },
				func() { r.Select(0) },
				func() { r.Reset() },
			}},
			{[]string{"other", "r", "working"}, []func(){func() { r.Merge(other) }, func() { r.Compare(other, nil) }}},
			{[]string{"transaction", "working"}, []func(){func() { transaction.Add(large) }}},
			{[]string{"r", "transaction", "working"}, []func(){func() { transaction.Commit() }}},
			{[]string{"v", "working"}, []func(){
				func() { v.Fill(all, 1) },
				func() { v.Assign(all, large, nil) },
				func() { v.Get(gbtkit.SliceOf(gbtkit.At(0))) },
			}},
		} {
			for i, call := range group.calls {
				if got := waitsFor(gates, call); !slices.Equal(got, group.waits) {
					t.Errorf("call %d of those that should wait for %v waits for %v", i, group.waits, got)
				}
			}
		}
	})
}

func TestCallsTakeTurnsInOrderOfArrival(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		resource, seen := newResource(t, 1, nil), make([]int32, 50)
		var group sync.WaitGroup
		resource.Queue().Lock()
		for i := range seen {
			group.Go(func() { seen[i] = int32(must(resource.Stats(0)).Rows) })
			synctest.Wait()
			group.Go(func() { check(resource.Add(column(1))) })
			synctest.Wait()
		}
		queue := resource.Queue()
		check(resource.Close()) // It does not wait, and the calls under way finish.
		queue.Unlock()
		group.Wait()
		expect(t, seen, counting(len(seen)))
	})
}

// A deadlock hangs here.
func TestMergesInBothDirections(t *testing.T) {
	a, b := newResource(t, 1, nil), newResource(t, 1, nil)
	var group sync.WaitGroup
	for range 500 {
		group.Go(func() { check(a.Merge(b)) })
		group.Go(func() { check(b.Merge(a)) })
	}
	group.Wait()
	check(errors.Join(a.Add(column(1)), b.Merge(a)))
	expect(t, must(b.Stats(0)).Rows, 1)
}

// A deadlock hangs here.
func TestArrowCallbacksMayCallTheResource(t *testing.T) {
	gbtkit.NarrowGates(t, 1)
	resource, calls := newResource(t, 1, nil), 0
	released, callBack := unsafe.Pointer(new([16]uint64)), func() { calls += 1 + int(must(resource.Stats(0)).Rows) }
	batch := gbtkit.Arrow{Export: func() (_, _ unsafe.Pointer, _ func()) {
		callBack()
		return released, released, callBack
	}}
	expectError(t, resource.Add(batch), gbtkit.ErrInvalidArgument, "")
	expect(t, calls, 2)
}

// Running out of threads ends the process, so the test runs itself in a child that may have few.
func TestManyGoroutinesNeedFewThreads(t *testing.T) {
	if os.Getenv("GBTKIT_TEST_CHILD") == "" {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$", "-test.v")
		child.Env = append(os.Environ(), "GBTKIT_TEST_CHILD=1", "GOMAXPROCS=2")
		if output, err := child.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%.1000s", err, output)
		}
		return
	}
	const goroutines, rows, features = 50, 100_000, 16
	gbtkit.NarrowGates(t, 2)
	debug.SetMaxThreads(20)
	table := gbtkit.Matrix(randomFloats(7, rows*features), rows, features)
	shared, variable := fitted(t, table, features, 255), closing(t, must(gbtkit.NewVariable[float32](rows, features)))
	transaction, backwards := closing(t, must(shared.Begin())), gbtkit.MustParseSlice("::-1, ::-1")
	for name, work := range map[string]func() error{
		"one resource":    func() error { return shared.Add(table) },
		"one transaction": func() error { return transaction.Add(table) },
		"one variable":    func() error { return variable.Assign(backwards, table, nil) },
		"separate fits":   func() error { return must(gbtkit.Fit(table, 16, nil, nil)).Close() },
	} {
		t.Run(name, func(t *testing.T) {
			var group sync.WaitGroup
			for range goroutines {
				group.Go(func() { check(work()) })
			}
			group.Wait()
		})
	}
	check(transaction.Commit())
	expect(t, must(shared.Stats(0)).Rows, (1+2*goroutines)*rows)
}
