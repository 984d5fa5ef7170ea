package main

import (
	"cmp"
	"errors"
	"slices"

	"gbtkit.invalid/gbtkit"
)

// withResource gives body a new resource with one feature.
func withResource(features int, options *gbtkit.QuantileOptions, body func(*gbtkit.QuantileResource) error) error {
	resource, err := gbtkit.NewQuantileResource(features, options)
	if err != nil {
		return err
	}
	defer resource.Close()
	return body(resource)
}

func change(resource *gbtkit.QuantileResource, step func() error) error {
	return allOrNothing(resource.MarshalBinary, step)
}

func batchOf[T gbtkit.Real](values []T, weights []double) gbtkit.Batch {
	rows := gbtkit.Matrix(values, len(values), 1)
	if weights == nil {
		return rows
	}
	return gbtkit.Weighted{Rows: rows, Weights: gbtkit.Vector(weights)}
}

func expectIDs[T gbtkit.Real](what string, resource *gbtkit.QuantileResource, values []T, wanted []int32) error {
	ids := make([]int32, len(values))
	err := resource.Bucketize(batchOf(values, nil), gbtkit.Matrix(ids, len(ids), 1))
	return cmp.Or(err, expect(what, ids, wanted))
}

func expectBoundaries(what string, resource *gbtkit.QuantileResource, wanted []single) error {
	bucketizer, err := resource.Bucketizer()
	if err != nil {
		return err
	}
	defer bucketizer.Close()
	buckets, err := bucketizer.Feature(0)
	return cmp.Or(err, expectElements(what, buckets.Boundaries, wanted))
}

type bucketizeCase struct {
	Boundaries, Values []single
	UpperEdge          []int32 `json:"upper_edge"`
	LowerEdge          []int32 `json:"lower_edge"`
}

func runBucketize(test bucketizeCase) error {
	check := func(what string, rule gbtkit.Rule, ids []int32) error {
		return withResource(1, nil, func(resource *gbtkit.QuantileResource) error {
			lists := []gbtkit.View{gbtkit.Vector(test.Boundaries)}
			return cmp.Or(change(resource, func() error { return resource.Deserialize(lists, rule) }),
				expectBoundaries("boundaries", resource, test.Boundaries),
				expectIDs(what, resource, test.Values, ids))
		})
	}
	return cmp.Or(check("upper_edge", gbtkit.UpperEdge, test.UpperEdge),
		check("lower_edge", gbtkit.LowerEdge, test.LowerEdge))
}

type summarizedBatch struct {
	Values  []single
	Weights []double
	Summary [][]single
}

type quantilesCase struct {
	Batches    []summarizedBatch
	NumBuckets int `json:"num_buckets"`
	Boundaries []single
}

var fine = &gbtkit.QuantileOptions{Epsilon: 0.0001}

func addRows(resource *gbtkit.QuantileResource, batch summarizedBatch) error {
	return resource.Add(batchOf(batch.Values, batch.Weights))
}

func addOurSummary(resource *gbtkit.QuantileResource, batch summarizedBatch) error {
	summaries, err := gbtkit.MakeQuantileSummaries(batchOf(batch.Values, batch.Weights), fine)
	if err != nil {
		return err
	}
	var values []single
	var ranks []float64
	for _, entry := range batch.Summary {
		values = append(values, entry[0])
		ranks = append(ranks, float64(entry[1]), float64(entry[2]), float64(entry[3]))
	}
	ours, err := gbtkit.Elements[float64](summaries[0].Ranks)
	for i, rank := range ours {
		ours[i] = float64(single(rank)) // TensorFlow's ranks are float32.
	}
	return cmp.Or(err, expectElements("the summary's values", summaries[0].Values, values),
		expect("the summary's ranks", ours, ranks), resource.AddSummaries(summaries))
}

func addTheirSummary(resource *gbtkit.QuantileResource, batch summarizedBatch) error {
	summary, err := gbtkit.SummaryOfMatrix(gbtkit.Matrix(slices.Concat(batch.Summary...), len(batch.Summary), 4))
	if err != nil {
		return err
	}
	return resource.AddSummaries([]gbtkit.Summary{summary})
}

func runQuantiles(test quantilesCase) error {
	check := func(what string, add func(*gbtkit.QuantileResource, summarizedBatch) error) error {
		return withResource(1, fine, func(resource *gbtkit.QuantileResource) error {
			for _, batch := range test.Batches {
				if err := change(resource, func() error { return add(resource, batch) }); err != nil {
					return err
				}
			}
			options := &gbtkit.FlushOptions{Mode: gbtkit.CutQuantiles}
			return cmp.Or(change(resource, func() error { return resource.Flush(test.NumBuckets, options) }),
				expectBoundaries("boundaries from "+what, resource, test.Boundaries))
		})
	}
	return errors.Join(check("the rows", addRows), check("our summaries", addOurSummary),
		check("the case's summaries", addTheirSummary))
}

type binsCase struct {
	column
	NumBuckets int `json:"num_buckets"`
	IDs        []int32
}

func runBins(test binsCase) error {
	batch, rows, err := test.batch()
	if err != nil {
		return err
	}
	return withResource(1, nil, func(resource *gbtkit.QuantileResource) error {
		ids := make([]int32, rows)
		return cmp.Or(change(resource, func() error { return resource.Add(batch) }),
			change(resource, func() error { return resource.Flush(test.NumBuckets, nil) }),
			resource.Bucketize(batch, gbtkit.Matrix(ids, rows, 1)), expect("ids", ids, test.IDs))
	})
}
