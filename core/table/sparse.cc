#include "core/table/sparse.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/base/error.h"
#include "core/simd/sort.h"
#include "core/tensor/view.h"

namespace gbt {
namespace {

void CheckIntegers(const tensor_view& view, std::string_view name) {
  CheckView(view, 1, name);
  if (view.dtype != TENSOR_INT32 && view.dtype != TENSOR_INT64) {
    Fail(GBT_TYPE_MISMATCH, name, " must be int32 or int64, but is ", NameOf(view.dtype));
  }
}

}  // namespace

SparseMatrix::SparseMatrix(const gbt_sparse_matrix& matrix, const char* name)
    : matrix_(&matrix), name_(name) {
  try {
    CheckShapes();
    CheckOffsets();
    CheckIndices();
  } catch (const Error& error) {
    Fail(error.code(), error.culprit(), name, ".", error.what());
  }
}

void SparseMatrix::CheckApartFrom(const tensor_view& output, std::string_view name) const {
  const auto check = [&](const tensor_view& array, const char* field) {
    if (MayOverlap(array, output)) Fail(GBT_INVALID_ARGUMENT, name, " overlaps ", name_, field);
  };
  check(matrix_->offsets, ".offsets");
  check(matrix_->indices, ".indices");
  check(matrix_->values, ".values");
}

void SparseMatrix::CheckShapes() const {
  if (matrix_->layout != GBT_CSR && matrix_->layout != GBT_CSC) {
    Fail(GBT_INVALID_ARGUMENT, "layout is the unknown layout ", matrix_->layout);
  }
  if (rows() < 0) Fail(GBT_INVALID_ARGUMENT, "num_rows is negative: ", rows());
  if (features() < 1 || features() > GBT_MAX_FEATURES) {
    Fail(features() < 1 ? GBT_INVALID_ARGUMENT : GBT_LIMIT_EXCEEDED, "num_columns is ", features(),
         ", outside 1 to ", GBT_MAX_FEATURES);
  }
  CheckIntegers(matrix_->offsets, "offsets");
  CheckIntegers(matrix_->indices, "indices");
  CheckValues(matrix_->values, 1, "values");
  if (matrix_->offsets.shape[0] - 1 != lines()) {
    Fail(GBT_SHAPE_MISMATCH, "offsets has ", matrix_->offsets.shape[0],
         " elements, but needs one more than the ", lines(), by_rows() ? " rows" : " columns");
  }
  if (matrix_->indices.shape[0] != stored()) {
    Fail(GBT_SHAPE_MISMATCH, "indices has ", matrix_->indices.shape[0],
         " elements, but values has ", stored());
  }
}

void SparseMatrix::CheckOffsets() const {
  if (offset(0) != 0) Fail(GBT_INVALID_ARGUMENT, "offsets[0] is ", offset(0), ", but must be 0");
  for (int64_t line = 1; line <= lines(); ++line) {
    if (offset(line) < offset(line - 1)) {
      Fail(GBT_INVALID_ARGUMENT, "offsets[", line, "] is ", offset(line), ", below the ",
           offset(line - 1), " before it");
    }
  }
  if (offset(lines()) != stored()) {
    Fail(GBT_INVALID_ARGUMENT, "offsets[", lines(), "] is ", offset(lines()), ", but there are ",
         stored(), " entries");
  }
}

void SparseMatrix::CheckIndices() const {
  std::vector<bool> seen;
  std::vector<int64_t> indices;
  const auto check_line = [&](int64_t line) {
    const int64_t first = offset(line);
    const int64_t end = offset(line + 1);
    for (int64_t entry = first; entry < end; ++entry) {
      if (index(entry) < 0 || index(entry) >= line_length()) {
        RefuseIndex(GBT_OUT_OF_RANGE, line, index(entry));
      }
    }
    // Marks are quicker than sorting, but a line may be far longer than the matrix is large.
    if (line_length() / 64 <= std::max(end - first, stored() / 64)) {
      seen.resize(line_length());
      for (int64_t entry = first; entry < end; ++entry) {
        if (seen[index(entry)]) RefuseIndex(GBT_INVALID_ARGUMENT, line, index(entry));
        seen[index(entry)] = true;
      }
      for (int64_t entry = first; entry < end; ++entry) seen[index(entry)] = false;
    } else if (end - first > 1) {
      indices.clear();
      for (int64_t entry = first; entry < end; ++entry) indices.push_back(index(entry));
      simd::Sort(indices.data(), end - first);
      const auto repeat = std::ranges::adjacent_find(indices);
      if (repeat != indices.end()) RefuseIndex(GBT_INVALID_ARGUMENT, line, *repeat);
    }
  };
  constexpr int64_t kLinesAtOnce = 256;
  for (int64_t first = 0; first < lines(); first += kLinesAtOnce) {
    const int64_t end = std::min(first + kLinesAtOnce, lines());
    if (IsSortedInRange(first, end)) continue;
    for (int64_t line = first; line < end; ++line) check_line(line);
  }
}

// Lines are sorted if the indices fail to rise only where a line starts. Counting both kinds of
// place takes no branch on the length of a line.
bool SparseMatrix::IsSortedInRange(int64_t first_line, int64_t end_line) const {
  const int64_t first = offset(first_line);
  const int64_t end = offset(end_line);
  if (first == end) return true;
  int64_t falls = 0;
  bool in_range = true;
  VisitIndices([&](auto index_of) {
    auto least = index_of(first);
    auto most = least;
    for (int64_t entry = first + 1; entry < end; ++entry) {
      falls += index_of(entry) <= index_of(entry - 1) ? 1 : 0;
      least = std::min(least, index_of(entry));
      most = std::max(most, index_of(entry));
    }
    in_range = least >= 0 && most < line_length();
    for (int64_t line = first_line; line < end_line; ++line) {
      const int64_t start = offset(line);
      if (start == first || start == offset(line + 1)) continue;
      falls -= index_of(start) <= index_of(start - 1) ? 1 : 0;
    }
  });
  return in_range && falls == 0;
}

void SparseMatrix::RefuseIndex(gbt_status code, int64_t line, int64_t index) const {
  const char* across = by_rows() ? "column" : "row";
  const bool in_range = code != GBT_OUT_OF_RANGE;
  Culprit culprit{.row = line, .feature = in_range ? index : -1};
  if (!by_rows()) std::swap(culprit.row, culprit.feature);
  Fail(code, culprit, "indices gives ", by_rows() ? "row " : "column ", line, " the ", across, " ",
       index,
       in_range ? " twice: sum the repeated entries first"
                : Text(", but there are ", line_length(), " ", across, "s"));
}

}  // namespace gbt
