package gbtkit

// #include <gbtkit/gbtkit.h>
import "C"

import "unsafe"

// FeatureStats describes what a resource has seen of one feature.
type FeatureStats struct {
	Name           string // "" where features have no names.
	Rows           int64  // Every row added, with the missing and the weightless.
	MissingRows    int64
	TotalWeight    float64 // Of the ranked rows.
	Min, Max       Value   // Zero where TotalWeight is, and for categories.
	CertifiedError float64 // The proven bound on the error of a rank or a category's weight, as a share of TotalWeight.
	SummarySize    int     // The distinct values that the sketch keeps.
	IsExact        bool    // Whether those are all that it has seen.
}

// Stats returns the statistics of the feature with this index.
func (r *QuantileResource) Stats(feature int) (FeatureStats, error) {
	return get(func(c *call) FeatureStats {
		stats := c.new[C.gbt_feature_stats]()
		c.check(C.gbt_quantile_resource_stats(r.locked(c), C.int64_t(feature), stats, c.enter(working)))
		return FeatureStats{
			Name:           C.GoString(stats.name),
			Rows:           int64(stats.rows),
			MissingRows:    int64(stats.missing_rows),
			TotalWeight:    float64(stats.total_weight),
			Min:            numberOf(&stats.min),
			Max:            numberOf(&stats.max),
			CertifiedError: float64(stats.certified_error),
			SummarySize:    int(stats.summary_size),
			IsExact:        bool(stats.is_exact),
		}
	})
}

// Quantiles returns, for each fraction from 0 to 1, the smallest value whose cumulative weight
// exceeds that share of the total, or else the maximum. A feature with no ranked rows is an error.
func (r *QuantileResource) Quantiles(feature int, fractions ...float64) ([]Value, error) {
	return get(func(c *call) []Value {
		found := c.array[C.gbt_value](len(fractions))
		c.check(C.gbt_quantile_resource_quantiles(r.locked(c), C.int64_t(feature),
			doubles(fractions), C.int64_t(len(fractions)), unsafe.SliceData(found), c.enter(working)))
		values := make([]Value, len(found))
		for i := range found {
			values[i] = numberOf(&found[i])
		}
		return values
	})
}

// Ranks returns, for each x in the [Vector] values, the weight of the rows ≤ x. NaN gives NaN.
func (r *QuantileResource) Ranks(feature int, values View) ([]float64, error) {
	return get(func(c *call) []float64 {
		ranks := make([]float64, values.Len())
		c.check(C.gbt_quantile_resource_ranks(
			r.locked(c), C.int64_t(feature), c.view(values), doubles(ranks), c.enter(working)))
		return ranks
	})
}

func doubles(numbers []float64) *C.double {
	return (*C.double)(unsafe.SliceData(numbers))
}
