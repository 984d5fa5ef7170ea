/* Tensors: views of memory, slices of them, and variables. */
#ifndef GBTKIT_TENSOR_H
#define GBTKIT_TENSOR_H

#include "gbtkit/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Element types ---- */

typedef int32_t tensor_dtype;
enum {
  TENSOR_BOOL = 1, /* One byte; anything but zero is true. */
  TENSOR_INT8 = 2,
  TENSOR_INT16 = 3,
  TENSOR_INT32 = 4,
  TENSOR_INT64 = 5,
  TENSOR_UINT8 = 6,
  TENSOR_UINT16 = 7,
  TENSOR_UINT32 = 8,
  TENSOR_UINT64 = 9,
  TENSOR_FLOAT16 = 10,
  TENSOR_BFLOAT16 = 11,
  TENSOR_FLOAT32 = 12,
  TENSOR_FLOAT64 = 13,
  TENSOR_COMPLEX64 = 14,
  TENSOR_COMPLEX128 = 15
};

/* The bytes in one element, or 0 for an unknown type. */
GBT_API int64_t tensor_dtype_size(tensor_dtype dtype);

/* NumPy's name for the type, such as "float32", or "unknown". The string is static. */
GBT_API const char* tensor_dtype_name(tensor_dtype dtype);

/* ---- Views ---- */

#define TENSOR_MAX_RANK 16

/* A borrowed window on memory: element (i, j, ...) is at data[i * strides[0] + j * strides[1] ...].
 * Strides count elements and may be negative. `data` must be aligned for the element type, and may
 * be NULL only if the view has no elements. Calls never write through a view that is an input. */
typedef struct tensor_view {
  void* data;
  tensor_dtype dtype;
  int32_t rank;
  int64_t shape[TENSOR_MAX_RANK];
  int64_t strides[TENSOR_MAX_RANK];
} tensor_view;

/* Views of contiguous memory. They check nothing: the call that takes the view does. */
GBT_API tensor_view tensor_view_scalar(const void* data, tensor_dtype dtype);
GBT_API tensor_view tensor_view_vector(const void* data, tensor_dtype dtype, int64_t size);
GBT_API tensor_view tensor_view_matrix(const void* data, tensor_dtype dtype, int64_t rows,
                                       int64_t columns);

/* A view of contiguous, row-major memory of any rank. */
GBT_API gbt_status tensor_view_contiguous(const void* data, tensor_dtype dtype, int32_t rank,
                                          const int64_t* shape, tensor_view* view,
                                          gbt_error* error);

/* Checks that `view` is well formed and stays inside the `size` bytes at `buffer`. Other calls
 * cannot know how long your memory is; use this where a shape comes from outside. */
GBT_API gbt_status tensor_view_check_bounds(const tensor_view* view, const void* buffer,
                                            int64_t size, gbt_error* error);

/* ---- Slices ---- */

#define TENSOR_MAX_SLICE_ENTRIES 64

/* TensorFlow's encoding of a NumPy index. Entry i means, by the first that applies:
 *
 *   bit i of ellipsis_mask     `...`; at most one, and one is implied at the end
 *   bit i of new_axis_mask     `None`
 *   bit i of shrink_axis_mask  the index `begin[i]`; strides[i] must be positive
 *   otherwise                  `begin[i]:end[i]:strides[i]`, less the bounds whose bit is set in
 *                              begin_mask and end_mask; strides[i] must not be zero
 *
 * Any int64 is a legal bound or stride. With no entries, a slice is the whole tensor. */
typedef struct tensor_slice {
  int64_t num_entries;
  uint64_t begin_mask;
  uint64_t end_mask;
  uint64_t ellipsis_mask;
  uint64_t new_axis_mask;
  uint64_t shrink_axis_mask;
  int64_t begin[TENSOR_MAX_SLICE_ENTRIES];
  int64_t end[TENSOR_MAX_SLICE_ENTRIES];
  int64_t strides[TENSOR_MAX_SLICE_ENTRIES];
} tensor_slice;

/* Reads what NumPy takes between brackets, such as "1:, ..., None, ::-1". */
GBT_API gbt_status tensor_slice_parse(const char* text, tensor_slice* slice, gbt_error* error);

/* The shape of a slice of a tensor of `shape`. `result_shape` has room for TENSOR_MAX_RANK. */
GBT_API gbt_status tensor_slice_shape(const tensor_slice* slice, int32_t rank, const int64_t* shape,
                                      int32_t* result_rank, int64_t* result_shape,
                                      gbt_error* error);

/* ---- Reading and writing slices of views ----
 *
 * The two sides of a copy have one element type and one shape. A source that overlaps its
 * destination acts as if it were copied first. A destination whose strides may make two elements
 * share memory is refused. Bytes outside the destination are never written. */

typedef struct tensor_copy_options {
  int32_t max_threads; /* Default: the cores that the process may use. */
  bool broadcast;      /* Stretch the source by NumPy's rules; a scalar then fills. */
  uint64_t reserved[4];
} tensor_copy_options;

/* result = source[slice], sharing the source's memory. `result` may be `source`. */
GBT_API gbt_status tensor_view_slice(const tensor_view* source, const tensor_slice* slice,
                                     tensor_view* result, gbt_error* error);

/* result[...] = source[slice] */
GBT_API gbt_status tensor_view_strided_slice(const tensor_view* source, const tensor_slice* slice,
                                             const tensor_view* result,
                                             const tensor_copy_options* options, gbt_error* error);

/* target[slice] = value */
GBT_API gbt_status tensor_view_strided_slice_assign(const tensor_view* target,
                                                    const tensor_slice* slice,
                                                    const tensor_view* value,
                                                    const tensor_copy_options* options,
                                                    gbt_error* error);

/* target[slice] += value, for any type but bool. Integers wrap, half types round once, and a sum
 * that is NaN is the positive quiet NaN with no payload. */
GBT_API gbt_status tensor_view_strided_slice_add(const tensor_view* target,
                                                 const tensor_slice* slice,
                                                 const tensor_view* value,
                                                 const tensor_copy_options* options,
                                                 gbt_error* error);

/* ---- Reading and writing rows of views ----
 *
 * A row is a place along the first axis. `indices` is int32 or int64, of any shape. The other side
 * has that shape followed by the shape of a row, and follows the rules for slices above. Repeated
 * indices act in row-major order. One that is negative or too large is refused before anything is
 * written. */

/* result[i, ...] = source[indices[i], ...] */
GBT_API gbt_status tensor_view_gather(const tensor_view* source, const tensor_view* indices,
                                      const tensor_view* result, const tensor_copy_options* options,
                                      gbt_error* error);

/* target[indices[i], ...] = updates[i, ...] */
GBT_API gbt_status tensor_view_scatter(const tensor_view* target, const tensor_view* indices,
                                       const tensor_view* updates,
                                       const tensor_copy_options* options, gbt_error* error);

/* target[indices[i], ...] += updates[i, ...] */
GBT_API gbt_status tensor_view_scatter_add(const tensor_view* target, const tensor_view* indices,
                                           const tensor_view* updates,
                                           const tensor_copy_options* options, gbt_error* error);

/* ---- Variables ---- */

/* A tensor whose reads and writes are atomic to one another. */
typedef struct tensor_variable tensor_variable;

/* A row-major variable that owns its memory, filled with zeros. */
GBT_API gbt_status tensor_variable_create(tensor_dtype dtype, int32_t rank, const int64_t* shape,
                                          tensor_variable** variable, gbt_error* error);

/* A variable over your memory, which must outlive it. */
GBT_API gbt_status tensor_variable_wrap(const tensor_view* view, tensor_variable** variable,
                                        gbt_error* error);

GBT_API void tensor_variable_destroy(tensor_variable* variable);

/* The variable's type, shape and memory, valid until it is destroyed. Access through the view is
 * not atomic to calls on the variable. */
GBT_API gbt_status tensor_variable_view(const tensor_variable* variable, tensor_view* view,
                                        gbt_error* error);

/* result[...] = variable[slice]: TensorFlow's StridedSlice. */
GBT_API gbt_status tensor_strided_slice(const tensor_variable* variable, const tensor_slice* slice,
                                        const tensor_view* result,
                                        const tensor_copy_options* options, gbt_error* error);

/* variable[slice] = value: TensorFlow's ResourceStridedSliceAssign. */
GBT_API gbt_status tensor_strided_slice_assign(tensor_variable* variable, const tensor_slice* slice,
                                               const tensor_view* value,
                                               const tensor_copy_options* options,
                                               gbt_error* error);

/* variable[slice] += value */
GBT_API gbt_status tensor_strided_slice_add(tensor_variable* variable, const tensor_slice* slice,
                                            const tensor_view* value,
                                            const tensor_copy_options* options, gbt_error* error);

/* TensorFlow's ResourceGather, ResourceScatterUpdate and ResourceScatterAdd. */
GBT_API gbt_status tensor_gather(const tensor_variable* variable, const tensor_view* indices,
                                 const tensor_view* result, const tensor_copy_options* options,
                                 gbt_error* error);
GBT_API gbt_status tensor_scatter(tensor_variable* variable, const tensor_view* indices,
                                  const tensor_view* updates, const tensor_copy_options* options,
                                  gbt_error* error);
GBT_API gbt_status tensor_scatter_add(tensor_variable* variable, const tensor_view* indices,
                                      const tensor_view* updates,
                                      const tensor_copy_options* options, gbt_error* error);

#ifdef __cplusplus
}
#endif

#endif
