package main

import "gbtkit.invalid/gbtkit"

func runSparse(j job) string {
	features, threads, values := j.count("features"), j.count("threads"), read[float32](j, "values")
	csr := gbtkit.CSR(j.count("rows"), features, read[int32](j, "offsets"), read[int32](j, "indices"), values)
	stored, absent := buffer(len(values)), buffer(features)
	options := &gbtkit.BucketizeOptions{MaxThreads: threads}
	bucketizer := new(gbtkit.Bucketizer)
	defer func() { bucketizer.Close() }()
	reply := j.time(func() {
		bucketizer.Close()
		resource := must(gbtkit.NewQuantileResource(features, &gbtkit.QuantileOptions{MaxThreads: threads}))
		defer resource.Close()
		check(resource.Add(csr))
		check(resource.Flush(j.count("buckets"), nil))
		bucketizer = must(resource.Bucketizer())
		check(bucketizer.BucketizeSparse(csr, gbtkit.Vector(stored), gbtkit.Vector(absent), options))
	})
	j.writeBoundaries(bucketizer)
	j.write("stored_ids", stored)
	j.write("absent_ids", absent)
	return reply
}
