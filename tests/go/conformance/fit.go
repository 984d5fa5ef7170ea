package main

import (
	"cmp"
	"encoding/json"
	"fmt"

	"gbtkit.invalid/gbtkit"
)

type fitCase struct {
	Shards     []column
	NumBuckets int `json:"num_buckets"`
	Mode       string
	Spec       struct {
		Name  string
		DType dtype
		Unit  gbtkit.Unit
	}
	Held       *dtype
	Boundaries *column
	Serve      []struct {
		column
		IDs        []int32
		Thresholds json.RawMessage
	}
	Quantiles *struct {
		Fractions []float64
		Values    json.RawMessage
	}
	outcome
}

var modes = map[string]gbtkit.CutMode{
	"": gbtkit.CutBalanced, "balanced": gbtkit.CutBalanced,
	"observed": gbtkit.CutObserved, "quantiles": gbtkit.CutQuantiles,
}

func runFit(test fitCase) error {
	mode, known := modes[test.Mode]
	if !known {
		return fmt.Errorf("unknown mode %q", test.Mode)
	}
	var shards []gbtkit.Batch
	for _, shard := range test.Shards {
		batch, _, err := shard.batch()
		if err != nil {
			return err
		}
		shards = append(shards, batch)
	}
	return fitting{
		shards: shards, features: 1, buckets: test.NumBuckets, cuts: &gbtkit.FlushOptions{Mode: mode},
		specs:  []gbtkit.FeatureSpec{{Name: test.Spec.Name, DType: test.Spec.DType.DType, Unit: test.Spec.Unit}},
		wanted: test.outcome, checkResource: test.checkResource, checkBucketizer: serving(test.serve),
	}.run()
}

func (test fitCase) checkResource(resource *gbtkit.QuantileResource, exact bool) error {
	spec, err := resource.FeatureSpec(0)
	if test.Held != nil && spec.DType != test.Held.DType {
		return fmt.Errorf("the feature is held as %v, not %v", spec.DType, test.Held.DType)
	}
	if test.Quantiles != nil && !exact {
		err = cmp.Or(err, test.expectQuantiles(resource, spec.DType))
	}
	return cmp.Or(err, serving(test.serve)(resource.Bucketizer()))
}

func (test fitCase) expectQuantiles(resource *gbtkit.QuantileResource, held gbtkit.DType) error {
	got, err := resource.Quantiles(0, test.Quantiles.Fractions...)
	for _, candidate := range dtypes {
		if candidate.DType == held {
			wanted, parseErr := candidate.parse(test.Quantiles.Values)
			return cmp.Or(err, parseErr, wanted.expectQuantiles(got))
		}
	}
	return fmt.Errorf("the feature is held as %v", held)
}

func (test fitCase) serve(bucketizer *gbtkit.Bucketizer) (err error) {
	if test.Boundaries != nil {
		buckets, featureErr := bucketizer.Feature(0)
		wanted, parseErr := test.Boundaries.DType.parse(test.Boundaries.Values)
		err = cmp.Or(err, featureErr, parseErr, wanted.expectView("the boundaries", buckets.Boundaries))
	}
	for _, served := range test.Serve {
		err = cmp.Or(err, served.expectIDs(bucketizer, served.IDs))
		if served.Thresholds != nil {
			wanted, parseErr := served.DType.parse(served.Thresholds)
			err = cmp.Or(err, parseErr, wanted.expectThresholds(bucketizer))
		}
	}
	return err
}
