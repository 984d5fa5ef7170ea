#include "report.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <print>
#include <span>
#include <string>
#include <vector>

#include "calls.h"

namespace {

constexpr size_t kListed = 4;  // A numeric feature with more buckets gets a histogram.
constexpr int kBars = 20;

std::string WithShare(const gbt_bucket& bucket) {
  return std::format("{} {:.1f}%", bucket.label, 100 * bucket.share);
}

// The first few buckets, and the share of all the rest.
std::string List(std::span<const gbt_bucket> buckets) {
  std::string text;
  double rest = 0;
  for (size_t i = 0; i < buckets.size(); ++i) {
    if (i >= kListed) {
      rest += buckets[i].share;
    } else if (buckets[i].share > 0) {
      text += (text.empty() ? "" : ", ") + WithShare(buckets[i]);
    }
  }
  return rest > 0 ? std::format("{}, the rest {:.1f}%", text, 100 * rest) : text;
}

// A long double holds every 64-bit integer on most CPUs, and the gap between any two doubles.
long double Position(const gbt_scalar& value) {
  if (value.type == GBT_INT64) return value.as.int64;
  if (value.type == GBT_UINT64) return value.as.uint64;
  return value.as.real;
}

// Bars of equal width across these ranges. Each range spreads its share over the bars it meets.
std::string Bars(std::span<const gbt_bucket> ranges) {
  const long double start = Position(ranges.front().lower);
  const long double bar_width = (Position(ranges.back().upper) - start) / kBars;
  if (!std::isnormal(bar_width)) return "...";
  std::array<long double, kBars> heights{};
  for (const gbt_bucket& range : ranges) {
    const long double from = (Position(range.lower) - start) / bar_width;
    const long double to = (Position(range.upper) - start) / bar_width;
    for (int bar = 0; bar < kBars; ++bar) {
      const long double overlap = std::min(to, bar + 1.0L) - std::max(from, bar + 0.0L);
      if (overlap > 0) heights[bar] += range.share * overlap / (to - from);
    }
  }
  constexpr std::array kBlocks = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const long double tallest = std::ranges::max(heights);
  std::string bars;
  for (const long double height : heights) bars += kBlocks[std::lround(height / tallest * 7)];
  return bars;
}

// The outer buckets have no width, so they stand on either side, and outliers squeeze no bar.
std::string Histogram(std::span<const gbt_bucket> buckets) {
  return std::format("{} {} {}", WithShare(buckets.front()),
                     Bars(buckets.subspan(1, buckets.size() - 2)), WithShare(buckets.back()));
}

std::vector<gbt_bucket> Buckets(const Bucketizer& bucketizer, int64_t feature) {
  gbt_feature_buckets view;
  Call(gbt_bucketizer_view_feature, bucketizer.get(), feature, &view);
  std::vector<gbt_bucket> buckets(view.num_buckets);
  for (int32_t id = 0; id < view.num_buckets; ++id) {
    Call(gbt_bucketizer_view_bucket, bucketizer.get(), feature, id, &buckets[id]);
  }
  return buckets;
}

}  // namespace

void PrintFeatures(const gbt_quantile_resource* resource) {
  Bucketizer bucketizer;
  Call(gbt_quantile_resource_get_bucket_boundaries, resource, std::out_ptr(bucketizer));
  std::vector<gbt_feature_spec> specs(gbt_bucketizer_num_features(bucketizer.get()));
  size_t width = 6;
  for (int64_t i = 0; i < std::ssize(specs); ++i) {
    Call(gbt_bucketizer_feature_spec, bucketizer.get(), i, &specs[i]);
    width = std::max(width, std::string_view(specs[i].name).size());
  }

  std::println("{:{}} {:>9} {:>8} {:>7} {:>7}  values", "column", width, "rows", "missing",
               "buckets", "error");
  for (int64_t i = 0; i < std::ssize(specs); ++i) {
    gbt_feature_stats stats;
    Call(gbt_quantile_resource_stats, resource, i, &stats);
    std::vector<gbt_bucket> buckets;
    if (stats.total_weight > 0) buckets = Buckets(bucketizer, i);
    const bool is_listed = specs[i].kind == GBT_CATEGORICAL || buckets.size() <= kListed;
    std::println("{:{}} {:9} {:8} {:7} {:6.3f}%  {}", specs[i].name, width, stats.rows,
                 stats.missing_rows, buckets.size(), 100 * stats.certified_error,
                 is_listed ? List(buckets) : Histogram(buckets));
  }
  std::println(
      "\nError is a proven bound on a rank or a category's count, as a share of the rows.");
}
