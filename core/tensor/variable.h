#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <span>

#include "gbtkit/tensor.h"

namespace gbt {

// A tensor whose reads and assignments are atomic to one another. Reads run side by side.
class Variable {
 public:
  // Owns row-major memory, filled with zeros.
  Variable(tensor_dtype dtype, std::span<const int64_t> shape);

  // Borrows the memory of a checked, writable view.
  explicit Variable(const tensor_view& view) : view_(view) {}

  const tensor_view& view() const { return view_; }

  // A copy keeps the memory alive. Null if that is borrowed.
  const std::shared_ptr<void>& memory() const { return memory_; }

  // result[...] = variable[slice], for a checked, writable result.
  void Read(const tensor_slice& slice, const tensor_view& result,
            const tensor_copy_options& options) const;

  // variable[slice] = value, for a checked value.
  void Write(const tensor_slice& slice, const tensor_view& value,
             const tensor_copy_options& options);

 private:
  std::shared_lock<std::shared_mutex> LockToRead() const;
  std::unique_lock<std::shared_mutex> LockToWrite() const;

  tensor_view view_;
  std::shared_ptr<void> memory_;
  mutable std::shared_mutex mutex_;
  // A waiting writer holds this to keep new readers out, which could otherwise starve it.
  mutable std::mutex turnstile_;
};

}  // namespace gbt
