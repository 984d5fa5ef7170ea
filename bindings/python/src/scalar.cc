#include "scalar.h"

#include <cmath>
#include <cstring>
#include <span>
#include <utility>

#include "tensor.h"

namespace gbt::python {
namespace {

std::optional<gbt_text> TextOf(nb::handle value) {
  char* bytes = nullptr;
  Py_ssize_t size = 0;
  // The exact check is inline, and the other is a call on the stable ABI.
  if (PyUnicode_CheckExact(value.ptr()) || PyUnicode_Check(value.ptr())) {
    const char* text = PyUnicode_AsUTF8AndSize(value.ptr(), &size);
    if (text == nullptr) nb::raise_python_error();
    return gbt_text{text, size};
  }
  if (!PyBytes_Check(value.ptr())) return std::nullopt;
  PyBytes_AsStringAndSize(value.ptr(), &bytes, &size);
  return gbt_text{bytes, size};
}

nb::object TextObject(gbt_text text) {
  PyObject* decoded = PyUnicode_DecodeUTF8(text.data, text.size, nullptr);
  if (decoded != nullptr) return nb::steal(decoded);
  PyErr_Clear();
  return nb::bytes(text.data, text.size);
}

template <class T, class Convert>
nb::tuple TupleOf(const T* items, int64_t count, Convert convert) {
  nb::list list;
  for (const T& item : std::span(items, count)) list.append(convert(item));
  return nb::tuple(list);
}

// A NumPy vector of objects, read in place.
class Objects {
 public:
  explicit Objects(nb::handle array) {
    if (PyObject_GetBuffer(array.ptr(), &buffer_, PyBUF_STRIDES) != 0) nb::raise_python_error();
  }
  Objects(const Objects&) = delete;
  Objects& operator=(const Objects&) = delete;
  ~Objects() { PyBuffer_Release(&buffer_); }

  nb::handle operator[](size_t row) const {
    const Py_ssize_t offset = static_cast<Py_ssize_t>(row) * buffer_.strides[0];
    PyObject* item = nullptr;  // A field of a record may be misaligned.
    std::memcpy(static_cast<void*>(&item), static_cast<const char*>(buffer_.buf) + offset,
                sizeof(void*));
    return item != nullptr ? item : nb::none().ptr();
  }

 private:
  Py_buffer buffer_{};
};

// Spreads a vector of objects over zeroed arrays of its length, and returns its texts, end to end.
// `numbers` gets the bits of each number, and NaN counts as missing. An exception has the row.
nb::bytes ReadObjects(nb::handle array, nb::handle encode, const Output<uint8_t>& types,
                      const Output<uint8_t>& units, const Output<int64_t>& numbers,
                      const Output<int64_t>& text_ends) {
  const Objects values(array);
  std::string texts;
  const auto type = types.view();
  const auto text_end = text_ends.view();
  size_t row = 0;
  try {
    for (; row < type.shape(0); ++row) {
      const gbt_scalar scalar = ScalarOf(values[row], encode);
      const bool is_real = scalar.type == GBT_FLOAT32 || scalar.type == GBT_FLOAT64;
      if (scalar.type == GBT_TEXT) {
        texts.append(scalar.as.text.data, scalar.as.text.size);
        type(row) = GBT_TEXT;
      } else if (!is_real || !std::isnan(scalar.as.real)) {
        type(row) = scalar.type;
        units(row) = scalar.unit;
        numbers(row) = scalar.as.int64;
      }
      text_end(row) = std::ssize(texts);
    }
  } catch (const nb::python_error& error) {
    error.value().attr("row") = row;
    throw;
  }
  return nb::bytes(texts.data(), texts.size());
}

}  // namespace

gbt_scalar ScalarOf(nb::handle value, nb::handle encode) {
  if (value.is_none()) return {};
  if (PyFloat_CheckExact(value.ptr()))
    return {.type = GBT_FLOAT64, .as = {.real = PyFloat_AsDouble(value.ptr())}};
  if (PyLong_CheckExact(value.ptr())) {
    int overflow = 0;
    const int64_t whole = PyLong_AsLongLongAndOverflow(value.ptr(), &overflow);
    if (overflow == 0) return {.type = GBT_INT64, .as = {.int64 = whole}};
  }
  if (const auto text = TextOf(value)) return {.type = GBT_TEXT, .as = {.text = *text}};
  const nb::tuple parts(encode(nb::borrow(value)));
  gbt_scalar scalar{.type = nb::cast<int32_t>(parts[0]), .unit = nb::cast<int32_t>(parts[1])};
  if (scalar.type == GBT_INT64) {
    scalar.as.int64 = nb::cast<int64_t>(parts[2]);
  } else if (scalar.type == GBT_UINT64) {
    scalar.as.uint64 = nb::cast<uint64_t>(parts[2]);
  } else {
    scalar.as.real = nb::cast<double>(parts[2]);
  }
  return scalar;
}

nb::object ObjectOf(const gbt_scalar& scalar) {
  if (scalar.type == GBT_MISSING) return nb::none();
  if (scalar.type == GBT_TEXT) return TextObject(scalar.as.text);
  const nb::object number = scalar.type == GBT_INT64    ? nb::cast(scalar.as.int64)
                            : scalar.type == GBT_UINT64 ? nb::cast(scalar.as.uint64)
                                                        : nb::cast(scalar.as.real);
  return nb::make_tuple(scalar.type, scalar.unit, number);
}

nb::object ObjectOf(const gbt_value& value) {
  if (value.dtype == TENSOR_INT64) return nb::cast(value.as.int64);
  return value.dtype == TENSOR_UINT64 ? nb::cast(value.as.uint64) : nb::cast(value.as.real);
}

nb::tuple ObjectOf(const gbt_feature_spec& spec) {
  const auto scalar_object = [](const gbt_scalar& scalar) { return ObjectOf(scalar); };
  return nb::make_tuple(NameObject(spec.name), spec.kind, spec.dtype, spec.unit,
                        TupleOf(spec.forced_cuts, spec.num_forced_cuts, scalar_object),
                        TupleOf(spec.missing_values, spec.num_missing_values, scalar_object),
                        spec.min_bucket_weight,
                        TupleOf(spec.categories, spec.num_categories, TextObject));
}

Specs::Specs(nb::tuple specs, nb::handle encode) : owner_(std::move(specs)) {
  const auto scalars = [&](nb::handle values) -> const std::vector<gbt_scalar>& {
    std::vector<gbt_scalar>& list = scalars_.emplace_back();
    for (const nb::handle value : nb::cast<nb::tuple>(values))
      list.push_back(ScalarOf(value, encode));
    return list;
  };
  for (const nb::handle fields : owner_) {
    const auto& cuts = scalars(fields[4]);
    const auto& missing = scalars(fields[5]);
    std::vector<gbt_text>& categories = texts_.emplace_back();
    for (const nb::handle category : nb::cast<nb::tuple>(fields[7])) {
      const auto text = TextOf(category);
      if (!text) nb::raise_type_error("the category %s is not text", nb::repr(category).c_str());
      categories.push_back(*text);
    }
    specs_.push_back({
        .name = NameOf(fields[0]),
        .kind = nb::cast<int32_t>(fields[1]),
        .dtype = nb::cast<int32_t>(fields[2]),
        .unit = nb::cast<int32_t>(fields[3]),
        .forced_cuts = cuts.data(),
        .num_forced_cuts = std::ssize(cuts),
        .missing_values = missing.data(),
        .num_missing_values = std::ssize(missing),
        .min_bucket_weight = nb::cast<double>(fields[6]),
        .categories = categories.data(),
        .num_categories = std::ssize(categories),
    });
  }
}

void BindScalars(nb::module_& module) {
  nb::class_<Specs>(module, "Specs").def(nb::init<nb::tuple, nb::handle>());
  module.def("read_objects", ReadObjects);
}

}  // namespace gbt::python
