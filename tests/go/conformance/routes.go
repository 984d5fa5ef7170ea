package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"gbtkit.invalid/gbtkit"
)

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

// A fitting is a job that every route must end alike, for a sketch and in exact mode.
type fitting struct {
	shards            []gbtkit.Batch
	features, buckets int
	specs             []gbtkit.FeatureSpec
	cuts              *gbtkit.FlushOptions
	wanted            outcome

	checkResource   func(resource *gbtkit.QuantileResource, exact bool) error
	checkBucketizer func(*gbtkit.Bucketizer, error) error // For the one-call fit, which nil leaves out.
}

func (f fitting) run() error {
	var err error
	for _, exact := range []bool{false, true} {
		options, outcomes := &gbtkit.QuantileOptions{Exact: exact, Specs: f.specs}, map[string]error{}
		for name, add := range routes {
			outcomes[name] = f.stream(add, options)
		}
		if len(f.shards) == 1 && f.checkBucketizer != nil {
			outcomes["in one call"] = f.checkBucketizer(gbtkit.Fit(f.shards[0], f.buckets, options, f.cuts))
		}
		for name, got := range outcomes {
			if !f.wanted.matches(got) {
				return fmt.Errorf("%s, with exact %v, the error is %v", name, exact, got)
			}
			err = got
		}
	}
	return err
}

// stream fits a new resource by one route, and checks it.
func (f fitting) stream(add route, options *gbtkit.QuantileOptions) error {
	return withResource(f.features, options, func(resource *gbtkit.QuantileResource) error {
		for again := true; again; again = resource.NeedsPass() {
			if err := add(resource, f.shards); err != nil {
				return err
			}
			if err := change(resource, func() error { return resource.Flush(f.buckets, f.cuts) }); err != nil {
				return err
			}
		}
		return f.checkResource(resource, options.Exact)
	})
}

// serving checks a saved and loaded copy of what a fit returned, and closes that.
func serving(check func(*gbtkit.Bucketizer) error) func(*gbtkit.Bucketizer, error) error {
	return func(bucketizer *gbtkit.Bucketizer, err error) error {
		if err != nil {
			return err
		}
		defer bucketizer.Close()
		saved, err := bucketizer.MarshalBinary()
		if err := cmp.Or(err, bucketizer.UnmarshalBinary(saved), check(bucketizer)); err != nil {
			return errors.New(err.Error()) // No longer a refusal, which a case may ask of fitting only.
		}
		return nil
	}
}
