#pragma once

#include <memory>
#include <utility>
#include <vector>

namespace gbt {

// One thread's working memory. Each kind of accumulator keeps its own buffers here.
class Workspace {
 public:
  // Made on first use, and the same from then on.
  template <class Buffers>
  Buffers& Get() {
    for (const auto& [tag, buffers] : slots_) {
      if (tag == &tag_of<Buffers>) return *static_cast<Buffers*>(buffers.get());
    }
    slots_.emplace_back(&tag_of<Buffers>, std::make_shared<Buffers>());
    return *static_cast<Buffers*>(slots_.back().second.get());
  }

 private:
  // Its address stands for the type.
  template <class Buffers>
  static inline char tag_of = 0;

  std::vector<std::pair<const void*, std::shared_ptr<void>>> slots_;
};

}  // namespace gbt
