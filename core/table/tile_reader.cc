#include "core/table/tile_reader.h"

#include "core/base/checked.h"
#include "core/tensor/copy.h"
#include "core/tensor/view.h"

namespace gbt {

int64_t TilePitch(int64_t rows, int64_t element_size) {
  const int64_t lines = RoundUp(rows, Scratch::kPadding) * element_size / 64;
  return (lines | 1) * 64 / element_size;
}

void TileReader::Read(const Table& table, const Tile& tile) {
  rows_ = tile.rows;
  for (int64_t i = 0; i < tile.width; ++i) {
    Column& column = columns_[i] = table.column(tile.first_feature + i);
    column.data = static_cast<const std::byte*>(column.data) +
                  tile.first_row * column.stride * SizeOf(column.dtype);
  }
  const Column first = columns_[0];
  if (table.matrix() == nullptr || first.stride == 1) return;

  // Transposing the columns together reads each row's cache line once.
  const int64_t size = SizeOf(first.dtype);
  const int64_t pitch = TilePitch(rows_, size);
  auto* values = values_.Reserve<std::byte>(tile.width * pitch * size);
  const int64_t across = table.matrix()->strides[1];
  CopyElements(
      {values, first.dtype, 2, {rows_, tile.width}, {1, pitch}},
      {const_cast<void*>(first.data), first.dtype, 2, {rows_, tile.width}, {first.stride, across}});
  for (int64_t i = 0; i < tile.width; ++i)
    columns_[i] = {values + i * pitch * size, first.dtype, 1};
}

uint64_t* TileReader::WriteKeys(Column column, Domain domain, void* keys) {
  if (column.stride != 1) {
    auto* values = values_.Reserve<std::byte>(rows_ * SizeOf(column.dtype));
    CopyElements(VectorView(values, column.dtype, rows_),
                 VectorView(column.data, column.dtype, rows_, column.stride));
    column.data = values;
  }
  auto* present = present_.Reserve<uint64_t>(rows_ / 64);
  return simd::MakeKeys(column.data, column.dtype, rows_, domain, keys, present) ? present
                                                                                 : nullptr;
}

}  // namespace gbt
