#include <functional>
#include <numeric>

#include "tests/conformance/case.h"

namespace gbt::test {
namespace {

using Shape = std::vector<int64_t>;

// Holds first, first + 1, ...
struct Tensor {
  Tensor(const Shape& shape, int32_t first)
      : items(std::accumulate(shape.begin(), shape.end(), size_t{1}, std::multiplies())) {
    std::iota(items.begin(), items.end(), first);
    Call(tensor_view_contiguous, items.data(), TENSOR_INT32, static_cast<int32_t>(shape.size()),
         shape.data(), &view);
    Call(tensor_variable_wrap, &view, variable.out());
  }

  void Assign(const tensor_slice& slice, const tensor_view& value, bool broadcast) const {
    const tensor_copy_options options = {.broadcast = broadcast};
    AllOrNothing([&] { return items; },
                 [&] { Call(tensor_strided_slice_assign, variable, &slice, &value, &options); });
  }

  std::vector<int32_t> items;
  tensor_view view{};
  Variable variable;
};

tensor_slice SliceOfMasks(const Json& test) {
  tensor_slice slice = {.num_entries = std::ssize(test.at("begin")),
                        .begin_mask = test.at("begin_mask"),
                        .end_mask = test.at("end_mask"),
                        .ellipsis_mask = test.at("ellipsis_mask"),
                        .new_axis_mask = test.at("new_axis_mask"),
                        .shrink_axis_mask = test.at("shrink_axis_mask")};
  for (int i = 0; i < std::min<int64_t>(slice.num_entries, TENSOR_MAX_SLICE_ENTRIES); ++i) {
    slice.begin[i] = test.at("begin").at(i);
    slice.end[i] = test.at("end").at(i);
    slice.strides[i] = test.at("strides").at(i);
  }
  return slice;
}

}  // namespace

void RunSlice(const Json& test) {
  const Tensor tensor(test.at("shape"), 0);
  const tensor_slice slice = SliceOfMasks(test);

  Shape shape(TENSOR_MAX_RANK);
  int32_t rank = 0;
  try {
    Call(tensor_slice_shape, &slice, tensor.view.rank, tensor.view.shape, &rank, shape.data());
  } catch (const Refusal&) {
    // A scalar fills any slice, so only the slice can be why this is refused.
    tensor.Assign(slice, Tensor({}, -1).view, true);
    throw std::logic_error("the slice has no shape, but was assigned to");
  }
  if (test.value("error", false)) return;
  shape.resize(rank);
  ExpectEqual<int64_t>("result_shape", shape, test.at("result_shape"));

  const std::vector<int32_t> positions = test.at("positions");
  const Tensor result(shape, -1);
  Call(tensor_strided_slice, tensor.variable, &slice, &result.view, nullptr);
  ExpectEqual("positions", result.items, positions);

  const Tensor value(shape, static_cast<int32_t>(tensor.items.size()));
  std::vector<int32_t> wanted = tensor.items;
  for (size_t i = 0; i < positions.size(); ++i) wanted.at(positions[i]) = value.items[i];
  tensor.Assign(slice, value.view, false);
  ExpectEqual("the assigned tensor", tensor.items, wanted);
}

void RunAssign(const Json& test) {
  const Tensor tensor(test.at("shape"), 0);
  const Tensor numbers(test.value("value_shape", Shape()), 1000);
  tensor_view value = numbers.view;
  if (test.contains("source_index")) {
    const tensor_slice source = SliceOfText(test.at("source_index"));
    Call(tensor_view_slice, &tensor.view, &source, &value);
  }
  tensor.Assign(SliceOfText(test.at("index")), value, test.value("broadcast", false));
  if (test.value("error", false)) return;
  ExpectEqual<int32_t>("result", tensor.items, test.at("result"));
}

}  // namespace gbt::test
