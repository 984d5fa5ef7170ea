// What the tests of whole tables share.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>
#include <source_location>

#include "tests/support/text.h"
#include "tests/unit/support.h"

namespace gbt::test {

using Specs = std::vector<gbt_feature_spec>;
using Doubles = std::vector<double>;
using Longs = std::vector<int64_t>;

inline Resource CreateFrom(const Specs& specs, gbt_quantile_options options = {}) {
  options.specs = specs.data();
  options.num_specs = std::ssize(specs);
  return Create(options.num_specs, options);
}

inline Bucketizer FitWith(const Specs& specs, const gbt_batch& table, int64_t buckets,
                          bool exact = false) {
  return Fit(table, buckets,
             {.exact = exact, .specs = specs.data(), .num_specs = std::ssize(specs)});
}

inline void Merge(gbt_quantile_resource* resource, const gbt_quantile_resource* other) {
  Call(gbt_quantile_resource_merge, resource, other);
}

// Runs every pass, each of which `feed` fills.
inline Bucketizer RunPasses(gbt_quantile_resource* resource, int64_t buckets,
                            const std::function<void()>& feed) {
  do {
    feed();
    Flush(resource, buckets);
  } while (gbt_quantile_resource_needs_pass(resource));
  return Snapshot(resource);
}

inline bool IsNear(const Doubles& got, const Doubles& wanted, double tolerance = 1e-12) {
  return std::ranges::equal(got, wanted,
                            [=](double a, double b) { return std::abs(a - b) <= tolerance; });
}

// A few common values, and a long tail of rare ones. One row in 20 is missing.
inline Texts SkewedTexts(int64_t rows, int64_t distinct, uint64_t seed) {
  std::mt19937_64 random(seed);
  Texts texts(rows);
  for (auto& text : texts) {
    const uint64_t range = 1 + (distinct >> random() % 2 * (random() % 20));
    const uint64_t value = random() % range;
    if (random() % 20 != 0) text = std::string(value % 37, '-') + std::to_string(value);
  }
  return texts;
}

// Their sums are exact. Some are zero.
inline Doubles Eighths(int64_t rows, uint64_t seed) {
  std::mt19937_64 random(seed);
  Doubles weights(rows);
  for (double& weight : weights) weight = static_cast<double>(random() % 40) / 8;
  return weights;
}

struct Fault {
  gbt_status code;
  Strings fragments;  // Of the message.
  int64_t feature = -1;
  int64_t row = -1;
};

inline void CheckRefused(const Fault& fault, const std::function<void()>& call,
                         std::source_location where = std::source_location::current()) {
  INFO("from line ", where.line());
  try {
    call();
  } catch (const Refusal& refusal) {
    const std::string message = refusal.what();
    CAPTURE(message);
    CHECK(message.starts_with(gbt_status_name(fault.code)));
    for (const std::string& fragment : fault.fragments) {
      CHECK_MESSAGE(message.contains(fragment), fragment);
    }
    CHECK(refusal.feature == fault.feature);
    CHECK(refusal.row == fault.row);
    return;
  }
  FAIL_CHECK("it was not refused");
}

// The same, and the resource is as it was.
inline void CheckUnchanged(const gbt_quantile_resource* resource, const Fault& fault,
                           const std::function<void()>& call,
                           std::source_location where = std::source_location::current()) {
  const Bytes before = Save(resource);
  CheckRefused(fault, call, where);
  CHECK_MESSAGE((Save(resource) == before), "from line ", where.line());
}

}  // namespace gbt::test
