package main

import (
	"fmt"
	"runtime"
	"strings"

	"gbtkit.invalid/gbtkit"
	"gbtkit.invalid/gbtkit/gbtarrow"
)

type table struct {
	job
	rows, features, buckets int
	options                 gbtkit.QuantileOptions
	values                  []float32
	ids                     []uint8
	batch                   gbtkit.Batch
	resource                *gbtkit.QuantileResource // The latest one made.
}

// onTable makes a job that reads its table, times it, and writes what the last repeat left.
func onTable(time func(*table) string) func(job) string {
	return func(j job) string {
		t := &table{
			job: j, rows: j.count("rows"), features: j.count("features"), buckets: j.count("buckets"),
			options: gbtkit.QuantileOptions{Epsilon: j.real("epsilon"), MaxThreads: j.count("threads")},
			values:  read[float32](j, "values"), resource: new(gbtkit.QuantileResource),
		}
		defer func() { t.resource.Close() }()
		t.ids = buffer(t.rows * t.features)
		if j["dtype"] == "float64" {
			t.batch = matrix(t, reinterpret[float64](t.values))
		} else {
			t.batch = matrix(t, t.values)
		}
		if j["layout"] == "arrow" {
			record := recordOf(t.values, t.rows)
			defer record.Release()
			t.batch = gbtarrow.Batch(record)
		}
		if j["weights"] != "" {
			t.batch = gbtkit.Weighted{Rows: t.batch, Weights: gbtkit.Vector(read[float32](j, "weights"))}
		}
		reply := time(t)
		t.writeResults()
		return reply
	}
}

func matrix[T gbtkit.Element](t *table, data []T) gbtkit.View {
	if t.job["layout"] == "rows" {
		return gbtkit.Matrix(data, t.rows, t.features)
	}
	return gbtkit.ColumnMajor(data, t.rows, t.features)
}

// restart replaces the resource with an empty one, which it returns.
func (t *table) restart() *gbtkit.QuantileResource {
	t.resource.Close()
	t.resource = must(gbtkit.NewQuantileResource(t.features, &t.options))
	return t.resource
}

func (t *table) fit() {
	check(t.restart().Add(t.batch))
	check(t.resource.Flush(t.buckets, nil))
}

func (t *table) bucketize() {
	check(t.resource.Bucketize(t.batch, matrix(t, t.ids)))
}

func (t *table) timeSketch() string {
	return t.time(t.fit)
}

func (t *table) timeFitBucketize() string {
	return t.time(func() {
		t.fit()
		t.bucketize()
	})
}

func (t *table) timeExact() string {
	t.options.Exact = true
	cuts := &gbtkit.FlushOptions{Mode: gbtkit.CutQuantiles}
	return t.time(func() { check(t.restart().Fit(t.batch, t.buckets, cuts)) })
}

func (t *table) timeBucketize() string {
	t.fit()
	if t.count("batch_rows") > 1 {
		return t.time(t.bucketize)
	}
	bucketizer := must(t.resource.Bucketizer())
	defer bucketizer.Close()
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

func (t *table) timeMerge() string {
	var shards [16]*gbtkit.QuantileResource
	for i := range shards {
		shards[i] = must(gbtkit.NewQuantileResource(t.features, &t.options))
		defer shards[i].Close()
		rows := gbtkit.Range(t.rows*i/len(shards), t.rows*(i+1)/len(shards))
		check(shards[i].Add(matrix(t, t.values).Slice(gbtkit.SliceOf(rows))))
	}
	return t.time(func() {
		merged := t.restart()
		for _, shard := range shards {
			check(merged.Merge(shard))
		}
	})
}

// timeSaveOrLoad does both, so that each is checked by the other.
func (t *table) timeSaveOrLoad() string {
	check(t.restart().Add(t.batch))
	var saved []byte
	save := func() { saved = must(t.resource.MarshalBinary()) }
	load := func() {
		t.resource.Close()
		t.resource = must(gbtkit.LoadQuantileResource(saved))
	}
	if t.job["job"] == "load" {
		save()
		return t.time(load)
	}
	reply := t.time(save)
	load()
	return reply
}

func (t *table) writeResults() {
	if !t.resource.IsReady() {
		check(t.resource.Flush(t.buckets, nil))
	}
	bucketizer := must(t.resource.Bucketizer())
	defer bucketizer.Close()
	t.writeBoundaries(bucketizer)
	if strings.HasSuffix(t.job["job"], "bucketize") {
		t.write("ids", t.ids)
	}
	if t.options.Exact {
		return
	}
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
