#include "tensor.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "gbtkit/dlpack.h"

namespace gbt::python {
namespace {

using Variable = Owner<tensor_variable, tensor_variable_destroy>;

int64_t IndexOf(nb::handle entry) {
  const bool is_integer = PyIndex_Check(entry.ptr()) != 0 && !nb::isinstance<nb::bool_>(entry) &&
                          nb::cast<int>(nb::getattr(entry, "ndim", nb::int_(0))) == 0;
  if (!is_integer) {
    throw nb::index_error(
        "an index holds only integers, slices, ... and None: for rows by an array of indices, "
        "use gather and scatter");
  }
  const Py_ssize_t index = PyNumber_AsSsize_t(entry.ptr(), PyExc_IndexError);
  if (PyErr_Occurred() != nullptr) nb::raise_python_error();
  return index;
}

tensor_slice SliceWith(size_t entries) {
  if (entries > TENSOR_MAX_SLICE_ENTRIES) throw nb::index_error("the index has too many entries");
  tensor_slice slice{};
  slice.num_entries = static_cast<int64_t>(entries);
  return slice;
}

// From what Python gives between brackets.
tensor_slice SliceOf(nb::handle index) {
  if (nb::isinstance<tensor_slice>(index)) return nb::cast<tensor_slice>(index);
  const nb::tuple entries =
      nb::isinstance<nb::tuple>(index) ? nb::borrow<nb::tuple>(index) : nb::make_tuple(index);
  tensor_slice slice = SliceWith(entries.size());
  for (size_t i = 0; i < entries.size(); ++i) {
    const nb::handle entry = entries[i];
    const uint64_t bit = uint64_t{1} << i;
    Py_ssize_t begin = 0;
    Py_ssize_t end = 0;
    Py_ssize_t stride = 1;
    if (entry.is_none()) {
      slice.new_axis_mask |= bit;
    } else if (entry.is(nb::ellipsis())) {
      slice.ellipsis_mask |= bit;
    } else if (nb::isinstance<nb::slice>(entry)) {
      // A bound that is left out comes back as the furthest one, so it needs no mask.
      if (PySlice_Unpack(entry.ptr(), &begin, &end, &stride) != 0) nb::raise_python_error();
    } else {
      slice.shrink_axis_mask |= bit;
      begin = IndexOf(entry);
    }
    slice.begin[i] = begin;
    slice.end[i] = end;
    slice.strides[i] = stride;
  }
  return slice;
}

tensor_slice SliceFromMasks(const std::vector<int64_t>& begin, const std::vector<int64_t>& end,
                            const std::vector<int64_t>& strides, uint64_t begin_mask,
                            uint64_t end_mask, uint64_t ellipsis_mask, uint64_t new_axis_mask,
                            uint64_t shrink_axis_mask) {
  if (end.size() != begin.size() || strides.size() != begin.size())
    throw nb::value_error("begin, end and strides differ in length");
  tensor_slice slice = SliceWith(begin.size());
  std::ranges::copy(begin, slice.begin);
  std::ranges::copy(end, slice.end);
  std::ranges::copy(strides, slice.strides);
  slice.begin_mask = begin_mask;
  slice.end_mask = end_mask;
  slice.ellipsis_mask = ellipsis_mask;
  slice.new_axis_mask = new_axis_mask;
  slice.shrink_axis_mask = shrink_axis_mask;
  return slice;
}

std::vector<int64_t> ShapeOf(const tensor_view& view) {
  return {view.shape, view.shape + view.rank};
}

// These define methods that copy between a part of a tensor and a view.
template <class Tensor, class Function>
auto OnSlice(Function function) {
  return [=](const Tensor& self, const tensor_slice& slice, const View& other, bool broadcast,
             int32_t max_threads) {
    const tensor_copy_options options{.max_threads = max_threads, .broadcast = broadcast};
    Run(function, self.get(), &slice, other.get(), &options);
  };
}
template <class Tensor, class Function>
auto OnRows(Function function) {
  return [=](const Tensor& self, const View& indices, const View& other, bool broadcast,
             int32_t max_threads) {
    const tensor_copy_options options{.max_threads = max_threads, .broadcast = broadcast};
    Run(function, self.get(), indices.get(), other.get(), &options);
  };
}

void BindSlice(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<tensor_slice>(module, "Slice", "An index that is given as text or as masks.")
      .def_static("of", SliceOf, "index"_a.none(), "From what NumPy takes between brackets.")
      .def_static(
          "parse",
          [](const nb::str& text) {
            tensor_slice slice;
            Call(tensor_slice_parse, NameOf(text), &slice);
            return slice;
          },
          "text"_a, "From text such as '1:, ..., None, ::-1'.")
      .def_static("from_masks", SliceFromMasks, "begin"_a, "end"_a, "strides"_a, nb::kw_only(),
                  "begin_mask"_a = 0, "end_mask"_a = 0, "ellipsis_mask"_a = 0,
                  "new_axis_mask"_a = 0, "shrink_axis_mask"_a = 0, "From TensorFlow's encoding.")
      .def(
          "result_shape",
          [](const tensor_slice& self, const std::vector<int64_t>& shape) {
            tensor_view result{};
            Call(tensor_slice_shape, &self, static_cast<int32_t>(shape.size()), shape.data(),
                 &result.rank, result.shape);
            return nb::tuple(nb::cast(ShapeOf(result)));
          },
          "shape"_a, "The shape of this slice of a tensor of `shape`.");
}

}  // namespace

View::View(nb::handle array, bool is_bfloat16) {
  if (!nb::try_cast(array, array_, /*convert=*/false))
    nb::raise_type_error("this %s does not share its memory", nb::inst_name(array).c_str());
  const nb::dlpack::dtype dtype = array_.dtype();
  const DLTensor tensor{
      .data = const_cast<void*>(array_.data()),
      .device = {static_cast<DLDeviceType>(array_.device_type()), array_.device_id()},
      .ndim = static_cast<int32_t>(array_.ndim()),
      .dtype = {is_bfloat16 ? uint8_t{kDLBfloat} : dtype.code, dtype.bits, dtype.lanes},
      .shape = const_cast<int64_t*>(array_.shape_ptr()),
      .strides = const_cast<int64_t*>(array_.stride_ptr()),
  };
  Call(tensor_view_from_dlpack, &tensor, &view_);
}

std::vector<tensor_view> ViewsOf(const std::vector<const View*>& views) {
  std::vector<tensor_view> result(views.size());
  std::ranges::transform(views, result.begin(), ViewOrZero);
  return result;
}

nb::tuple CopyOf(const tensor_view& view) {
  const int64_t size = std::accumulate(view.shape, view.shape + view.rank,
                                       tensor_dtype_size(view.dtype), std::multiplies());
  return nb::make_tuple(tensor_dtype_name(view.dtype), nb::bytearray(view.data, size));
}

void BindTensors(nb::module_& module) {
  BindSlice(module);
  nb::class_<View>(module, "View")
      .def(nb::init<nb::handle, bool>())
      .def("add", OnSlice<View>(tensor_view_strided_slice_add))
      .def("gather", OnRows<View>(tensor_view_gather))
      .def("scatter", OnRows<View>(tensor_view_scatter))
      .def("scatter_add", OnRows<View>(tensor_view_scatter_add))
      .def_prop_ro("shape", [](const View& self) { return ShapeOf(*self.get()); });
  nb::class_<Variable>(module, "Variable")
      .def_static(
          "wrap", [](const View& view) { return Variable::From(tensor_variable_wrap, view.get()); },
          nb::keep_alive<0, 1>())
      .def("read", OnSlice<Variable>(tensor_strided_slice))
      .def("assign", OnSlice<Variable>(tensor_strided_slice_assign))
      .def("add", OnSlice<Variable>(tensor_strided_slice_add))
      .def("gather", OnRows<Variable>(tensor_gather))
      .def("scatter", OnRows<Variable>(tensor_scatter))
      .def("scatter_add", OnRows<Variable>(tensor_scatter_add));
}

}  // namespace gbt::python
