// The cost of a bucket is convex in its mass, so costs have the Monge property. The count of
// buckets can then be traded for a price per bucket, and each price solved in about linear time.
// Its solution bounds the cost of every count, and a few buckets are split or joined to give the
// right count, until the result is near that bound. Limits keep the property, since a bucket that
// holds an allowed one is heavy enough, and one that lies inside an allowed one spans no fixed
// edge.
#include "core/cuts/partition.h"

#include <algorithm>
#include <limits>
#include <numbers>
#include <numeric>
#include <ranges>
#include <tuple>
#include <utility>

#include "core/simd/entropy.h"

namespace gbt {
namespace {

// In bits, for all of the buckets. It is enough to outweigh rounding.
constexpr double kLeastReward = 1e-8;

int64_t BucketsOf(const Edges& edges) { return std::ssize(edges) - 1; }

class Partitioner {
 public:
  Partitioner(std::span<const double> masses, const Limits& limits)
      : limits_(limits),
        size_(std::ssize(masses)),
        below_(size_ + 1 + simd::kMassPadding),
        best_(below_.size()),
        start_of_(below_.size()) {
    std::partial_sum(masses.begin(), masses.end(), below_.begin() + 1);
    std::fill(below_.begin() + size_ + 1, below_.end(), below_[size_]);
  }

  double Cost(const Edges& edges) const {
    std::vector<double> masses(BucketsOf(edges));
    for (size_t i = 0; i < masses.size(); ++i) masses[i] = Mass(edges[i], edges[i + 1]);
    return simd::TotalEntropyCost(masses);
  }

  // The cheapest partition, of any length, when each bucket also costs `price`.
  Edges Cheapest(double price) {
    Edges edges(size_ + 1);
    auto next = edges.end();
    const auto fixed = limits_.fixed | std::views::reverse;
    for (const auto [last, first] : std::views::zip(fixed, fixed | std::views::drop(1))) {
      if (!limits_.first_end.empty() ||
          !simd::CutIntoShortBuckets(&below_[first], last - first, price, best_.data(),
                                     start_of_.data())) {
        CutIntoLongBuckets(first, last - first, price);
      }
      for (int64_t end = last - first; end > 0; end = start_of_[end]) *--next = first + end;
    }
    edges.erase(edges.begin() + 1, next);
    return edges;
  }

  // Drops the edge that seems to cost least in each of `count` stretches.
  Edges Joined(const Edges& edges, int64_t count) const {
    const int64_t inner = BucketsOf(edges) - 1;
    Edges kept = edges;
    for (int64_t stretch = 0, i = 1; stretch < count; ++stretch) {
      int64_t chosen = i;
      double least = std::numeric_limits<double>::infinity();
      for (const int64_t last = inner * (stretch + 1) / count; i <= last; ++i) {
        const double worth = Worth(edges[i - 1], edges[i], edges[i + 1]);
        if (worth < least) std::tie(least, chosen) = std::pair(worth, i);
      }
      kept[chosen] = kDropped;
    }
    std::erase(kept, kDropped);
    return kept;
  }

  // Adds the edge that seems to gain most in each of `count` stretches, where there is room.
  Edges Split(const Edges& edges, int64_t count) const {
    Edges added;
    for (int64_t stretch = 0, i = 0; stretch < count; ++stretch) {
      int64_t chosen = 0;
      double most = 0;
      for (const int64_t last = BucketsOf(edges) * (stretch + 1) / count; i < last; ++i) {
        const double half = Mass(edges[i], edges[i + 1]) / 2;
        if (half * half <= most) continue;
        for (int64_t edge = edges[i] + 1; edge < edges[i + 1]; ++edge) {
          const double worth = Worth(edges[i], edge, edges[i + 1]);
          if (worth > most) std::tie(most, chosen) = std::pair(worth, edge);
        }
      }
      if (chosen > 0) added.push_back(chosen);
    }
    Edges all(edges.size() + added.size());
    std::ranges::merge(edges, added, all.begin());
    return all;
  }

 private:
  static constexpr int64_t kDropped = -1;

  // From `first_end` until that of the next one, the last bucket is best begun at `start`.
  struct BestStart {
    int64_t start;
    int64_t first_end;
  };

  double Mass(int64_t start, int64_t end) const { return below_[end] - below_[start]; }

  // An edge between masses a and b adds about 2 sqrt(a b) to the entropy, so this ranks edges.
  double Worth(int64_t start, int64_t edge, int64_t end) const {
    return Mass(start, edge) * Mass(edge, end);
  }

  // As simd::CutIntoShortBuckets, in O(n log n) time for buckets of any length, and with a least
  // weight. Starts and ends count from `first`.
  void CutIntoLongBuckets(int64_t first, int64_t size, double price) {
    const auto cost_via = [&](int64_t start, int64_t end) {
      return best_[start] + simd::EntropyCost(Mass(first + start, first + end));
    };
    const auto first_end = [&](int64_t start) { return limits_.FirstEnd(first + start) - first; };
    size_t current = 0;
    // Once a later start beats an earlier one, it does so for every later end.
    const auto offer = [&](int64_t start) {
      const auto wins = [&](int64_t end) {
        return end > size || cost_via(start, end) <= cost_via(starts_.back().start, end);
      };
      int64_t loses = first_end(start) - 1;
      while (starts_.size() > current + 1 && wins(starts_.back().first_end)) starts_.pop_back();
      if (starts_.size() > current + 1) loses = starts_.back().first_end;
      int64_t step = 1;
      for (; !wins(loses + step); step *= 2) loses += step;
      while ((step /= 2) > 0) loses += wins(loses + step) ? 0 : step;
      if (loses < size) starts_.push_back({start, loses + 1});
    };
    best_[0] = 0;
    starts_.assign(1, {0, first_end(0)});
    for (int64_t end = first_end(0), offered = end; end <= size; ++end) {
      while (offered < end && first_end(offered) <= end) offer(offered++);
      while (current + 1 < starts_.size() && starts_[current + 1].first_end <= end) ++current;
      start_of_[end] = starts_[current].start;
      best_[end] = cost_via(start_of_[end], end) + price;
    }
  }

  const Limits& limits_;
  int64_t size_;
  std::vector<double> below_;
  std::vector<double> best_;
  std::vector<int64_t> start_of_;
  std::vector<BestStart> starts_;
};

// Follows `more` and then `fewer`, crossing over where a bucket of one lies inside a bucket of the
// other. If both are cheapest at some price, so is the result.
Edges Splice(const Edges& fewer, const Edges& more, int64_t buckets) {
  const int64_t extra = buckets - BucketsOf(fewer);
  int64_t next = 1;
  while (more[next + extra] > fewer[next]) ++next;
  Edges edges(more.begin(), more.begin() + next + extra);
  edges.insert(edges.end(), fewer.begin() + next, fewer.end());
  return edges;
}

}  // namespace

Edges BestPartition(std::span<const double> masses, const Limits& limits, int64_t buckets,
                    double share, double tolerance) {
  Partitioner partitioner(masses, limits);
  Edges fewer = limits.fixed;
  if (BucketsOf(fewer) == buckets) return fewer;
  Edges more(masses.size() + 1);
  std::iota(more.begin(), more.end(), 0);
  bool found_fewer = false;
  bool found_more = !limits.first_end.empty();
  if (found_more) {
    // With a least weight, one more bucket may make the others less even. A price just below zero
    // takes every bucket that does not cost entropy, and spends half of the tolerance at most.
    tolerance /= 2;
    more = partitioner.Cheapest(-std::max(tolerance, kLeastReward) / static_cast<double>(buckets));
    if (BucketsOf(more) <= buckets) return more;
  }
  double lower_bound = -std::numeric_limits<double>::infinity();
  // At this price a bucket of mass `share` is the cheapest for its mass.
  double price = share * std::numbers::log2e;
  double factor = 1.1;
  for (int round = 0; round < 100; ++round) {
    Edges edges = partitioner.Cheapest(price);
    const int64_t found = BucketsOf(edges);
    if (found == buckets) return edges;
    if (found_fewer && found_more && (found <= BucketsOf(fewer) || found >= BucketsOf(more))) break;
    lower_bound = std::max(lower_bound,
                           partitioner.Cost(edges) + price * static_cast<double>(found - buckets));
    const auto will_do = [&](const Edges& candidate) {
      return BucketsOf(candidate) == buckets && limits.Allows(candidate) &&
             partitioner.Cost(candidate) <= lower_bound + tolerance;
    };
    Edges mended = found < buckets ? partitioner.Split(edges, buckets - found)
                                   : partitioner.Joined(edges, found - buckets);
    if (will_do(mended)) return mended;
    (found < buckets ? found_fewer : found_more) = true;
    (found < buckets ? fewer : more) = std::move(edges);
    if (will_do(Splice(fewer, more, buckets))) break;
    if (found_fewer && found_more) {
      // The price at which the two tie. Whatever is cheaper there has a length between theirs.
      price = (partitioner.Cost(fewer) - partitioner.Cost(more)) /
              static_cast<double>(BucketsOf(more) - BucketsOf(fewer));
    } else {
      price = found < buckets ? price / factor : price * factor;
      factor = std::min(factor * factor, 1e6);
    }
  }
  return Splice(fewer, more, buckets);
}

}  // namespace gbt
