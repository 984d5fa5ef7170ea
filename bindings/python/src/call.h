// Calling the C API from Python: errors, the GIL and ownership.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <memory>
#include <optional>
#include <string>

#include "gbtkit/gbtkit.h"

namespace gbt::python {

namespace nb = nanobind;

// Throws the built-in exception that suits `error`, with its code, row and feature as attributes.
[[noreturn]] void Raise(const gbt_error& error);

// For a call that is brief and waits for nothing. It adds the last argument, the error.
template <class Function, class... Arguments>
void Call(Function function, Arguments... arguments) {
  gbt_error error;
  if (function(arguments..., &error) != GBT_OK) Raise(error);
}

template <class Function, class... Arguments>
auto WithoutGil(Function function, Arguments... arguments) {
  const nb::gil_scoped_release released;
  return function(arguments...);
}

// For any other call. Python's other threads run meanwhile.
template <class Function, class... Arguments>
void Run(Function function, Arguments... arguments) {
  gbt_error error;
  if (WithoutGil(function, arguments..., &error) != GBT_OK) Raise(error);
}

// Runs a call whose last argument before the error is a buffer.
template <class Function, class... Arguments>
nb::bytes BytesFrom(Function function, Arguments... arguments) {
  gbt_buffer buffer{};
  const std::unique_ptr<gbt_buffer, decltype(&gbt_buffer_free)> owner(&buffer, gbt_buffer_free);
  Run(function, arguments..., &buffer);
  return nb::bytes(buffer.data, buffer.size);
}

template <class Handle, void (*kDestroy)(Handle*)>
class Owner {
 public:
  // Runs a call whose last argument before the error is a new handle.
  template <class Function, class... Arguments>
  static Owner From(Function function, Arguments... arguments) {
    Handle* handle = nullptr;
    Run(function, arguments..., &handle);
    return Owner(handle);
  }

  Handle* get() const { return handle_.get(); }

 private:
  explicit Owner(Handle* handle) : handle_(handle, kDestroy) {}

  std::unique_ptr<Handle, void (*)(Handle*)> handle_;
};

using Bucketizer = Owner<gbt_bucketizer, gbt_bucketizer_destroy>;

// The UTF-8 of a str, which lives as long as the str, or null for None. It refuses a NUL, at which
// C would cut the name short.
const char* NameOf(nb::handle name);

// Bytes that are not UTF-8 become surrogates, as in file names. Null becomes None.
nb::object NameObject(const char* name);

void BindArrow(nb::module_& module);
void BindBatch(nb::module_& module);
void BindBucketizer(nb::module_& module);
void BindResource(nb::module_& module);
void BindScalars(nb::module_& module);
void BindTensors(nb::module_& module);

}  // namespace gbt::python
