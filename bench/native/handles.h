// Owners for the C API's handles.
#pragma once

#include <memory>

#include "job.h"

namespace bench {

template <auto kDestroy>
struct Destroy {
  void operator()(auto* handle) const { kDestroy(handle); }
};
using Resource = std::unique_ptr<gbt_quantile_resource, Destroy<gbt_quantile_resource_destroy>>;
using Bucketizer = std::unique_ptr<gbt_bucketizer, Destroy<gbt_bucketizer_destroy>>;

// Calls a C function whose last result is a new handle.
template <class Owner, class Function, class... Args>
Owner Make(Function function, Args... args) {
  typename Owner::pointer handle = nullptr;
  Check(function, args..., &handle);
  return Owner(handle);
}

inline Resource MakeResource(int64_t features, int32_t threads, double epsilon = 0) {
  gbt_quantile_options options{};
  options.epsilon = epsilon;
  options.max_threads = threads;
  return Make<Resource>(gbt_quantile_resource_create, features, &options);
}

inline Bucketizer Boundaries(const Resource& resource) {
  return Make<Bucketizer>(gbt_quantile_resource_get_bucket_boundaries, resource.get());
}

// An element of a list of boundaries.
inline double Element(const tensor_view& vector, int64_t i) {
  const int64_t at = i * vector.strides[0];
  if (vector.dtype == TENSOR_FLOAT32) return static_cast<const float*>(vector.data)[at];
  if (vector.dtype == TENSOR_FLOAT64) return static_cast<const double*>(vector.data)[at];
  return static_cast<double>(static_cast<const int64_t*>(vector.data)[at]);
}

// The protocol's `boundaries` file.
void WriteBoundaries(const Job& job, const Bucketizer& bucketizer);

}  // namespace bench
