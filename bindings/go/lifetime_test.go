package gbtkit_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"
	"weak"

	"gbtkit.invalid/gbtkit"
)

func TestUseAfterClose(t *testing.T) {
	table, ids := column(1.0), column[uint8](0)
	resource, other := fitted(t, table, 1, 2), newResource(t, 1, nil)
	bucketizer, variable := must(resource.Bucketizer()), must(gbtkit.NewVariable[float64](1, 1))
	view := variable.View().Slice(gbtkit.Slice{})
	transaction := must(resource.Begin())
	for _, handle := range []io.Closer{resource, transaction, bucketizer, variable, new(gbtkit.Bucketizer)} {
		check(handle.Close())
		check(handle.Close())
	}
	failures := []error{
		resource.Add(table), resource.AddAll(yielding(table)), resource.Flush(2, nil), resource.Bucketize(table, ids),
		resource.Merge(other), other.Merge(resource), errorOf(resource.Stats(0)), errorOf(resource.MarshalBinary()),
		bucketizer.Bucketize(table, ids, nil), gbtkit.BucketizeRow(bucketizer, []float64{1}, []uint8{0}),
		variable.Fill(gbtkit.Slice{}, 1), errorOf(variable.Get(gbtkit.Slice{})), variable.View().Err(),
		other.Add(view), errorOf(gbtkit.Elements[float64](view)), errorOf(bucketizer.Feature(0)),
		transaction.Add(table), transaction.Commit(), errorOf(resource.Begin()), resource.Reset(),
		errorOf(resource.Clone()), errorOf(resource.FeatureSpec(0)), errorOf(resource.FitBucketizer(table, 2, nil)),
		errorOf(bucketizer.Clone()), errorOf(bucketizer.FeatureSpec(0)), errorOf(bucketizer.Thresholds[int](0)),
	}
	expect(t, failures, slices.Repeat([]error{gbtkit.ErrClosed}, len(failures)))
	expectError(t, gbtkit.ErrClosed, gbtkit.ErrFailedPrecondition, "closed")
	expect(t, resource.NumFeatures(), 0)
}

func TestCloseDuringCalls(t *testing.T) {
	const rows = 2000
	table := column(randomFloats(3, rows)...)
	original := fitted(t, table, 1, 64)
	saved, want := must(original.MarshalBinary()), idsOf(original, table, rows)
	for range 50 {
		resource := must(gbtkit.LoadQuantileResource(saved))
		var group sync.WaitGroup
		var calls atomic.Int32
		untilClosed := func(work func() error) {
			group.Go(func() {
				err := work()
				for ; err == nil; err = work() {
					if calls.Add(1) >= 20 {
						check(resource.Close())
					}
				}
				expect(t, err, gbtkit.ErrClosed)
			})
		}
		untilClosed(func() error { return resource.Add(table) })
		untilClosed(func() error { return resource.UnmarshalBinary(saved) })
		untilClosed(func() error {
			ids := make([]int32, rows)
			err := resource.Bucketize(table, column(ids...))
			if err == nil && !slices.Equal(ids, want) {
				return errors.New("wrong ids")
			}
			return err
		})
		group.Wait()
	}
}

// collectDuring runs work until the collector has finished several cycles during one run.
func collectDuring(work func()) {
	var cycles atomic.Int32
	var done atomic.Bool
	var group sync.WaitGroup
	group.Go(func() {
		for ; !done.Load(); cycles.Add(1) {
			runtime.GC()
		}
	})
	for before := int32(-3); cycles.Load()-before < 3 || before < 0; {
		before = cycles.Load()
		work()
	}
	done.Store(true)
	group.Wait()
}

// Only the call itself refers to the handle and to the input.
func TestLongCallSurvivesCollection(t *testing.T) {
	const rows, features = 1 << 14, 1 << 10
	values := randomFloats(4, rows)
	list := slices.Sorted(slices.Values(values))
	lists := slices.Repeat([]gbtkit.View{gbtkit.Vector(list[:200])}, features)
	ids := make([]uint8, rows*features)
	collectDuring(func() {
		table := gbtkit.Strided(slices.Clone(list), 0, []int{rows, features}, []int{1, 0})
		clear(ids)
		check(must(gbtkit.NewBucketizer(lists, nil)).Bucketize(table, gbtkit.Matrix(ids, rows, features), nil))
		for row := range rows {
			expect(t, ids[row*features+row%features], uint8(min(row, 199)))
		}
	})
}

func TestWrappedMemoryLivesAsLongAsItsVariable(t *testing.T) {
	for name, end := range map[string]func(io.Closer){"closed": func(c io.Closer) { c.Close() }, "dropped": func(io.Closer) {}} {
		t.Run(name, func(t *testing.T) {
			data := counting(1000)
			memory, variable := weak.Make(&data[0]), must(gbtkit.WrapVariable[int32](gbtkit.Vector(data)))
			runtime.GC()
			expect(t, memory.Value() != nil, true)
			expect(t, must(variable.Get(gbtkit.Slice{})), counting(1000))
			end(variable)
			awaitCollection(memory)
		})
	}
}

// A leak hangs here.
func awaitCollection[T any](memory weak.Pointer[T]) {
	for memory.Value() != nil {
		time.Sleep(time.Millisecond)
		runtime.GC()
	}
}

func TestAPanicInDoneLeavesNothingPinned(t *testing.T) {
	var exported weak.Pointer[[16]uint64]
	batch := gbtkit.Arrow{Export: func() (schema, array unsafe.Pointer, done func()) {
		released := new([16]uint64) // To C, either struct with no release callback.
		exported = weak.Make(released)
		return unsafe.Pointer(released), unsafe.Pointer(released), func() { panic("done") }
	}}
	expect(t, panicOf(func() { _ = newResource(t, 1, nil).Add(batch) }), "done")
	awaitCollection(exported)
}

func TestANilResourcePanicsOnItsCaller(t *testing.T) {
	var resource *gbtkit.QuantileResource
	_, isRuntimeError := panicOf(func() { _ = resource.AddAll(yielding()) }).(runtime.Error)
	expect(t, isRuntimeError, true)
}

func residentBytes(t *testing.T) int {
	debug.FreeOSMemory()
	statistics, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		t.Skip("it needs Linux:", err)
	}
	var size, resident int
	must(fmt.Sscan(string(statistics), &size, &resident))
	return resident * os.Getpagesize()
}

func TestCyclesKeepMemoryFlat(t *testing.T) {
	if raceDetector {
		t.Skip("the race detector's own memory grows; the run without it has this test")
	}
	table := column[float32](3, 1, 2)
	cycle := func(count int) {
		for range count {
			resource := must(gbtkit.NewQuantileResource(1, nil))
			check(resource.Fit(table, 2, nil))
			bucketizer, variable := must(resource.Bucketizer()), must(gbtkit.NewVariable[int64](8))
			check(bucketizer.UnmarshalBinary(must(bucketizer.MarshalBinary())))
			check(resource.AddAll(yielding(table)))
			must(resource.FlushSummaries())
			check(errors.Join(resource.Close(), bucketizer.Close(), variable.Close()))
		}
	}
	cycle(10_000)
	before := residentBytes(t)
	cycle(100_000)
	// Less than malloc's smallest block for each cycle.
	if growth := residentBytes(t) - before; growth > 3<<20 {
		t.Errorf("memory grew by %d bytes", growth)
	}
}

func TestOneRowAllocatesNothing(t *testing.T) {
	const features = 32
	values, ids := randomFloats(5, 100*features), make([]uint8, features)
	resource := fitted(t, gbtkit.Matrix(values, 100, features), features, 16)
	bucketizer := closing(t, must(resource.Bucketizer()))
	calls := map[string]func(){"arrays on the stack": func() {
		var row [features]float32
		var ids [features]uint8
		check(gbtkit.BucketizeRow(bucketizer, row[:], ids[:]))
	}}
	if !raceDetector { // It makes sync.Pool drop what it is given.
		calls["bucketizer"] = func() {
			check(bucketizer.Bucketize(gbtkit.Matrix(values[:features], 1, features), gbtkit.Matrix(ids, 1, features), nil))
		}
		calls["resource"] = func() {
			check(resource.Bucketize(gbtkit.Matrix(values[:features], 1, features), gbtkit.Matrix(ids, 1, features)))
		}
	}
	for name, call := range calls {
		if allocations := testing.AllocsPerRun(100, call); allocations != 0 {
			t.Errorf("%s: %v allocations", name, allocations)
		}
	}
}

func TestInputIsNotCopied(t *testing.T) {
	values := make([]float32, 1<<22)
	table, ids := column(values...), column(make([]uint8, len(values))...)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	check(fitted(t, table, 1, 2).Bucketize(table, ids))
	runtime.ReadMemStats(&after)
	expect(t, after.TotalAlloc-before.TotalAlloc < 1<<16, true)
}
