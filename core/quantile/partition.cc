// The cost of a run is convex in its mass, so costs have the Monge property. The count of runs can
// then be traded for a price per run, and each price solved in about linear time.
#include "core/quantile/partition.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <numbers>
#include <numeric>

namespace gbt {
namespace {

int64_t RunsOf(const Edges& edges) { return std::ssize(edges) - 1; }

class Partitioner {
 public:
  explicit Partitioner(std::span<const double> masses)
      : size_(std::ssize(masses)), below_(size_ + 1), best_(size_ + 1), start_of_(size_ + 1) {
    std::partial_sum(masses.begin(), masses.end(), below_.begin() + 1);
  }

  double Cost(const Edges& edges) const {
    double cost = 0;
    for (size_t i = 1; i < edges.size(); ++i) cost += Cost(edges[i - 1], edges[i]);
    return cost;
  }

  // The cheapest partition, of any length, when each run also costs `price`.
  Edges Cheapest(double price) {
    reigns_.assign(1, {0, 1});
    size_t current = 0;
    for (int64_t end = 1; end <= size_; ++end) {
      while (current + 1 < reigns_.size() && reigns_[current + 1].first_end <= end) ++current;
      start_of_[end] = reigns_[current].start;
      best_[end] = CostVia(start_of_[end], end) + price;
      if (end < size_) Challenge(end, current);
    }
    Edges edges = {size_};
    while (edges.back() > 0) edges.push_back(start_of_[edges.back()]);
    std::ranges::reverse(edges);
    return edges;
  }

 private:
  // From `first_end` until the next reign, the last run is best begun at `start`.
  struct Reign {
    int64_t start;
    int64_t first_end;
  };

  double Cost(int64_t start, int64_t end) const { return EntropyCost(below_[end] - below_[start]); }
  double CostVia(int64_t start, int64_t end) const { return best_[start] + Cost(start, end); }

  // Once a later start beats an earlier one, it does so for every later end.
  void Challenge(int64_t start, size_t current) {
    const auto wins = [&](int64_t end) {
      return end > size_ || CostVia(start, end) <= CostVia(reigns_.back().start, end);
    };
    while (reigns_.size() > current + 1 && wins(reigns_.back().first_end)) reigns_.pop_back();
    int64_t loses = reigns_.size() > current + 1 ? reigns_.back().first_end : start;
    int64_t step = 1;
    for (; !wins(loses + step); step *= 2) loses += step;
    while ((step /= 2) > 0) loses += wins(loses + step) ? 0 : step;
    if (loses < size_) reigns_.push_back({start, loses + 1});
  }

  int64_t size_;
  std::vector<double> below_;
  std::vector<double> best_;
  std::vector<int64_t> start_of_;
  std::vector<Reign> reigns_;
};

// Follows `more` and then `fewer`, crossing over where a run of one lies inside a run of the other.
// If both are cheapest at some price, so is the result.
Edges Splice(const Edges& fewer, const Edges& more, int64_t runs) {
  const int64_t extra = runs - RunsOf(fewer);
  int64_t next = 1;
  while (more[next + extra] > fewer[next]) ++next;
  Edges edges(more.begin(), more.begin() + next + extra);
  edges.insert(edges.end(), fewer.begin() + next, fewer.end());
  return edges;
}

}  // namespace

double EntropyCost(double mass) {
  // Splits mass into 2^exponent * m, with m within a factor of sqrt(2) of 1, and sums the series
  // of log(m) = 2 atanh(s) to an error below 1e-9.
  const auto bits = std::bit_cast<int64_t>(mass);
  const int64_t exponent = (bits - std::bit_cast<int64_t>(std::numbers::sqrt2 / 2)) >> 52;
  const auto m = std::bit_cast<double>(bits - exponent * (int64_t{1} << 52));
  const double s = (m - 1) / (m + 1);
  const double t = s * s;
  const double atanh =
      s * ((1 + t * (1.0 / 3)) + t * t * (1.0 / 5 + t * (1.0 / 7 + t * (1.0 / 9))));
  return mass * (static_cast<double>(exponent) + atanh * (2 * std::numbers::log2e));
}

Edges BestPartition(std::span<const double> masses, int64_t runs, double level, double tolerance) {
  Partitioner partitioner(masses);
  Edges fewer = {0, std::ssize(masses)};
  Edges more(masses.size() + 1);
  std::iota(more.begin(), more.end(), 0);
  bool found_fewer = false;
  bool found_more = false;
  double lower_bound = -std::numeric_limits<double>::infinity();
  // At this price a run of mass `level` is the cheapest for its mass.
  double price = level * std::numbers::log2e;
  double factor = 1.1;
  for (int round = 0; round < 100; ++round) {
    Edges edges = partitioner.Cheapest(price);
    const int64_t found = RunsOf(edges);
    if (found == runs) return edges;
    if (found_fewer && found_more && (found <= RunsOf(fewer) || found >= RunsOf(more))) break;
    lower_bound =
        std::max(lower_bound, partitioner.Cost(edges) + price * static_cast<double>(found - runs));
    (found < runs ? found_fewer : found_more) = true;
    (found < runs ? fewer : more) = std::move(edges);
    if (partitioner.Cost(Splice(fewer, more, runs)) <= lower_bound + tolerance) break;
    if (found_fewer && found_more) {
      // The price at which the two tie. Whatever is cheaper there has a length between theirs.
      price = (partitioner.Cost(fewer) - partitioner.Cost(more)) /
              static_cast<double>(RunsOf(more) - RunsOf(fewer));
    } else {
      price = found < runs ? price / factor : price * factor;
      factor = std::min(factor * factor, 1e6);
    }
  }
  return Splice(fewer, more, runs);
}

}  // namespace gbt
