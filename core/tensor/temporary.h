#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/base/scratch.h"
#include "gbtkit/tensor.h"

namespace gbt {

// Memory for one tensor during a call: on the stack if it is small. All views here are checked.
class Temporary {
 public:
  static constexpr int64_t kStackBytes = 4096;

  // An uninitialized row-major tensor with the type and shape of `model`.
  tensor_view Like(const tensor_view& model);

  // A row-major copy.
  tensor_view RowMajorCopy(const tensor_view& from, int max_threads);

  // A copy that holds a repeated element once. Its axes lie in the order that those of `order` do,
  // so that going on to that view transposes nothing.
  tensor_view CompactCopy(const tensor_view& from, const tensor_view& order, int max_threads);

 private:
  void* Reserve(int64_t bytes) {
    return bytes <= kStackBytes ? small_.data() : large_.Reserve<std::byte>(bytes);
  }

  alignas(64) std::array<std::byte, kStackBytes> small_;
  Scratch large_;
};

}  // namespace gbt
