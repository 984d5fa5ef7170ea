// Transactions, and the two calls that feed one from a producer of batches.
#include "core/resource/transaction.h"

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <system_error>

#include "capi/arguments.h"
#include "core/base/quote.h"
#include "core/table/arrow_abi.h"
#include "gbtkit/quantile.h"

using namespace gbt;
using namespace gbt::capi;

struct gbt_transaction : Transaction {
  using Transaction::Transaction;
};

namespace {

// Adds batches until next() gives null. That is the caller's code, so it runs in the caller's
// floating-point mode.
void AddAll(const gbt_quantile_resource& resource, FunctionRef<const gbt_batch*()> next) {
  Transaction transaction(resource.core);
  while (const gbt_batch* batch = next()) {
    const DefaultFloatMode float_mode;
    transaction.Add(*batch);
  }
  const DefaultFloatMode float_mode;
  transaction.Commit();
}

// A schema or an array that a stream has handed over.
template <class Struct>
class Taken {
 public:
  Taken() = default;
  Taken(const Taken&) = delete;
  Taken& operator=(const Taken&) = delete;
  ~Taken() { Release(); }

  const Struct* get() const { return &taken_; }

  // Replaces it with what `produce` gives. Returns false if that is the end of the stream.
  bool Take(ArrowArrayStream& stream, int (*produce)(ArrowArrayStream*, Struct*)) {
    Release();
    // A producer that fails hands nothing over, whatever it has written.
    Struct produced{};
    if (const int code = produce(&stream, &produced); code != 0) {
      const char* message = stream.get_last_error(&stream);
      Fail(GBT_SOURCE_FAILED, "the producer failed with error ", code, ": ",
           Printable(message != nullptr ? message : std::generic_category().message(code)));
    }
    taken_ = produced;
    return taken_.release != nullptr;
  }

 private:
  void Release() {
    if (taken_.release != nullptr) taken_.release(&taken_);
    taken_ = {};
  }

  Struct taken_{};
};

}  // namespace

gbt_status gbt_quantile_resource_begin(gbt_quantile_resource* resource,
                                       gbt_transaction** transaction, gbt_error* error) {
  return Compute(error, [&] {
    gbt_transaction*& begun = Required(transaction, "transaction");
    begun = new gbt_transaction(Required(resource, "resource").core);
  });
}

gbt_status gbt_transaction_add(gbt_transaction* transaction, const gbt_batch* batch,
                               gbt_error* error) {
  return Compute(error, [&] { Required(transaction, "transaction").Add(CheckedBatch(batch)); });
}

gbt_status gbt_transaction_commit(gbt_transaction* transaction, gbt_error* error) {
  return Compute(error, [&] { Required(transaction, "transaction").Commit(); });
}

void gbt_transaction_destroy(gbt_transaction* transaction) { delete transaction; }

gbt_status gbt_quantile_resource_add_all(gbt_quantile_resource* resource, gbt_batch_source source,
                                         void* context, gbt_error* error) {
  return Call(error, [&] {
    if (source == nullptr) Fail(GBT_INVALID_ARGUMENT, "source is NULL");
    gbt_batch batch;
    AddAll(Required(resource, "resource"), [&]() -> const gbt_batch* {
      batch = {};
      gbt_error failure{};
      if (const gbt_status status = source(context, &batch, &failure); status != GBT_OK) {
        failure.message[sizeof failure.message - 1] = '\0';
        Fail(GBT_SOURCE_FAILED, "the source failed with ", gbt_status_name(status), ": ",
             Printable(failure.message));
      }
      // Only padding and the reserved words follow the flag, and padding may hold anything.
      const auto fields =
          std::as_bytes(std::span(&batch, 1))
              .first(offsetof(gbt_batch, absent_features_are_missing) + sizeof(bool));
      const bool is_end =
          std::ranges::all_of(fields, [](std::byte byte) { return byte == std::byte{0}; });
      CheckedBatch(&batch);
      return is_end ? nullptr : &batch;
    });
  });
}

gbt_status gbt_quantile_resource_add_arrow_stream(gbt_quantile_resource* resource,
                                                  ArrowArrayStream* stream,
                                                  const char* weight_column, gbt_error* error) {
  return Call(error, [&] {
    const gbt_quantile_resource& target = Required(resource, "resource");
    if (Required(stream, "stream").release == nullptr) {
      Fail(GBT_INVALID_ARGUMENT, "stream has been released");
    }
    if (stream->get_schema == nullptr || stream->get_next == nullptr ||
        stream->get_last_error == nullptr) {
      Fail(GBT_INVALID_ARGUMENT, "stream lacks one of its callbacks");
    }
    Taken<ArrowSchema> schema;
    Taken<ArrowArray> array;
    schema.Take(*stream, stream->get_schema);
    gbt_batch batch{};
    batch.arrow_schema = schema.get();
    batch.arrow_array = array.get();
    batch.weight_column = weight_column;
    int64_t current = -1;  // The batch in hand, if any.
    try {
      AddAll(target, [&]() -> const gbt_batch* {
        ++current;
        if (array.Take(*stream, stream->get_next)) return &batch;
        current = -1;
        return nullptr;
      });
    } catch (const Error& refusal) {
      if (current < 0) throw;
      Fail(refusal.code(), refusal.culprit(), "at batch ", current,
           " of the stream: ", refusal.what());
    }
  });
}
