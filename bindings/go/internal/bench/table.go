package main

import (
	"fmt"
	"runtime"

	"gbtkit.invalid/gbtkit"
)

type table struct {
	job
	rows, features, buckets, threads int
	epsilon                          float64
	values, weights                  []float32
	ids                              []uint8
	resource                         *gbtkit.QuantileResource // The latest fit.
}

// onTable makes a job that reads its table, times it, and writes what the last fit left.
func onTable(time func(*table) string) func(job) string {
	return func(j job) string {
		t := &table{
			job: j, rows: j.count("rows"), features: j.count("features"), buckets: j.count("buckets"),
			threads: j.count("threads"), epsilon: j.real("epsilon"),
			values: read[float32](j, "values"), resource: new(gbtkit.QuantileResource),
		}
		defer func() { t.resource.Close() }()
		if j["weights"] != "" {
			t.weights = read[float32](j, "weights")
		}
		t.ids = make([]uint8, len(t.values))
		reply := time(t)

		bucketizer := must(t.resource.Bucketizer())
		defer bucketizer.Close()
		j.writeBoundaries(bucketizer)
		if j["job"] != "exact" {
			j.write("ids", t.ids)
			t.writeQuantiles()
		}
		return reply
	}
}

func matrix[T gbtkit.Element](t *table, data []T) gbtkit.View {
	if t.job["layout"] == "columns" {
		return gbtkit.ColumnMajor(data, t.rows, t.features)
	}
	return gbtkit.Matrix(data, t.rows, t.features)
}

func (t *table) fit() {
	t.resource.Close()
	options := &gbtkit.QuantileOptions{Epsilon: t.epsilon, MaxThreads: t.threads}
	t.resource = must(gbtkit.NewQuantileResource(t.features, options))
	var batch gbtkit.Batch = matrix(t, t.values)
	if t.weights != nil {
		batch = gbtkit.Weighted{Rows: batch, Weights: gbtkit.Vector(t.weights)}
	}
	check(t.resource.Add(batch))
	check(t.resource.Flush(t.buckets, nil))
}

func (t *table) timeSketch() string {
	return t.time(t.fit)
}

func (t *table) timeFitBucketize() string {
	return t.time(func() {
		t.fit()
		check(t.resource.Bucketize(matrix(t, t.values), matrix(t, t.ids)))
	})
}

func (t *table) timeExact() string {
	options := &gbtkit.QuantileOptions{Exact: true, MaxThreads: t.threads}
	return t.time(func() {
		t.resource.Close()
		t.resource = must(gbtkit.NewQuantileResource(t.features, options))
		check(t.resource.Fit(matrix(t, t.values), t.buckets, &gbtkit.FlushOptions{Mode: gbtkit.CutQuantiles}))
	})
}

func (t *table) timeBucketize() string {
	t.fit()
	bucketizer := must(t.resource.Bucketizer())
	defer bucketizer.Close()
	if t.count("batch_rows") > 1 {
		options := &gbtkit.BucketizeOptions{MaxThreads: t.threads}
		return t.time(func() { check(bucketizer.Bucketize(matrix(t, t.values), matrix(t, t.ids), options)) })
	}
	eachRow := func() {
		for start := 0; start < len(t.values); start += t.features {
			end := start + t.features
			check(gbtkit.BucketizeRow(bucketizer, t.values[start:end], t.ids[start:end]))
		}
	}
	seconds := t.time(eachRow)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	eachRow()
	runtime.ReadMemStats(&after)
	return fmt.Sprint(seconds, "\tallocations=", float64(after.Mallocs-before.Mallocs)/float64(t.rows))
}

func (t *table) writeQuantiles() {
	var fractions, quantiles []float64
	for i := 1; i < t.buckets; i++ {
		fractions = append(fractions, float64(i)/float64(t.buckets))
	}
	for feature := range t.features {
		for _, value := range must(t.resource.Quantiles(feature, fractions...)) {
			quantiles = append(quantiles, value.Float64())
		}
	}
	t.write("quantiles", reinterpret[byte](quantiles))
}
