// Slice text, and slices and rows of any view or variable, against Python's rules and one element
// at a time.
#include <bit>
#include <cstring>
#include <optional>
#include <string>
#include <utility>

#include "tests/fuzz/expect.h"
#include "tests/fuzz/input.h"
#include "tests/support/handles.h"
#include "tests/support/sum.h"

namespace gbt::fuzz {
namespace {

__extension__ using Wide = __int128;
using Offsets = std::vector<int64_t>;

enum Move { kRead, kAssign, kAdd };

constexpr int64_t kMemory = 2048;
constexpr int64_t kMostElements = 4096;

bool HasBit(uint64_t mask, int64_t bit) { return (mask >> bit & 1) != 0; }

std::string TextOf(const tensor_slice& slice) {
  std::string text;
  for (int64_t i = 0; i < slice.num_entries; ++i, text += ',') {
    if (HasBit(slice.ellipsis_mask | slice.new_axis_mask, i)) {
      text += HasBit(slice.ellipsis_mask, i) ? "..." : "None";
      continue;
    }
    if (!HasBit(slice.begin_mask, i)) text += std::to_string(slice.begin[i]);
    if (HasBit(slice.shrink_axis_mask, i)) continue;
    text += HasBit(slice.end_mask, i) ? ":" : ":" + std::to_string(slice.end[i]);
    text += ":" + std::to_string(slice.strides[i]);
  }
  return text;
}

std::optional<tensor_slice> ParseSlice(Input& input) {
  const std::string text(input.rest().begin(), input.rest().end());
  tensor_slice slice{};
  if (!Accepts(tensor_slice_parse, text.c_str(), &slice)) return std::nullopt;
  tensor_slice again{};
  EXPECT(Accepts(tensor_slice_parse, TextOf(slice).c_str(), &again));
  EXPECT(std::memcmp(&slice, &again, sizeof slice) == 0);
  return slice;
}

tensor_slice ReadSlice(Input& input) {
  tensor_slice slice{};
  slice.num_entries = input.Mostly(0, input.OneIn(8) ? TENSOR_MAX_SLICE_ENTRIES : 4);
  for (int64_t i = 0; i < std::min<int64_t>(slice.num_entries, TENSOR_MAX_SLICE_ENTRIES); ++i) {
    for (uint64_t* mask : {&slice.ellipsis_mask, &slice.new_axis_mask, &slice.shrink_axis_mask}) {
      *mask |= uint64_t{input.OneIn(5)} << i;
    }
    slice.begin[i] = input.Mostly(-40, 40);
    slice.end[i] = input.Mostly(-40, 40);
    slice.strides[i] = input.Mostly(-3, 3);
  }
  slice.begin_mask = ~input.Bits(8);
  slice.end_mask = ~input.Bits(8);
  return slice;
}

void ReadStrides(Input& input, uint8_t* memory, tensor_view& view) {
  view.data = memory + input.Between(0, kMemory / 16) * 16 + (input.OneIn(64) ? 1 : 0);
  for (int axis = 0; axis < std::min(view.rank, TENSOR_MAX_RANK); ++axis) {
    view.strides[axis] = input.Mostly(-100, 100);
  }
}

tensor_view ReadView(Input& input, uint8_t* memory) {
  tensor_view view{};
  view.dtype = static_cast<tensor_dtype>(input.Mostly(TENSOR_BOOL, TENSOR_COMPLEX128));
  EXPECT((tensor_dtype_size(view.dtype) == 0) ==
         (std::string_view(tensor_dtype_name(view.dtype)) == "unknown"));
  view.rank = static_cast<int32_t>(input.Mostly(0, input.OneIn(8) ? TENSOR_MAX_RANK : 3));
  for (int axis = 0; axis < std::min(view.rank, TENSOR_MAX_RANK); ++axis) {
    view.shape[axis] = input.Mostly(0, input.Pick({3, 12, 200}));
  }
  ReadStrides(input, memory, view);
  return view;
}

bool IsSmall(const tensor_view& view) {
  double elements = 1;
  for (int axis = 0; axis < view.rank; ++axis) elements *= std::max<double>(view.shape[axis], 1);
  return elements <= kMostElements;
}

// Adds an axis that visits these indices. Only an empty view's offsets can wrap.
void Extend(Offsets& offsets, const std::vector<int64_t>& indices, uint64_t stride) {
  Offsets finer;
  for (const int64_t offset : offsets) {
    for (const int64_t index : indices) finer.push_back(offset + index * stride);
  }
  offsets = std::move(finer);
}

std::vector<int64_t> Range(Wide first, Wide stop, Wide step) {
  std::vector<int64_t> indices;
  for (Wide i = first; step > 0 ? i < stop : i > stop; i += step) indices.push_back(i);
  return indices;
}

// Where each element of view[slice] lies in `memory`, or nothing if the slice is illegal.
std::optional<Offsets> OffsetsOf(const tensor_view& view, const tensor_slice& slice,
                                 const uint8_t* memory) {
  if (slice.num_entries < 0 || slice.num_entries > TENSOR_MAX_SLICE_ENTRIES) return std::nullopt;
  int unnamed = view.rank;
  for (int64_t i = 0; i < slice.num_entries; ++i) {
    unnamed -= HasBit(slice.ellipsis_mask | slice.new_axis_mask, i) ? 0 : 1;
  }
  if (unnamed < 0 || std::popcount(slice.ellipsis_mask) > 1) return std::nullopt;

  Offsets offsets = {static_cast<const uint8_t*>(view.data) - memory};
  int axis = 0;
  int rank = view.rank;
  const auto visit = [&](Wide first, Wide stop, Wide step) {
    const uint64_t stride = view.strides[axis++];
    Extend(offsets, Range(first, stop, step), stride * tensor_dtype_size(view.dtype));
  };
  for (int64_t i = 0; i < slice.num_entries; ++i) {
    if (HasBit(slice.ellipsis_mask, i)) {
      for (int kept = 0; kept < unnamed; ++kept) visit(0, view.shape[axis], 1);
      continue;
    }
    if (HasBit(slice.new_axis_mask, i)) {
      ++rank;
      continue;
    }
    const Wide extent = view.shape[axis];
    const Wide step = slice.strides[i];
    Wide first = slice.begin[i] + (slice.begin[i] < 0 ? extent : 0);
    Wide stop = slice.end[i] + (slice.end[i] < 0 ? extent : 0);
    if (HasBit(slice.shrink_axis_mask, i)) {
      if (step <= 0 || first < 0 || first >= extent) return std::nullopt;
      visit(first, first + 1, 1);
      --rank;
    } else if (step > 0) {
      visit(HasBit(slice.begin_mask, i) ? 0 : std::max<Wide>(first, 0),
            HasBit(slice.end_mask, i) ? extent : std::min(stop, extent), step);
    } else if (step < 0) {
      visit(HasBit(slice.begin_mask, i) ? extent - 1 : std::min(first, extent - 1),
            HasBit(slice.end_mask, i) ? -1 : std::max<Wide>(stop, -1), step);
    } else {
      return std::nullopt;
    }
  }
  while (axis < view.rank) visit(0, view.shape[axis], 1);
  return rank <= TENSOR_MAX_RANK ? std::optional(offsets) : std::nullopt;
}

// Makes the call on the view, or its twin on a variable that wraps the view.
bool AcceptsEither(Input& input, auto on_view, auto on_variable, const tensor_view& view,
                   const auto* where, const tensor_view& other) {
  test::Variable variable;
  if (!input.OneIn(2) || !Accepts(tensor_variable_wrap, &view, variable.out()))
    return Accepts(on_view, &view, where, &other, nullptr);
  tensor_view own{};
  EXPECT(Accepts(tensor_variable_view, variable, &own) && own.data == view.data);
  return Accepts(on_variable, variable, where, &other, nullptr);
}

// The indices, the table and the other side all lie in the same memory.
void RunRows(Input& input, std::vector<uint8_t>& bytes, const tensor_view& table) {
  uint8_t* const memory = bytes.data();
  const auto offsets = [&](const tensor_view& view) -> std::optional<Offsets> {
    if (!Accepts(tensor_view_check_bounds, &view, memory, kMemory) || !IsSmall(view)) return {};
    return OffsetsOf(view, {}, memory);
  };
  tensor_view indices = ReadView(input, memory);
  if (!input.OneIn(16)) indices.dtype = input.Pick<tensor_dtype>({TENSOR_INT32, TENSOR_INT64});
  const std::optional<Offsets> in_table = offsets(table);
  const std::optional<Offsets> in_indices = offsets(indices);
  if (!in_table || !in_indices || indices.rank + table.rank - 1 > TENSOR_MAX_RANK) return;

  tensor_view list = indices;
  list.dtype = table.dtype;
  for (int axis = 1; axis < table.rank; ++axis) list.shape[list.rank++] = table.shape[axis];
  ReadStrides(input, memory, list);
  const std::optional<Offsets> in_list = offsets(list);
  if (!in_list) return;

  const int64_t rows = table.shape[0];
  const int64_t index_size = std::min<int64_t>(tensor_dtype_size(indices.dtype), 8);
  for (const int64_t at : *in_indices) {
    const int64_t index = input.Mostly(0, std::clamp<int64_t>(rows - 1, 0, kMostElements));
    std::memcpy(memory + at, &index, index_size);
  }
  const std::vector<uint8_t> before = bytes;
  std::vector<uint8_t> expected = bytes;
  const auto accepts = [&](auto on_view, auto on_variable) {
    return AcceptsEither(input, on_view, on_variable, table, &indices, list);
  };
  const Move move = input.Pick({kRead, kAssign, kAdd});
  if (move == kRead     ? accepts(tensor_view_gather, tensor_gather)
      : move == kAssign ? accepts(tensor_view_scatter, tensor_scatter)
                        : accepts(tensor_view_scatter_add, tensor_scatter_add)) {
    for (size_t i = 0; i < in_indices->size(); ++i) {
      uint64_t index = 0;
      std::memcpy(&index, &before[(*in_indices)[i]], index_size);
      EXPECT(std::cmp_less(index, rows));
      const size_t width = in_table->size() / rows;
      for (size_t j = 0; j < width; ++j) {
        int64_t to = (*in_table)[index * width + j];
        int64_t from = (*in_list)[i * width + j];
        if (move == kRead) std::swap(to, from);
        test::UpdateElement(move == kAdd, table.dtype, &expected[to], &before[from]);
      }
    }
  }
  EXPECT(bytes == expected);
}

void Run(Input input) {
  std::vector<uint8_t> bytes(kMemory);
  uint8_t* const memory = bytes.data();
  for (int64_t i = 0; i < kMemory; ++i) bytes[i] = i % 251;
  const tensor_view view = ReadView(input, memory);
  gbt_summary summary{};
  if (Accepts(gbt_summary_view_matrix, &view, &summary))
    EXPECT(view.rank == 2 && view.shape[1] == 4 && summary.ranks.shape[0] == view.shape[0]);
  if (input.OneIn(3)) return RunRows(input, bytes, view);
  const Move move = input.Pick({kRead, kAssign, kAdd});
  const std::optional<tensor_slice> slice = input.OneIn(2) ? ParseSlice(input) : ReadSlice(input);
  if (!slice) return;

  tensor_view part{};
  const bool sliced = Accepts(tensor_view_slice, &view, &*slice, &part);
  if (!Accepts(tensor_view_check_bounds, &view, memory, kMemory)) return;
  EXPECT(!sliced || Accepts(tensor_view_check_bounds, &part, memory, kMemory));
  if (!IsSmall(view)) return;
  const std::optional<Offsets> to = OffsetsOf(view, *slice, memory);
  EXPECT(sliced == to.has_value());
  if (!to) return;
  EXPECT(OffsetsOf(part, {}, memory) == to);
  tensor_view shaped{};
  EXPECT(Accepts(tensor_slice_shape, &*slice, view.rank, view.shape, &shaped.rank, +shaped.shape));
  EXPECT(
      std::ranges::equal(std::span(shaped.shape, shaped.rank), std::span(part.shape, part.rank)));

  // The value lies in the same memory, so the two may overlap in any way.
  tensor_view value = part;
  ReadStrides(input, memory, value);
  if (input.OneIn(3)) std::ranges::copy(part.strides, value.strides);
  if (!Accepts(tensor_view_check_bounds, &value, memory, kMemory)) return;
  const Offsets from = OffsetsOf(value, {}, memory).value_or(Offsets{});
  std::vector<uint8_t> expected = bytes;
  const std::vector<uint8_t> before = bytes;
  const auto accepts = [&](auto on_view, auto on_variable) {
    return AcceptsEither(input, on_view, on_variable, view, &*slice, value);
  };
  if (move == kRead     ? accepts(tensor_view_strided_slice, tensor_strided_slice)
      : move == kAssign ? accepts(tensor_view_strided_slice_assign, tensor_strided_slice_assign)
                        : accepts(tensor_view_strided_slice_add, tensor_strided_slice_add)) {
    for (size_t i = 0; i < from.size(); ++i) {
      const auto [target, source] =
          move == kRead ? std::pair(from[i], (*to)[i]) : std::pair((*to)[i], from[i]);
      test::UpdateElement(move == kAdd, view.dtype, &expected[target], &before[source]);
    }
  }
  EXPECT(bytes == expected);
}

}  // namespace
}  // namespace gbt::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  gbt::fuzz::Run(gbt::fuzz::Input({data, size}));
  return 0;
}
