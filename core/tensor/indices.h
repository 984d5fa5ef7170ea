#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "core/tensor/operand.h"
#include "core/tensor/temporary.h"

namespace gbt {

// The indices of a gather or scatter, checked, and read as int64 in row-major order.
class Indices {
 public:
  using Buffer = std::array<int64_t, 1024>;

  // Refuses other types than int32 and int64, and an index that is not a row of `table`. They are
  // copied if `overwritten`, which says that the call will write to their memory.
  Indices(const Operand& indices, const Operand& table, bool overwritten);

  Indices(const Indices&) = delete;
  Indices& operator=(const Indices&) = delete;

  int rank() const { return rank_; }
  int64_t size() const { return size_; }

  // The first of those from `begin` up to `end`, and as many more as are at hand or fit the buffer.
  std::span<const int64_t> Read(int64_t begin, int64_t end, Buffer& buffer) const;

 private:
  Temporary copy_;
  const void* data_;
  int64_t size_;
  int rank_;
  bool wide_;
};

}  // namespace gbt
