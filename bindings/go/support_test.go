package gbtkit_test

import (
	"encoding"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"gbtkit.invalid/gbtkit"
)

type savedHandle interface {
	io.Closer
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

var observed = &gbtkit.FlushOptions{Mode: gbtkit.CutObserved}

var nan = math.NaN()

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](result T, err error) T {
	check(err)
	return result
}

func errorOf[T any](_ T, err error) error { return err }

func expect[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func panicOf(work func()) (cause any) {
	defer func() { cause = recover() }()
	work()
	return nil
}

func expectError(t *testing.T, err, want error, words string) {
	t.Helper()
	if !errors.Is(err, want) || !strings.Contains(err.Error(), words) {
		t.Errorf("got the error %v, want %v with %q", err, want, words)
	}
}

func closing[Handle io.Closer](t *testing.T, handle Handle) Handle {
	t.Cleanup(func() { check(handle.Close()) })
	return handle
}

func newResource(t *testing.T, features int, options *gbtkit.QuantileOptions) *gbtkit.QuantileResource {
	return closing(t, must(gbtkit.NewQuantileResource(features, options)))
}

func fitted(t *testing.T, table gbtkit.Batch, features, buckets int) *gbtkit.QuantileResource {
	resource := newResource(t, features, nil)
	check(resource.Fit(table, buckets, observed))
	return resource
}

func boundariesOf[T gbtkit.Real](resource *gbtkit.QuantileResource) (lists [][]T) {
	bucketizer := must(resource.Bucketizer())
	defer bucketizer.Close()
	for feature := range bucketizer.NumFeatures() {
		lists = append(lists, must(gbtkit.Elements[T](must(bucketizer.Feature(feature)).Boundaries)))
	}
	return lists
}

func idsOf(resource *gbtkit.QuantileResource, batch gbtkit.Batch, rows int) []int32 {
	ids := make([]int32, rows*resource.NumFeatures())
	check(resource.Bucketize(batch, gbtkit.Matrix(ids, rows, resource.NumFeatures())))
	return ids
}

func column[T gbtkit.Real](values ...T) gbtkit.View {
	return gbtkit.Matrix(values, len(values), 1)
}

func randomFloats(seed uint64, count int) []float32 {
	random, values := rand.New(rand.NewPCG(seed, 0)), make([]float32, count)
	for i := range values {
		values[i] = random.Float32()
	}
	return values
}

func counting(count int) []int32 {
	values := make([]int32, count)
	for i := range values {
		values[i] = int32(i)
	}
	return values
}

var raceDetector = func() bool {
	info, _ := debug.ReadBuildInfo()
	return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}()
