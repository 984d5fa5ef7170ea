#include <string>
#include <system_error>

#include "capi/arguments.h"
#include "core/table/arrow_abi.h"
#include "core/base/quote.h"
#include "gbtkit/quantile.h"

using namespace gbt;
using namespace gbt::capi;

namespace {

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

gbt_status gbt_quantile_resource_add_arrow_stream(gbt_quantile_resource* resource,
                                                  ArrowArrayStream* stream,
                                                  const char* weight_column, gbt_error* error) {
  return Call(error, [&] {
    Resource& core = Core(resource);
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
    int64_t batches = 0;
    try {
      core.AddAll([&]() -> const gbt_batch* {
        ++batches;
        return array.Take(*stream, stream->get_next) ? &batch : nullptr;
      });
    } catch (const Error& refusal) {
      if (batches == 0) throw;
      Fail(refusal.code(), "at batch ", batches - 1, " of the stream: ", refusal.what());
    }
  });
}
