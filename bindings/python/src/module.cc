// The extension module, gbtkit._native. It lays Python's objects out as the C API's structs, and
// the package's Python does the rest.
#include <cstring>

#include "call.h"

namespace gbt::python {
namespace {

nb::handle ExceptionType(gbt_status code) {
  switch (code) {
    case GBT_TYPE_MISMATCH:
      return PyExc_TypeError;
    case GBT_OUT_OF_RANGE:
      return PyExc_IndexError;
    case GBT_OUT_OF_MEMORY:
      return PyExc_MemoryError;
    case GBT_SOURCE_FAILED:
      return PyExc_OSError;
    case GBT_FAILED_PRECONDITION:
    case GBT_INTERNAL:
      return PyExc_RuntimeError;
    default:
      return PyExc_ValueError;
  }
}

nb::object IndexObject(int64_t index) { return index < 0 ? nb::none() : nb::cast(index); }

}  // namespace

void Raise(const gbt_error& error) {
  const nb::handle type = ExceptionType(error.code);
  const nb::object exception = type(NameObject(error.message));
  exception.attr("code") = gbt_status_name(error.code);
  exception.attr("row") = IndexObject(error.row);
  exception.attr("feature") = IndexObject(error.feature);
  PyErr_SetObject(type.ptr(), exception.ptr());
  nb::raise_python_error();
}

const char* NameOf(nb::handle name) {
  if (name.is_none()) return nullptr;
  if (!nb::isinstance<nb::str>(name))
    nb::raise_type_error("a name must be a str, but is %s", nb::repr(name).c_str());
  Py_ssize_t size = 0;
  const char* text = PyUnicode_AsUTF8AndSize(name.ptr(), &size);
  if (text == nullptr) nb::raise_python_error();
  if (std::memchr(text, 0, size) != nullptr) {
    PyErr_Format(PyExc_ValueError, "the name %R holds a NUL", name.ptr());
    nb::raise_python_error();
  }
  return text;
}

nb::object NameObject(const char* name) {
  if (name == nullptr) return nb::none();
  return nb::bytes(name).attr("decode")("utf-8", "surrogateescape");
}

}  // namespace gbt::python

NB_MODULE(_native, module) {
  using namespace gbt::python;
  // A model that is still alive at exit, as in a daemon thread, is no fault.
  nb::set_leak_warnings(false);
  module.attr("DEFAULT_EPSILON") = GBT_DEFAULT_EPSILON;
  module.def("version", gbt_version);
  module.def("simd_target", gbt_simd_target);
  BindTensors(module);
  BindScalars(module);
  BindArrow(module);
  BindBatch(module);
  BindBucketizer(module);
  BindResource(module);
}
