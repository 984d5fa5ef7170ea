#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "core/base/read_write_mutex.h"
#include "core/tensor/assign.h"
#include "core/tensor/view.h"
#include "gbtkit/tensor.h"

namespace gbt {

// A tensor whose reads and writes are atomic to one another. Reads run side by side.
class Variable {
 public:
  // Owns row-major memory, filled with zeros.
  Variable(tensor_dtype dtype, std::span<const int64_t> shape);

  // Borrows the memory of a checked, writable view.
  explicit Variable(const tensor_view& view) : view_(view), addresses_(AddressesOf(view)) {}

  const tensor_view& view() const { return view_; }

  // A copy keeps the memory alive. Null if that is borrowed.
  const std::shared_ptr<void>& memory() const { return memory_; }

  // result[...] = variable[slice], for a writable result.
  void Read(const tensor_slice& slice, const Operand& result, CopyOptions options) const;

  // variable[slice] = value
  void Write(const tensor_slice& slice, const Operand& value, CopyOptions options);

  // variable[slice] += value
  void Add(const tensor_slice& slice, const Operand& value, CopyOptions options);

  // As the functions of these names in rows.h.
  void Gather(const Operand& indices, const Operand& result, CopyOptions options) const;
  void Scatter(const Operand& indices, const Operand& updates, CopyOptions options);
  void ScatterAdd(const Operand& indices, const Operand& updates, CopyOptions options);

 private:
  Operand Whole() const { return {view_, addresses_, "the variable"}; }

  // Calls read() under the lock that reading into `result` needs.
  template <class Reader>
  void ReadInto(const Operand& result, const Reader& read) const;

  tensor_view view_;
  AddressRange addresses_{};
  std::shared_ptr<void> memory_;
  mutable ReadWriteMutex mutex_;
};

}  // namespace gbt
