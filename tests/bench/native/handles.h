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

// The protocol's `boundaries` file.
void WriteBoundaries(const Job& job, const Bucketizer& bucketizer);

}  // namespace bench
