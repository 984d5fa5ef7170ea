package gbtkit

// #include <gbtkit/gbtkit.h>
import "C"

import "unsafe"

// A Summary is one feature's sketch as plain arrays, for pipelines that are built as TensorFlow's.
type Summary struct {
	// Shape [n], strictly increasing.
	Values View
	// Shape [n, 3], in float64 or float32. For each value: its weight, at least; the weight below it,
	// at least; and the weight up to and including it, at most.
	Ranks       View
	Rows        int64 // 0 where unknown: each value then counts as one row.
	MissingRows int64
	Rounding    float64 // How far rounding may have moved a rank.
}

// SummaryOfMatrix views TensorFlow's form of a summary: an [n, 4] matrix of value, weight, min rank
// and max rank.
func SummaryOfMatrix(matrix View) (Summary, error) {
	return get(func(c *call) Summary {
		summary := c.new[C.gbt_summary]()
		c.check(C.gbt_summary_view_matrix(c.view(matrix), summary, c.error))
		return summaryOf(summary, func(view *C.tensor_view) View { return viewOf(view, matrix.owner) })
	})
}

// MakeQuantileSummaries summarizes each feature of batch, as a new resource with these options would.
func MakeQuantileSummaries(batch Batch, options *QuantileOptions) ([]Summary, error) {
	return fetch(takeSummaries, func(c *call, made **C.gbt_summaries) C.gbt_status {
		return C.gbt_make_quantile_summaries(c.batch(batch), c.quantileOptions(options), made, c.enter(working))
	})
}

// AddSummaries adds one summary for each feature. An inconsistent one is refused, and one that is
// coarser than epsilon raises the certified error.
func (r *QuantileResource) AddSummaries(summaries []Summary) error {
	return do(func(c *call) {
		items := c.array[C.gbt_summary](len(summaries))
		for i := range summaries {
			summary, item := &summaries[i], &items[i]
			item.values, item.ranks = c.lend(&summary.Values), c.lend(&summary.Ranks)
			item.rows, item.missing_rows = C.int64_t(summary.Rows), C.int64_t(summary.MissingRows)
			item.rounding = C.double(summary.Rounding)
		}
		c.check(C.gbt_quantile_resource_add_summaries(
			r.locked(c), unsafe.SliceData(items), C.int64_t(len(items)), c.enter(working)))
	})
}

// FlushSummaries hands the streams over and empties them. The boundaries stay.
func (r *QuantileResource) FlushSummaries() ([]Summary, error) {
	return fetch(takeSummaries, func(c *call, flushed **C.gbt_summaries) C.gbt_status {
		return C.gbt_quantile_resource_flush_summaries(r.locked(c), flushed, c.enter(working))
	})
}

// takeSummaries moves summaries to Go memory, so that there is nothing to close.
func takeSummaries(owner **C.gbt_summaries) []Summary {
	defer C.gbt_summaries_destroy(*owner)
	var count C.int64_t
	first := C.gbt_summaries_view(*owner, &count)
	items, summaries := unsafe.Slice(first, count), make([]Summary, count)
	for i := range items {
		summaries[i] = summaryOf(&items[i], clone)
	}
	return summaries
}

func summaryOf(summary *C.gbt_summary, convert func(*C.tensor_view) View) Summary {
	return Summary{
		Values:      convert(&summary.values),
		Ranks:       convert(&summary.ranks),
		Rows:        int64(summary.rows),
		MissingRows: int64(summary.missing_rows),
		Rounding:    float64(summary.rounding),
	}
}
