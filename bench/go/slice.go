package main

import (
	"strconv"
	"strings"

	"gbtkit.invalid/gbtkit"
)

func runAssign(j job) string {
	switch j["dtype"] {
	case "float32":
		return assign[float32](j)
	case "uint8":
		return assign[uint8](j)
	}
	panic("unknown dtype " + j["dtype"])
}

func assign[T gbtkit.Element](j job) string {
	var shape []int
	for extent := range strings.FieldsSeq(j["shape"]) {
		shape = append(shape, must(strconv.Atoi(extent)))
	}
	tensor, slice := read[T](j, "tensor"), gbtkit.MustParseSlice(j["index"])
	variable := must(gbtkit.WrapVariable[T](gbtkit.Tensor(tensor, shape...)))
	defer variable.Close()
	value := gbtkit.Tensor(read[T](j, "value"), must(slice.Shape(shape...))...)
	options := &gbtkit.CopyOptions{MaxThreads: j.count("threads")}
	reply := j.time(func() { check(variable.Assign(slice, value, options)) })
	j.write("result", reinterpret[byte](tensor))
	return reply
}
