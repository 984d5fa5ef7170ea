// A CSR or CSC matrix. A line is a row of the first, or a column of the second.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/table/column.h"
#include "gbtkit/batch.h"

namespace gbt {

// Borrows the matrix, and refuses one that is malformed, after reading every offset and index.
class SparseMatrix {
 public:
  // `name` is the argument's, for messages, and must outlive this.
  SparseMatrix(const gbt_sparse_matrix& matrix, const char* name);

  bool by_rows() const { return matrix_->layout == GBT_CSR; }
  bool absent_is_missing() const { return matrix_->absent_is_missing; }
  int64_t rows() const { return matrix_->num_rows; }
  int64_t features() const { return matrix_->num_columns; }
  int64_t lines() const { return by_rows() ? rows() : features(); }
  int64_t stored() const { return matrix_->values.shape[0]; }
  Column values() const { return ColumnOf(matrix_->values); }

  // The first entry of a line, or stored() for the one past the last.
  int64_t offset(int64_t line) const { return At(matrix_->offsets, line); }
  int64_t index(int64_t entry) const { return At(matrix_->indices, entry); }

  // Calls visit(index), where index(entry) is the above for just this matrix's type.
  template <class Visit>
  void VisitIndices(const Visit& visit) const {
    const Column indices = ColumnOf(matrix_->indices);
    const auto typed = [&]<class T>(const T* data) {
      visit([data, stride = indices.stride](int64_t entry) { return data[entry * stride]; });
    };
    if (indices.dtype == TENSOR_INT32) return typed(static_cast<const int32_t*>(indices.data));
    typed(static_cast<const int64_t*>(indices.data));
  }

  // Refuses an output that may share memory with the three arrays.
  void CheckApartFrom(const tensor_view& output, std::string_view name) const;

 private:
  static int64_t At(const tensor_view& view, int64_t i) {
    i *= view.strides[0];
    return view.dtype == TENSOR_INT32 ? static_cast<const int32_t*>(view.data)[i]
                                      : static_cast<const int64_t*>(view.data)[i];
  }

  // The extent that indices count along.
  int64_t line_length() const { return by_rows() ? features() : rows(); }

  void CheckShapes() const;
  void CheckOffsets() const;
  void CheckIndices() const;
  bool IsSortedInRange(int64_t first_line, int64_t end_line) const;
  [[noreturn]] void RefuseIndex(gbt_status code, int64_t line, int64_t index) const;

  const gbt_sparse_matrix* matrix_;
  const char* name_;
};

}  // namespace gbt
