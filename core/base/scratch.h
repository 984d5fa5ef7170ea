#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>

namespace gbt {

// Uninitialized, cache-line aligned working memory that is kept for the next use.
class Scratch {
 public:
  // Kernels may run on to the next multiple of this many elements, which spares them a tail loop.
  static constexpr int64_t kPadding = 128;

  // Room for count + kPadding elements. Earlier contents survive only if it did not have to grow.
  template <class T>
  T* Reserve(int64_t count) {
    const size_t bytes = static_cast<size_t>(count + kPadding) * sizeof(T);
    if (bytes > capacity_) {
      memory_.reset(::operator new(bytes, kAlignment));
      capacity_ = bytes;
    }
    return static_cast<T*>(memory_.get());
  }

 private:
  static constexpr std::align_val_t kAlignment{64};
  struct Free {
    void operator()(void* memory) const { ::operator delete(memory, kAlignment); }
  };

  std::unique_ptr<void, Free> memory_;
  size_t capacity_ = 0;
};

}  // namespace gbt
