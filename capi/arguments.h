// Translating the arguments and handles that the bucketizer and the quantile resource share.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "capi/call.h"
#include "core/base/float_mode.h"
#include "core/buckets/bucketizer.h"
#include "core/resource/resource.h"
#include "gbtkit/quantile.h"

struct gbt_bucketizer {
  std::shared_ptr<const gbt::Bucketizer> core;
};

struct gbt_quantile_resource {
  std::shared_ptr<gbt::Resource> core;  // Transactions share it.
};

namespace gbt::capi {

// Call, for a body that computes with floats.
template <class Body>
gbt_status Compute(gbt_error* error, const Body& body) noexcept {
  const DefaultFloatMode float_mode;
  return Call(error, body);
}

inline const Bucketizer& Core(const gbt_bucketizer* bucketizer) {
  return *Required(bucketizer, "bucketizer").core;
}

inline Resource& Core(const gbt_quantile_resource* resource) {
  return *Required(resource, "resource").core;
}

template <class Options>
std::optional<int32_t> MissingIdIn(const Options& options) {
  if (options.has_missing_id) return options.missing_id;
  if (options.missing_id != 0) {
    Fail(GBT_INVALID_ARGUMENT, "options.missing_id is ", options.missing_id,
         ", but options.has_missing_id is not set");
  }
  return std::nullopt;
}

struct Specs {
  Schema schema;
  std::vector<HeldType> types;
};

// From the three fields that options have for it.
Specs CheckedSpecs(const char* const* names, const gbt_feature_spec* specs, int64_t num_specs,
                   int64_t features);

const gbt_batch& CheckedBatch(const gbt_batch* batch);
std::shared_ptr<Resource> NewResource(int64_t features, const gbt_quantile_options& options);

// For a call that is given no count of features, and so cannot read options.feature_names.
std::shared_ptr<Resource> NewResourceFor(const gbt_batch& batch,
                                         const gbt_quantile_options& options);

std::span<const uint8_t> SavedBytes(const void* bytes, int64_t size);

// A copy that gbt_buffer_free frees.
gbt_buffer BufferOf(std::string_view text);

}  // namespace gbt::capi
