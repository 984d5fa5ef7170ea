#include "core/table/tile_reader.h"

#include <algorithm>

#include "core/base/checked.h"
#include "core/simd/prefetch.h"
#include "core/simd/ties.h"
#include "core/table/probes.h"
#include "core/tensor/copy.h"
#include "core/tensor/view.h"

namespace gbt {
namespace {

// Clears the bits of nulls in `present`, which is unwritten unless `has_missing`. Returns whether
// any value is missing.
bool MarkNulls(const Validity validity, int64_t first_row, int64_t rows, bool has_missing,
               uint64_t* present) {
  if (!validity.may_have_nulls()) return has_missing;
  uint64_t missing = 0;
  for (int64_t row = 0; row < rows; row += 64) {
    const int64_t count = std::min<int64_t>(rows - row, 64);
    uint64_t word = validity.Word(first_row + row, count);
    if (has_missing) word &= present[row / 64];
    present[row / 64] = word;
    missing |= ~word << (64 - count);
  }
  return missing != 0;
}

}  // namespace

int64_t TilePitch(int64_t rows, int64_t element_size) {
  const int64_t lines = RoundUp(rows, Scratch::kPadding) * element_size / 64;
  return (lines | 1) * 64 / element_size;
}

void Prefetch(const Table& table, const Tile& tile, int64_t part, int64_t parts) {
  if (table.matrix() == nullptr || table.matrix()->strides[1] != 1 || tile.rows <= 0) return;
  const Column first = table.column(tile.first_feature).From(tile.first_row);
  const int64_t size = SizeOf(first.dtype);
  simd::PrefetchRows(static_cast<const std::byte*>(first.data), first.stride * size,
                     tile.rows * part / parts, tile.rows * (part + 1) / parts, tile.width * size);
}

bool IsRowMajor(const Table& table) {
  return table.matrix() != nullptr && table.column(0).stride != 1;
}

void TransposedTile::Reserve(const Table& table, const Tile& tile) {
  tile_ = tile;
  dtype_ = table.matrix()->dtype;
  pitch_ = TilePitch(tile.rows, SizeOf(dtype_));
  values_ = memory_.Reserve<std::byte>(tile.width * pitch_ * SizeOf(dtype_));
}

void TransposedTile::Copy(const Table& table, int64_t first, int64_t rows) {
  const Column from = table.column(tile_.first_feature).From(tile_.first_row + first);
  const int64_t across = table.matrix()->strides[1];
  CopyElements(
      {values_ + first * SizeOf(dtype_), dtype_, 2, {rows, tile_.width}, {1, pitch_}},
      {const_cast<void*>(from.data), dtype_, 2, {rows, tile_.width}, {from.stride, across}});
}

Column TransposedTile::column(int64_t index) const {
  return {values_ + index * pitch_ * SizeOf(dtype_), dtype_, 1};
}

void TileReader::Read(const Table& table, const Tile& tile) {
  if (IsRowMajor(table)) {
    transposed_.Reserve(table, tile);
    transposed_.Copy(table, 0, tile.rows);
    return Read(table, transposed_);
  }
  Start(table, tile);
  for (int64_t i = 0; i < tile.width; ++i)
    columns_[i] = table.column(tile.first_feature + i).From(tile.first_row);
}

void TileReader::Read(const Table& table, const TransposedTile& copy) {
  Start(table, copy.tile());
  for (int64_t i = 0; i < tile_.width; ++i) columns_[i] = copy.column(i);
}

void TileReader::Start(const Table& table, const Tile& tile) {
  tile_ = tile;
  missing_ = {};
  table_ = table.is_plain() ? nullptr : &table;
}

void TileReader::Read(Column values, int64_t size, MissingNumbers missing) {
  tile_ = {0, size, 0, 1};
  missing_ = missing;
  table_ = nullptr;
  columns_[0] = values;
}

uint64_t* TileReader::WriteKeys(int64_t index, Domain domain, int64_t first, int64_t rows,
                                void* keys) {
  const void* values = Contiguous(columns_[index].From(first), rows);
  const bool has_missing = MakeKeys(index, values, rows, domain, keys) != nullptr;
  auto* present = present_.Reserve<uint64_t>(rows / 64);
  return MarkNulls(ValidityOf(index), tile_.first_row + first, rows, has_missing, present)
             ? present
             : nullptr;
}

template <class Key>
std::span<const Key> TileReader::Probes(int64_t index, Domain domain, int64_t count) {
  const Column column = columns_[index];
  const Validity validity = ValidityOf(index);
  int64_t size = count;
  const void* values = simd::VisitRealType(column.dtype, [&]<class T>(T) -> const void* {
    T* const chosen = values_.Reserve<T>(count);
    T* next = chosen;
    const auto take = [&, data = static_cast<const T*>(column.data)](int64_t row) {
      *next++ = data[row * column.stride];
    };
    ForEachProbe(tile_.rows, count, take);
    if (!validity.may_have_nulls()) return chosen;
    // This is a pass of its own, so that many of those loads wait for memory at once.
    size = 0;
    next = chosen;
    ForEachProbe(tile_.rows, count, [&](int64_t row) {
      chosen[size] = *next++;
      size += validity[tile_.first_row + row] ? 1 : 0;
    });
    return chosen;
  });
  Key* const keys = keys_.Reserve<Key>(size);
  if (const uint64_t* present = MakeKeys(index, values, size, domain, keys))
    size = simd::KeepMarked(keys, present, size, keys);
  return {keys, keys + size};
}

template std::span<const int32_t> TileReader::Probes(int64_t, Domain, int64_t);
template std::span<const int64_t> TileReader::Probes(int64_t, Domain, int64_t);

// For some of a column's values. Returns a KeyColumn's `present`, which knows nothing of nulls.
uint64_t* TileReader::MakeKeys(int64_t index, const void* values, int64_t rows, Domain domain,
                               void* keys) {
  const tensor_dtype dtype = columns_[index].dtype;
  auto* present = present_.Reserve<uint64_t>(rows / 64);
  const bool has_nan = simd::MakeKeys(values, dtype, rows, domain, keys, present);
  const MissingNumbers missing =
      table_ != nullptr ? table_->missing_numbers(tile_.first_feature + index) : missing_;
  if (missing.rules == nullptr) return has_nan ? present : nullptr;
  if (!has_nan) std::fill_n(present, DivideRoundingUp(rows, 64), ~uint64_t{0});
  MarkMissingNumbers(missing, values, dtype, rows, present);
  return present;
}

Validity TileReader::ValidityOf(int64_t index) const {
  return table_ != nullptr ? table_->validity(tile_.first_feature + index) : Validity();
}

const void* TileReader::Contiguous(Column column, int64_t rows) {
  if (column.stride == 1) return column.data;
  auto* values = values_.Reserve<std::byte>(rows * SizeOf(column.dtype));
  CopyElements(VectorView(values, column.dtype, rows),
               VectorView(column.data, column.dtype, rows, column.stride));
  return values;
}

// The values are compared as they came, since a missing one need not fit the domain.
void TileReader::MarkMissingNumbers(MissingNumbers missing, const void* values, tensor_dtype dtype,
                                    int64_t rows, uint64_t* present) {
  const int64_t words = DivideRoundingUp(rows, 64);
  auto* const marks = rule_marks_.Reserve<uint64_t>(words);
  missing.rules->ForEachMissingNumber(missing.unit, [&](Number rule) {
    const Comparison comparison = ComparisonWith(rule, dtype);
    const Place place = comparison(rule.key);
    if (place.side != 0) return;
    simd::VisitDomain(comparison.domain(), [&]<class T, class Key = simd::KeyFor<T>>(T) {
      Key* const keys = rule_keys_.Reserve<Key>(rows);
      simd::MakeKeys(values, dtype, rows, comparison.domain(), keys, marks);
      simd::MarkOthers(keys, rows, static_cast<Key>(place.key), marks);
    });
    for (int64_t i = 0; i < words; ++i) present[i] &= marks[i];
  });
}

}  // namespace gbt
