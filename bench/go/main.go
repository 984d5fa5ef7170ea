// Bench times jobs through the Go binding, by the protocol in ../README.md.
package main

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
	"unsafe"

	"gbtkit.invalid/gbtkit"
)

// A job is the fields of one request. A failure panics, and becomes the reply.
type job map[string]string

// Each job returns its fields of the reply.
var jobs = map[string]func(job) string{
	"sketch":               onTable((*table).timeSketch),
	"bucketize":            onTable((*table).timeBucketize),
	"fit-bucketize":        onTable((*table).timeFitBucketize),
	"exact":                onTable((*table).timeExact),
	"merge":                onTable((*table).timeMerge),
	"save":                 onTable((*table).timeSaveOrLoad),
	"load":                 onTable((*table).timeSaveOrLoad),
	"fit-bucketize-sparse": runSparse,
	"assign":               runAssign,
}

func main() {
	for requests := bufio.NewScanner(os.Stdin); requests.Scan(); {
		request := job{}
		for field := range strings.SplitSeq(requests.Text(), "\t") {
			name, value, _ := strings.Cut(field, "=")
			request[name] = value
		}
		fmt.Println(request.answer())
	}
}

func (j job) answer() (reply string) {
	defer func() {
		if failure := recover(); failure != nil {
			reply = fmt.Sprint("error=", failure)
		}
	}()
	run, known := jobs[j["job"]]
	if !known {
		panic("unknown job " + j["job"])
	}
	return "target=" + gbtkit.SIMDTarget() + "\t" + run(j)
}

func (j job) count(name string) int    { return must(strconv.Atoi(j[name])) }
func (j job) real(name string) float64 { return must(strconv.ParseFloat(j[name], 64)) }

// time returns the reply's field for the fastest repeat.
func (j job) time(work func()) string {
	runtime.GC() // So that none is under way while timing.
	best := math.Inf(1)
	for repeats, start := 0, time.Now(); repeats < 2 || time.Since(start).Seconds() < j.real("budget"); repeats++ {
		before := time.Now()
		work()
		best = min(best, time.Since(before).Seconds())
	}
	return fmt.Sprint("seconds=", best)
}

// buffer returns zeros in the kind of memory that NumPy gives an array of their size.
func buffer(size int) []byte {
	const hugePages = 14 // MADV_HUGEPAGE
	memory := make([]byte, size)
	if runtime.GOOS == "linux" && size >= 4<<20 {
		syscall.Syscall(syscall.SYS_MADVISE, uintptr(unsafe.Pointer(&memory[0])), uintptr(size), hugePages)
	}
	return memory
}

func read[T any](j job, name string) []T {
	file := must(os.Open(j[name]))
	defer file.Close()
	contents := buffer(int(must(file.Stat()).Size()))
	must(io.ReadFull(file, contents))
	return reinterpret[T](contents)
}

func (j job) write(name string, contents []byte) {
	check(os.WriteFile(filepath.Join(j["out"], name), contents, 0o666))
}

func (j job) writeBoundaries(bucketizer *gbtkit.Bucketizer) {
	features, buckets := j.count("features"), j.count("buckets")
	padded := slices.Repeat([]float64{math.NaN()}, features*buckets)
	for feature := range features {
		edges := must(bucketizer.Feature(feature)).Boundaries
		if j["dtype"] == "float64" {
			copy(padded[feature*buckets:], must(gbtkit.Elements[float64](edges)))
			continue
		}
		for i, boundary := range must(gbtkit.Elements[float32](edges)) {
			padded[feature*buckets+i] = float64(boundary)
		}
	}
	j.write("boundaries", reinterpret[byte](padded))
}

func reinterpret[To, From any](items []From) []To {
	size := uintptr(len(items)) * unsafe.Sizeof(*new(From)) / unsafe.Sizeof(*new(To))
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(items))), size)
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](result T, err error) T {
	check(err)
	return result
}
