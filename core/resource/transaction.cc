#include "core/resource/transaction.h"

#include <mutex>
#include <utility>

namespace gbt {

Transaction::Transaction(std::shared_ptr<Resource> resource)
    : resource_(std::move(resource)), draft_(resource_->Blank()) {}

void Transaction::Add(const gbt_batch& batch) {
  const std::scoped_lock lock(mutex_);
  Driver& draft = Draft();
  try {
    draft.Add(draft.Read(batch), resource_->max_threads());
  } catch (const Error&) {
    throw;
  } catch (...) {
    draft_.reset();
    throw;
  }
  has_batches_ = true;
}

void Transaction::Commit() {
  const std::scoped_lock lock(mutex_);
  const Driver& draft = Draft();
  if (has_batches_) resource_->Merge(draft, "the transaction");
  draft_.reset();
}

Driver& Transaction::Draft() {
  if (!draft_) {
    Fail(GBT_FAILED_PRECONDITION,
         "this transaction has ended: it was committed, or it ran out of memory");
  }
  return *draft_;
}

}  // namespace gbt
