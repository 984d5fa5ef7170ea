// What every entry point does: check its pointers, and let no exception out.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/base/error.h"
#include "gbtkit/base.h"

namespace gbt::capi {

// Turns the exception in flight into a status, and into a message if `error` is not null.
gbt_status ReportException(gbt_error* error) noexcept;

template <class Body>
gbt_status Call(gbt_error* error, const Body& body) noexcept {
  try {
    body();
    return GBT_OK;
  } catch (...) {
    return ReportException(error);
  }
}

template <class T>
T& Required(T* pointer, std::string_view name) {
  if (pointer == nullptr) Fail(GBT_INVALID_ARGUMENT, name, " is NULL");
  if (reinterpret_cast<uintptr_t>(pointer) % alignof(T) != 0) {
    Fail(GBT_INVALID_ARGUMENT, name, " is misaligned: it needs a multiple of ", alignof(T),
         " bytes");
  }
  return *pointer;
}

template <class T>
std::span<T> RequiredArray(T* items, int64_t count, std::string_view name) {
  if (count < 0) Fail(GBT_INVALID_ARGUMENT, name, " has the negative length ", count);
  if (count > INT64_MAX / static_cast<int64_t>(sizeof(T))) {
    Fail(GBT_LIMIT_EXCEEDED, name, " has the length ", count, ", which overflows 64 bits");
  }
  if (count == 0) return {};
  return {&Required(items, name), static_cast<size_t>(count)};
}

// A set field here belongs to a newer version, whose meaning this one would silently drop.
template <class Struct>
void CheckReserved(const Struct& fields, std::string_view name) {
  if (std::ranges::any_of(fields.reserved, [](uint64_t word) { return word != 0; })) {
    Fail(GBT_INVALID_ARGUMENT, name,
         ".reserved is not zero: start the struct as {0}, or use a newer gbtkit");
  }
}

template <class Options>
Options OptionsOrDefault(const Options* options, std::string_view name = "options") {
  if (options == nullptr) return {};
  CheckReserved(Required(options, name), name);
  return *options;
}

inline int CheckedMaxThreads(int32_t max_threads) {
  if (max_threads < 0) Fail(GBT_INVALID_ARGUMENT, "max_threads is negative: ", max_threads);
  return max_threads;
}

}  // namespace gbt::capi
