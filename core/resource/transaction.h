// Batches that join a resource all together, or not at all. It is safe to share between threads.
#pragma once

#include <memory>
#include <optional>

#include "core/base/fair_mutex.h"
#include "core/resource/resource.h"

namespace gbt {

class Transaction {
 public:
  explicit Transaction(std::shared_ptr<Resource> resource);

  void Add(const gbt_batch& batch);
  void Commit();

 private:
  // Refuses one that has ended.
  Driver& Draft();

  const std::shared_ptr<Resource> resource_;
  FairMutex mutex_;
  std::optional<Driver> draft_;  // Until it is committed, or an add runs out of memory.
  bool has_batches_ = false;
};

}  // namespace gbt
