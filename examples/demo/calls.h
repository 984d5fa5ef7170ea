// gbtkit's errors as exceptions, and owners for its handles.
#pragma once

#include <gbtkit/gbtkit.h>

#include <memory>
#include <stdexcept>

// Calls a function whose last argument is an error, and throws if it fails.
template <class Function, class... Args>
void Call(Function function, Args... args) {
  gbt_error error;
  if (function(args..., &error) != GBT_OK) throw std::runtime_error(error.message);
}

struct Destroy {
  void operator()(gbt_quantile_resource* resource) const {
    gbt_quantile_resource_destroy(resource);
  }
  void operator()(gbt_bucketizer* bucketizer) const { gbt_bucketizer_destroy(bucketizer); }
};
using Resource = std::unique_ptr<gbt_quantile_resource, Destroy>;
using Bucketizer = std::unique_ptr<gbt_bucketizer, Destroy>;
