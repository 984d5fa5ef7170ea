package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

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
	Error        bool
	Message      string
	Row, Feature *int
}

var modes = map[string]gbtkit.CutMode{
	"": gbtkit.CutBalanced, "balanced": gbtkit.CutBalanced,
	"observed": gbtkit.CutObserved, "quantiles": gbtkit.CutQuantiles,
}

// A route takes the shards into a resource once.
type route func(resource *gbtkit.QuantileResource, shards []gbtkit.Batch) error

var routes = map[string]route{
	"in order": addInOrder, "in reverse": addInReverse, "merged": addByMerging, "in a transaction": addTogether,
}

func addInOrder(resource *gbtkit.QuantileResource, shards []gbtkit.Batch) error {
	for _, shard := range shards {
		if err := change(resource, func() error { return resource.Add(shard) }); err != nil {
			return err
		}
	}
	return nil
}

func addInReverse(resource *gbtkit.QuantileResource, shards []gbtkit.Batch) error {
	shards = slices.Clone(shards)
	slices.Reverse(shards)
	return addInOrder(resource, shards)
}

func addByMerging(resource *gbtkit.QuantileResource, shards []gbtkit.Batch) error {
	var workers []*gbtkit.QuantileResource
	for _, shard := range shards {
		worker, err := resource.Clone()
		if err != nil {
			return err
		}
		defer worker.Close()
		if err := worker.Add(shard); err != nil {
			return err
		}
		workers = append(workers, worker)
	}
	for _, worker := range workers {
		if err := change(resource, func() error { return resource.Merge(worker) }); err != nil {
			return err
		}
	}
	return nil
}

func addTogether(resource *gbtkit.QuantileResource, shards []gbtkit.Batch) error {
	return change(resource, func() error {
		return resource.AddAll(func(yield func(gbtkit.Batch, error) bool) {
			for _, shard := range shards {
				if !yield(shard, nil) {
					return
				}
			}
		})
	})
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
	cuts := &gbtkit.FlushOptions{Mode: mode}
	specs := []gbtkit.FeatureSpec{{Name: test.Spec.Name, DType: test.Spec.DType.DType, Unit: test.Spec.Unit}}
	var err error
	for _, exact := range []bool{false, true} {
		options, outcomes := &gbtkit.QuantileOptions{Exact: exact, Specs: specs}, map[string]error{}
		for name, add := range routes {
			outcomes[name] = test.stream(add, shards, options, cuts)
		}
		if len(shards) == 1 {
			outcomes["in one call"] = test.serve(gbtkit.Fit(shards[0], test.NumBuckets, options, cuts))
		}
		for name, outcome := range outcomes {
			if !test.isExpected(outcome) {
				return fmt.Errorf("%s, with exact %v, the error is %v", name, exact, outcome)
			}
			err = outcome
		}
	}
	return err
}

func (test fitCase) isExpected(outcome error) bool {
	if !test.Error {
		return outcome == nil
	}
	refusal, ok := errors.AsType[*gbtkit.Error](outcome)
	return ok && strings.Contains(refusal.Message, test.Message) &&
		*cmp.Or(test.Row, &refusal.Row) == refusal.Row && *cmp.Or(test.Feature, &refusal.Feature) == refusal.Feature
}

// stream fits a new resource by one route, and checks it.
func (test fitCase) stream(add route, shards []gbtkit.Batch, options *gbtkit.QuantileOptions, cuts *gbtkit.FlushOptions) error {
	return withResource(options, func(resource *gbtkit.QuantileResource) error {
		for again := true; again; again = resource.NeedsPass() {
			if err := add(resource, shards); err != nil {
				return err
			}
			if err := change(resource, func() error { return resource.Flush(test.NumBuckets, cuts) }); err != nil {
				return err
			}
		}
		spec, err := resource.FeatureSpec(0)
		if test.Held != nil && spec.DType != test.Held.DType {
			return fmt.Errorf("the feature is held as %v, not %v", spec.DType, test.Held.DType)
		}
		if test.Quantiles != nil && !options.Exact {
			err = cmp.Or(err, test.expectQuantiles(resource, spec.DType))
		}
		return cmp.Or(err, test.serve(resource.Bucketizer()))
	})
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

// serve checks a saved and loaded copy of what a fit returned, and closes that.
func (test fitCase) serve(bucketizer *gbtkit.Bucketizer, err error) error {
	if err != nil {
		return err
	}
	defer bucketizer.Close()
	saved, err := bucketizer.MarshalBinary()
	err = cmp.Or(err, bucketizer.UnmarshalBinary(saved))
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
	if err != nil {
		return errors.New(err.Error()) // No longer a refusal, which a case may ask of fitting only.
	}
	return nil
}
