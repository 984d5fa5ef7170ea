// Package gbtkit streams weighted rows into quantile sketches, cuts each feature into buckets, and
// turns values into bucket ids. It also reads and writes tensors through strided slices.
//
// Describe your slices as a [View] with [Matrix], give that to [Fit] or stream many to a
// [QuantileResource], and keep the [Bucketizer] for serving. Numbers are read in place, never copied.
// For names, text and times, use [DescribedColumns] or package gbtarrow, and serve single rows with
// [Bucketizer.BucketizeNamedRow].
//
// # Errors
//
// A refused call changes nothing and returns an [*Error], which [errors.Is] matches with its [Code].
//
// # Handles
//
// A [QuantileResource], [Transaction], [Bucketizer] or [Variable] holds memory that the garbage
// collector cannot see, so call its Close method. One that is dropped is freed at some collection.
//
// Any number of goroutines may use a handle, and close it, at once. Calls that must wait take turns,
// and hold no OS thread meanwhile. Close does not wait: calls under way finish, and the last of them
// frees the memory. Later calls fail with [ErrClosed], or give the zero value if they return no
// error. Closing again does nothing.
//
// # Options
//
// A nil pointer to options, or a zero field in them, means the default. Later releases may add
// fields to any struct, so name the ones that you set.
package gbtkit

// #include <gbtkit/gbtkit.h>
import "C"

// Limits and defaults of the C library.
const (
	DefaultEpsilon    = C.GBT_DEFAULT_EPSILON
	DefaultPSIBuckets = C.GBT_DEFAULT_PSI_BUCKETS
	MinEpsilon        = 1e-7 // cgo would round GBT_MIN_EPSILON to zero.
	MaxFeatures       = C.GBT_MAX_FEATURES
	MaxBuckets        = C.GBT_MAX_BUCKETS
	MaxCategorySize   = C.GBT_MAX_CATEGORY_SIZE // A longer text is never a category of its own.
	MaxRank           = C.TENSOR_MAX_RANK
	MaxSliceEntries   = C.TENSOR_MAX_SLICE_ENTRIES
)

// Version returns the version of the C library that is running.
func Version() string {
	return C.GoString(C.gbt_version())
}

// VersionNumber returns that version as 10000 × major + 100 × minor + patch.
func VersionNumber() int {
	return int(C.gbt_version_number())
}

// SIMDTarget names the instruction set that the kernels run on, such as "avx2". It is the best that
// the CPU has, and no better than the one that the environment variable GBTKIT_SIMD names.
func SIMDTarget() string {
	return C.GoString(C.gbt_simd_target())
}
