package gbtkit_test

import (
	"sync"
	"testing"

	"gbtkit.invalid/gbtkit"
)

func TestValuesPastTheRangeAreDrift(t *testing.T) {
	baseline, today := fitted(t, column(1.0, 2, 3, 4), 1, 2), fitted(t, column(3, 4, 5, 6, nan), 1, 2)
	model := closing(t, must(baseline.Bucketizer()))

	drifts := must(today.Compare(baseline, nil))
	found := must(today.BucketWeights(model, 0))

	expect(t, []float64{drifts[0].KS, drifts[0].MissingShare}, []float64{0.5, 0.2})
	expect(t, found, gbtkit.BucketWeights{Weights: []float64{0, 2}, Above: 2, Total: 4, MissingRows: 1, Rows: 5})
	expectError(t, errorOf(today.BucketWeights(model, 1)), gbtkit.ErrOutOfRange, "1")
	check(baseline.Close())
	expectError(t, errorOf(today.Compare(baseline, nil)), gbtkit.ErrClosed, "")
}

func TestComparingEveryWayRoundWhileAdding(t *testing.T) {
	a, b := fitted(t, column(1.0), 1, 2), fitted(t, column(2.0), 1, 2)
	var group sync.WaitGroup
	for _, pair := range [][2]*gbtkit.QuantileResource{{a, b}, {b, a}} {
		group.Go(func() {
			for range 100 {
				check(pair[0].Add(column(nan)))
				expect(t, must(pair[0].Compare(pair[1], nil))[0].KS, 1)
				expect(t, must(pair[0].Compare(pair[0], nil))[0].KS, 0)
			}
		})
	}
	group.Wait()
}
