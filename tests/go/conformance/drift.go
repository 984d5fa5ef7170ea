package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"gbtkit.invalid/gbtkit"
)

type driftCase struct {
	Today, Baseline side
	PSIBuckets      int `json:"psi_buckets"`
	Drifts          []drift
	NumBuckets      int             `json:"num_buckets"`
	BucketWeights   []bucketWeights `json:"bucket_weights"`
	outcome
}

type side struct {
	dataset
	Exact bool
}

// sketch gives body a resource that has the side's rows.
func (s side) sketch(body func(*gbtkit.QuantileResource) error) error {
	job, err := s.fitting()
	if err != nil {
		return err
	}
	options := &gbtkit.QuantileOptions{Exact: s.Exact, Specs: job.specs}
	return withResource(job.features, options, func(resource *gbtkit.QuantileResource) error {
		if err := addInOrder(resource, job.shards); err != nil {
			return errors.New(err.Error()) // No longer a refusal, which a case may ask of Compare only.
		}
		return body(resource)
	})
}

func runDrift(test driftCase) error {
	return test.Today.sketch(func(today *gbtkit.QuantileResource) error {
		return test.Baseline.sketch(func(baseline *gbtkit.QuantileResource) error { return test.check(today, baseline) })
	})
}

func (test driftCase) check(today, baseline *gbtkit.QuantileResource) error {
	drifts, err := today.Compare(baseline, &gbtkit.CompareOptions{NumBuckets: test.PSIBuckets})
	if !test.matches(err) {
		return fmt.Errorf("the error of comparing is %v", err)
	}
	if test.Error {
		return err
	}
	if !slices.EqualFunc(test.Drifts, drifts, drift.equals) {
		return fmt.Errorf("the drifts are %+v, not %+v", drifts, test.Drifts)
	}
	if err := baseline.Flush(test.NumBuckets, nil); err != nil {
		return err
	}
	return serving(func(bucketizer *gbtkit.Bucketizer) (err error) {
		for feature, wanted := range test.BucketWeights {
			err = cmp.Or(err, wanted.check(today.BucketWeights(bucketizer, feature)))
		}
		return err
	})(baseline.Bucketizer())
}

type drift struct {
	Name                 string
	Kind                 gbtkit.FeatureKind
	KS, PSI              double
	KSError              double `json:"ks_error"`
	MissingShare         double `json:"missing_share"`
	BaselineMissingShare double `json:"baseline_missing_share"`
}

func (wanted drift) equals(got gbtkit.Drift) bool {
	return got.Name == wanted.Name && got.Kind == wanted.Kind && slices.EqualFunc(
		[]float64{got.KS, got.KSError, got.PSI, got.MissingShare, got.BaselineMissingShare},
		[]double{wanted.KS, wanted.KSError, wanted.PSI, wanted.MissingShare, wanted.BaselineMissingShare},
		func(a float64, b double) bool { return near(a, float64(b)) })
}

type bucketWeights struct {
	Weights                     []float64
	Below, Above, Unseen, Total float64
	WeightError                 float64 `json:"weight_error"`
	MissingRows                 int64   `json:"missing_rows"`
	Rows                        int64
	outcome
}

func (wanted bucketWeights) check(got gbtkit.BucketWeights, err error) error {
	ours := append([]float64{got.Below, got.Above, got.Unseen, got.Total, got.Error}, got.Weights...)
	theirs := append([]float64{wanted.Below, wanted.Above, wanted.Unseen, wanted.Total, wanted.WeightError}, wanted.Weights...)
	if !wanted.matches(err) || !slices.EqualFunc(ours, theirs, near) || got.MissingRows != wanted.MissingRows || got.Rows != wanted.Rows {
		return fmt.Errorf("the weights are %+v with the error %v, not %+v", got, err, wanted)
	}
	return nil
}
