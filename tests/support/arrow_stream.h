// An Arrow stream that allocates nothing.
#pragma once

#include <cstdint>

#include "core/table/arrow_abi.h"
#include "gbtkit/batch.h"

namespace gbt::test {

// Gives one Arrow batch so many times, and counts the structs that have not been released.
class RepeatingStream : public ArrowArrayStream {
 public:
  RepeatingStream(const gbt_batch& batch, int64_t times)
      : ArrowArrayStream{}, batch_(batch), left_(times) {
    get_schema = [](ArrowArrayStream* stream, ArrowSchema* out) {
      auto* self = static_cast<RepeatingStream*>(stream);
      self->Lend(*self->batch_.arrow_schema, *out);
      return 0;
    };
    get_next = [](ArrowArrayStream* stream, ArrowArray* out) {
      auto* self = static_cast<RepeatingStream*>(stream);
      *out = {};
      if (self->left_-- > 0) self->Lend(*self->batch_.arrow_array, *out);
      return 0;
    };
    get_last_error = [](ArrowArrayStream*) -> const char* { return nullptr; };
    release = [](ArrowArrayStream* stream) { stream->release = nullptr; };
  }

  int64_t lent() const { return lent_; }

 private:
  template <class Struct>
  void Lend(const Struct& original, Struct& copy) {
    ++lent_;
    copy = original;
    copy.private_data = &lent_;
    copy.release = [](Struct* self) {
      --*static_cast<int64_t*>(self->private_data);
      self->release = nullptr;
    };
  }

  gbt_batch batch_;
  int64_t left_;
  int64_t lent_ = 0;
};

}  // namespace gbt::test
