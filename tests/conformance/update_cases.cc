// Each case runs on a view and on a variable.
#include <cstddef>
#include <functional>
#include <numeric>

#include "tests/conformance/case.h"

namespace gbt::test {
namespace {

using Bytes = std::vector<uint8_t>;
using Shape = std::vector<int64_t>;

Bytes FromHex(const std::string& text) {
  Bytes bytes;
  for (size_t i = 0; i < text.size(); i += 2) {
    bytes.push_back(static_cast<uint8_t>(std::stoi(text.substr(i, 2), nullptr, 16)));
  }
  return bytes;
}

tensor_view ViewOf(const void* data, const std::string& dtype_name, const Shape& shape) {
  tensor_dtype dtype = TENSOR_COMPLEX128;
  while (dtype > 0 && dtype_name != tensor_dtype_name(dtype)) --dtype;
  tensor_view view{};
  Call(tensor_view_contiguous, data, dtype, static_cast<int32_t>(shape.size()), shape.data(),
       &view);
  return view;
}

// The case's tensor, and the calls on it.
class Target {
 public:
  Target(const Json& test, bool as_variable)
      : test_(test),
        bytes_(FromHex(test.at("bytes"))),
        view_(ViewOf(bytes_.data(), test.at("dtype"), test.at("shape"))),
        as_variable_(as_variable) {
    Call(tensor_variable_wrap, &view_, variable_.out());
  }

  // Returns the bytes that were written to.
  Bytes Run() {
    const std::string op = test_.at("op");
    if (op == "add") {
      const tensor_slice slice = SliceOfText(test_.at("index"));
      return Write(tensor_view_strided_slice_add, tensor_strided_slice_add, &slice);
    }
    const std::vector<int64_t> wide = test_.at("indices");
    const std::vector<int32_t> narrow(wide.begin(), wide.end());
    const std::string dtype = test_.at("indices_dtype");
    const tensor_view indices =
        ViewOf(dtype == "int64" ? static_cast<const void*>(wide.data()) : narrow.data(), dtype,
               test_.at("indices_shape"));
    if (op == "gather") return Gather(indices);
    if (op == "scatter") return Write(tensor_view_scatter, tensor_scatter, &indices);
    return Write(tensor_view_scatter_add, tensor_scatter_add, &indices);
  }

 private:
  void CallEither(auto on_view, auto on_variable, const auto* where, const tensor_view& other,
                  const Bytes& written) const {
    const tensor_copy_options options = {.broadcast = test_.value("broadcast", false)};
    AllOrNothing([&] { return written; },
                 [&] {
                   if (as_variable_) return Call(on_variable, variable_, where, &other, &options);
                   Call(on_view, &view_, where, &other, &options);
                 });
  }

  Bytes Write(auto on_view, auto on_variable, const auto* where) {
    const Bytes given = FromHex(test_.value("value_bytes", ""));
    tensor_view value{};
    if (test_.contains("source_index")) {
      const tensor_slice source = SliceOfText(test_.at("source_index"));
      Call(tensor_view_slice, &view_, &source, &value);
    } else {
      value = ViewOf(given.data(), test_.at("dtype"), test_.at("value_shape"));
    }
    CallEither(on_view, on_variable, where, value, bytes_);
    return bytes_;
  }

  Bytes Gather(const tensor_view& indices) const {
    Shape shape(indices.shape, indices.shape + indices.rank);
    for (int axis = 1; axis < view_.rank; ++axis) shape.push_back(view_.shape[axis]);
    Bytes rows(std::accumulate(shape.begin(), shape.end(), tensor_dtype_size(view_.dtype),
                               std::multiplies()));
    CallEither(tensor_view_gather, tensor_gather, &indices,
               ViewOf(rows.data(), test_.at("dtype"), shape), rows);
    return rows;
  }

  const Json& test_;
  Bytes bytes_;
  tensor_view view_;
  bool as_variable_;
  Variable variable_;
};

}  // namespace

void RunUpdate(const Json& test) {
  if (test.value("error", false)) {
    try {
      Target(test, false).Run();
    } catch (const Refusal&) {
      Target(test, true).Run();
    }
    return;
  }
  for (const bool as_variable : {false, true}) {
    ExpectEqual("result_bytes", Target(test, as_variable).Run(), FromHex(test.at("result_bytes")));
  }
}

}  // namespace gbt::test
