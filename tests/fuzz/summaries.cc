// Summaries made elsewhere: a refused one changes nothing, and one that is taken keeps its ranks.
#include <array>
#include <bit>
#include <cmath>

#include "tests/fuzz/invariants.h"

namespace gbt::fuzz {
namespace {

using namespace test;

// Consistent but for rounding, and for a number that is now and then replaced.
template <class Real>
std::vector<Real> ReadRanks(Input& input, int64_t size) {
  const double unit = input.Pick({1.0, 0.1, 1e-44, 5e-324, 0x1p50, 1e36, 1e304, 1e306});
  std::vector<Real> ranks;
  double below = 0;
  double max_rank = 0;
  for (int64_t i = 0; i < size; ++i) {
    const double weight = unit * std::ldexp(input.Between(1, 4), input.OneIn(8) ? -60 : 0);
    const double min_rank = below + (i == 0 ? 0 : unit * input.Between(0, 15));
    below = min_rank + weight;
    const bool is_end = i == 0 || i + 1 == size;
    max_rank = is_end ? below : std::max(max_rank, below + unit * input.Between(0, 7));
    for (const double number : {weight, min_rank, max_rank}) {
      ranks.push_back(input.OneIn(128) ? std::bit_cast<double>(input.Bits(8)) : number);
    }
  }
  return ranks;
}

// The first summary that a resource takes is all that it knows.
template <class Real>
void CheckRanksAreKept(const gbt_quantile_resource* resource, const tensor_view& values,
                       const std::vector<Real>& given) {
  std::vector<double> ranks(values.shape[0]);
  Call(gbt_quantile_resource_ranks, resource, 0, &values, ranks.data());
  const gbt_feature_stats stats = Stats(resource);
  const Number error = (stats.certified_error + 1e-12L) * stats.total_weight + 1e-323L;
  Number most = INFINITY;
  for (size_t i = ranks.size(); i-- > 0; most -= given[3 * i]) {
    most = std::min<Number>(most, given[3 * i + 2]);
    EXPECT(std::abs(ranks[i] - (Number{given[3 * i]} + given[3 * i + 1])) <= error);
    EXPECT(std::abs(ranks[i] - most) <= error);
  }
}

template <class Real>
void AddSummary(Input& input, gbt_quantile_resource* resource) {
  Array values(input, input.RealType(), input.Between(0, 40));
  uint64_t bits = input.Bits(tensor_dtype_size(values.view().dtype));
  for (int64_t i = 0; i < values.size(); ++i) values.SetBits(i, bits += input.OneIn(200) ? 0 : 1);
  const std::vector<Real> ranks = ReadRanks<Real>(input, values.size());
  gbt_summary summary = {.values = values.view(), .ranks = MatrixOf(ranks, 3)};
  if (input.OneIn(4)) {
    summary.rows = input.Mostly(0, 100);
    summary.missing_rows = input.Mostly(0, 3);
    summary.rounding = std::bit_cast<double>(input.Bits(8));
  }

  const Bytes before = Save(resource);
  const bool is_first = Stats(resource).rows == 0;
  if (!Accepts(gbt_quantile_resource_add_summaries, resource, &summary, 1)) {
    EXPECT(Save(resource) == before);
  } else if (is_first) {
    CheckRanksAreKept(resource, values.view(), ranks);
  }
}

void Run(Input input) {
  const Resource resource = Create(1, {.epsilon = input.Pick({0.1, 0.9, 0.25, 0.01, 1e-7})});
  for (int64_t count = input.Between(1, 4); count > 0; --count) {
    (input.OneIn(2) ? AddSummary<float> : AddSummary<double>)(input, resource);
  }
  Exercise(resource);

  // What a resource hands over is taken back, unless its ranks mean nothing or are at the limit.
  if (Stats(resource).certified_error >= 1 || Stats(resource).total_weight > 1.78e308) return;
  Summaries summaries;
  Call(gbt_quantile_resource_flush_summaries, resource, summaries.out());
  AddSummaries(resource, ViewOf(summaries));
  CheckResource(resource);
}

}  // namespace
}  // namespace gbt::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  gbt::fuzz::Run(gbt::fuzz::Input({data, size}));
  return 0;
}
