package gbtkit_test

import (
	"errors"
	"iter"
	"runtime"
	"slices"
	"testing"

	"gbtkit.invalid/gbtkit"
)

func TestATransactionCountsOnceItCommits(t *testing.T) {
	resource := newResource(t, 1, nil)
	kept, dropped := closing(t, must(resource.Begin())), must(resource.Begin())
	check(errors.Join(kept.Add(column(1, 2)), dropped.Add(column(7)), resource.Add(column(3)), dropped.Close()))
	expectError(t, kept.Add(gbtkit.Matrix([]int{1, 2}, 1, 2)), gbtkit.ErrShapeMismatch, "")
	expect(t, must(resource.Stats(0)).Rows, 1)
	check(kept.Commit())
	expectError(t, kept.Commit(), gbtkit.ErrFailedPrecondition, "")
	expectError(t, kept.Add(column(4)), gbtkit.ErrFailedPrecondition, "")
	expect(t, must(resource.Stats(0)).Rows, 3)
	expectError(t, new(gbtkit.Transaction).Commit(), gbtkit.ErrFailedPrecondition, "zero value")
}

func TestTheIteratorMayUseAndCloseTheResource(t *testing.T) {
	table := column(1.0, 2.0)
	resource := fitted(t, table, 1, 2)
	check(resource.AddAll(func(yield func(gbtkit.Batch, error) bool) {
		expect(t, yield(table, nil), true)
		check(resource.Add(table))
		expect(t, must(resource.Stats(0)).Rows, 4)
		check(resource.Close())
		expect(t, yield(table, nil), true)
	}))
}

func yielding(batches ...gbtkit.Batch) iter.Seq2[gbtkit.Batch, error] {
	return func(yield func(gbtkit.Batch, error) bool) {
		for _, batch := range batches {
			if !yield(batch, nil) {
				return
			}
		}
	}
}

func TestAddAllMayReuseItsBuffer(t *testing.T) {
	whole, streamed := newResource(t, 1, nil), newResource(t, 1, nil)
	piece := whole.PieceRows()
	values := randomFloats(2, 2*piece+10)
	check(whole.Add(column(values...)))
	check(streamed.AddAll(yielding()))
	check(streamed.AddAll(func(yield func(gbtkit.Batch, error) bool) {
		buffer := make([]float32, piece)
		for part := range slices.Chunk(values, piece) {
			if !yield(column(buffer[:copy(buffer, part)]...), nil) {
				return
			}
		}
	}))
	expect(t, slices.Equal(must(streamed.MarshalBinary()), must(whole.MarshalBinary())), true)
}

func TestAddAllAddsNothingOnFailure(t *testing.T) {
	resource, broken := newResource(t, 1, nil), errors.New("the disk broke")
	afterOneBatch := func(then func(yield func(gbtkit.Batch, error) bool)) error {
		return resource.AddAll(func(yield func(gbtkit.Batch, error) bool) {
			expect(t, yield(column(1.0), nil), true)
			then(yield)
		})
	}
	err := afterOneBatch(func(yield func(gbtkit.Batch, error) bool) { yield(nil, broken) })
	expectError(t, err, gbtkit.ErrSourceFailed, broken.Error())
	expectError(t, err, broken, "")
	expectError(t, resource.AddAll(yielding(column(1.0), gbtkit.Matrix([]int{1, 2}, 1, 2), column(2.0))), gbtkit.ErrShapeMismatch, "")
	expectError(t, resource.AddAll(yielding(column(1.0), gbtkit.Matrix([]int{1}, 2, 1))), gbtkit.ErrOutOfRange, "")

	for want, escape := range map[any]func(){broken: func() { panic(broken) }, nil: runtime.Goexit} {
		recovered := make(chan any)
		go func() {
			defer func() { recovered <- recover() }()
			t.Error("AddAll returned", afterOneBatch(func(func(gbtkit.Batch, error) bool) { escape() }))
		}()
		expect(t, <-recovered, want)
	}
	expect(t, must(resource.Stats(0)).Rows, 0)
}
