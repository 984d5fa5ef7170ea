#include "core/tensor/rows.h"

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/tensor/assign.h"
#include "core/tensor/indices.h"
#include "core/tensor/move_rows.h"
#include "core/tensor/temporary.h"

namespace gbt {
namespace {

constexpr std::string_view kIndexed = "tensor[indices]";

// table[indices], with no memory: the shape of the indices, then that of a row.
tensor_view IndexedLayout(const Operand& table, const Operand& indices) {
  if (table.view.rank == 0) Fail(GBT_SHAPE_MISMATCH, table.name, " has rank 0, and so no rows");
  std::array<int64_t, size_t{2} * TENSOR_MAX_RANK> shape;
  auto* end = std::copy_n(indices.view.shape, indices.view.rank, shape.data());
  end = std::copy_n(table.view.shape + 1, table.view.rank - 1, end);
  return RowMajorLayout(table.view.dtype, std::span(shape.data(), end), kIndexed);
}

void ScatterAnyViews(const Operand& target, const Operand& indices, const Operand& updates,
                     simd::Update update, CopyOptions options) {
  const tensor_view layout = IndexedLayout(target, indices);
  tensor_view list = Conformed({layout, {}, kIndexed}, updates, options.broadcast);
  const Indices checked(indices, target, MayOverlap(indices, target));
  if (NumElements(list) == 0) return;
  Temporary temporary;
  if (MayOverlap(updates, target)) list = temporary.CompactCopy(list, layout, options.max_threads);
  ScatterRows(target.view, checked, list, update, options.max_threads);
}

}  // namespace

void Gather(const Operand& source, const Operand& indices, const Operand& result,
            CopyOptions options) {
  const tensor_view layout = IndexedLayout(source, indices);
  Conformed(result, {layout, {}, kIndexed}, options.broadcast);
  const Indices checked(indices, source, MayOverlap(indices, result));
  if (NumElements(result.view) == 0) return;
  if (SameShape(result.view, layout) && !MayOverlap(result, source)) {
    return GatherRows(source.view, checked, result.view, options.max_threads);
  }
  Temporary temporary;
  const tensor_view list = temporary.Like(layout);
  GatherRows(source.view, checked, list, options.max_threads);
  Assign(result, {list, AddressesOf(list), kIndexed}, options);
}

void Scatter(const Operand& target, const Operand& indices, const Operand& updates,
             CopyOptions options) {
  ScatterAnyViews(target, indices, updates, simd::Update::kReplace, options);
}

void ScatterAdd(const Operand& target, const Operand& indices, const Operand& updates,
                CopyOptions options) {
  const DefaultFloatMode float_mode;
  ScatterAnyViews(target, indices, updates, AdditionFor(target), options);
}

}  // namespace gbt
