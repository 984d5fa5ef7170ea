// Views of Python's arrays.
#pragma once

#include <nanobind/ndarray.h>

#include <vector>

#include "call.h"

namespace gbt::python {

// Keeps alive the memory of an array, which has the buffer protocol or DLPack.
class View {
 public:
  // NumPy cannot export bfloat16, so such an array comes as uint16 with `is_bfloat16`.
  View(nb::handle array, bool is_bfloat16);

  const tensor_view* get() const { return &view_; }

 private:
  nb::ndarray<nb::ro> array_;
  tensor_view view_{};
};

// A zeroed view for null.
inline tensor_view ViewOrZero(const View* view) {
  return view != nullptr ? *view->get() : tensor_view{};
}

std::vector<tensor_view> ViewsOf(const std::vector<const View*>& views);

// Contiguous memory that a call fills.
template <class T>
using Output = nb::ndarray<T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

// A copy of a contiguous view: its type's name, and its bytes.
nb::tuple CopyOf(const tensor_view& view);

}  // namespace gbt::python
