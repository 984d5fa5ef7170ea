#include "gbtkit/tensor.h"

#include "core/tensor/view.h"

int64_t tensor_dtype_size(tensor_dtype dtype) { return gbt::SizeOf(dtype); }

const char* tensor_dtype_name(tensor_dtype dtype) { return gbt::NameOf(dtype); }

tensor_view tensor_view_scalar(const void* data, tensor_dtype dtype) {
  return {const_cast<void*>(data), dtype, 0, {}, {}};
}

tensor_view tensor_view_vector(const void* data, tensor_dtype dtype, int64_t size) {
  return gbt::VectorView(data, dtype, size);
}

tensor_view tensor_view_matrix(const void* data, tensor_dtype dtype, int64_t rows,
                               int64_t columns) {
  return {const_cast<void*>(data), dtype, 2, {rows, columns}, {columns, 1}};
}
