// Saved bytes: the same everywhere, enough to carry on from, and small.
#include "core/simd/target.h"
#include "tests/unit/samples.h"
#include "tests/unit/table_support.h"

namespace gbt::test {
namespace {

// The bytes and ids from calls of every kind, large enough to use threads.
template <class T>
std::pair<Bytes, std::vector<int32_t>> Results(const std::vector<T>& table,
                                               const std::vector<double>& weights, int threads) {
  const int64_t rows = std::ssize(table) / kOrders;
  const Resource resource = Create(kOrders, {.max_threads = threads});
  const Resource shard = Create(kOrders, {.max_threads = threads});
  AddRows(resource, table, weights, 0, rows);
  AddRows(shard, table, {}, 0, rows / 2);
  for (int64_t row = 0; row < 5000; row += 50) AddRows(shard, table, weights, row, row + 50);
  Call(gbt_quantile_resource_merge, resource, shard);
  Flush(resource, 255);

  const Resource one_feature = Create(1, {.max_threads = threads});
  Add(one_feature, VectorOf(table));
  Bytes bytes = Save(resource);
  std::ranges::copy(Save(one_feature), std::back_inserter(bytes));
  return {bytes, Ids(resource, MatrixOf(table, kOrders))};
}

TEST_CASE_TEMPLATE("any thread count on this target matches one thread on the plainest", T, float,
                   double, int64_t) {
  constexpr int64_t kRows = 200'003;
  auto table = SampleTable<T>(kRows);
  for (size_t i = 0; i < table.size(); i += 37) table[i] = std::numeric_limits<T>::quiet_NaN();
  for (const auto& weights : {std::vector<double>(), WideWeights(kRows)}) {
    const simd::Target target = simd::ActiveTarget();
    simd::internal::active_target = simd::Target::kBaseline;
    const auto wanted = Results(table, weights, 1);
    simd::internal::active_target = target;
    for (const int threads : {1, 2, 7}) {
      INFO(threads, " threads, ", weights.size(), " weights");
      CHECK((Results(table, weights, threads) == wanted));
    }
  }
}

TEST_CASE("so do categories, which also carry on byte for byte after a load") {
  constexpr int64_t kRows = 150'000;
  Table table = ArrowTable({{"many", ArrowText("u", SkewedTexts(kRows, 10'000'000, 3))},
                            {"few", DictionaryText('i', "u", SkewedTexts(kRows, 99, 4))}});
  table.SetWeights(WideWeights(kRows));
  const auto results = [&](int32_t threads, bool reloads) {
    Resource resource = Create(2, {.max_threads = threads});
    Add(resource, table);
    if (reloads) resource = Load(Save(resource));
    Add(resource, table);
    Flush(resource, 100);
    CHECK_FALSE(Stats(resource).is_exact);
    return std::pair(Save(resource), Ids(Snapshot(resource), table));
  };
  const simd::Target target = simd::ActiveTarget();
  simd::internal::active_target = simd::Target::kBaseline;
  const auto wanted = results(1, false);
  simd::internal::active_target = target;
  CHECK((results(7, false) == wanted));
  CHECK((results(2, true) == wanted));
}

TEST_CASE("cutting a batch at multiples of piece_rows changes no byte") {
  const Resource whole = Create(kOrders);
  const Resource pieces = Create(kOrders, {.max_threads = 1});
  const int64_t piece = gbt_quantile_resource_piece_rows(whole);
  const auto table = SampleTable<float>(2 * piece + 1234);
  int64_t total = 0;
  // A short rest is added directly, and a long one, once there are many rows, as a shard.
  for (const int64_t rows : {2 * piece + 1234, 3 * piece / 2 + 77}) {
    for (const auto& weights : {std::vector<double>(), WideWeights(rows)}) {
      AddRows(whole, table, weights, 0, rows);
      AddRows(pieces, table, weights, 0, piece);
      AddRows(pieces, table, weights, piece, rows);
      CHECK((Save(whole) == Save(pieces)));
      CHECK(Stats(whole).rows == (total += rows));
    }
  }
}

TEST_CASE("a small sketch saves no more than its distinct values") {
  constexpr int64_t kRows = 842;
  constexpr int64_t kDistinct = 20;
  std::vector<int64_t> values(kRows);
  for (int64_t row = 0; row < kRows; ++row) values[row] = row * row % 401 % kDistinct;
  const size_t empty = Save(Create(1)).size();
  for (const int64_t batch : {int64_t{1}, kRows}) {
    const Resource resource = Create(1);
    for (int64_t row = 0; row < kRows; row += batch)
      Add(resource, VectorOf(std::span(values).subspan(row, batch)));
    // Single rows may wait, at a byte each.
    CHECK(Save(resource).size() <= empty + 32 + 2 * kDistinct + (batch == 1 ? 511 : 0));
    CHECK(Stats(Load(Save(resource))).total_weight == kRows);
  }
}

TEST_CASE_TEMPLATE("a loaded resource carries on byte for byte", T, float, int64_t) {
  constexpr int64_t kRows = 120'000;
  const auto table = SampleTable<T>(kRows);
  for (const auto& weights : {std::vector<double>(), WideWeights(kRows)}) {
    std::mt19937_64 random(1);
    const Resource kept = Create(kOrders, {.epsilon = 0.002});
    Resource reloaded = Load(Save(kept));
    for (int64_t row = 0, end = 0; row < kRows; row = end) {
      end = std::min<int64_t>(kRows, row + 1 + random() % (1 << (random() % 15)));
      const uint64_t action = random() % 16;
      for (gbt_quantile_resource* resource : {kept.get(), reloaded.get()}) {
        AddRows(resource, table, weights, row, end);
        if (action == 0) Flush(resource, 50);
        if (action == 1) Call(gbt_quantile_resource_merge, resource, resource);
      }
      const Bytes bytes = Save(reloaded);
      INFO("after row ", end, ", with ", weights.size(), " weights");
      REQUIRE((bytes == Save(kept)));
      reloaded = Load(bytes);
    }
  }
}

TEST_CASE("options, names and boundaries are saved, in a resource and in a bucketizer alone") {
  const std::array<const char*, 2> names = {"größe", "time"};
  const Resource resource = Create(
      2,
      {.epsilon = 0.125, .has_missing_id = true, .missing_id = 9, .feature_names = names.data()});
  const std::vector<double> sizes = {0.1, 0.1, INFINITY};
  const std::vector<uint64_t> times = {UINT64_MAX};
  const std::array lists = {VectorOf(sizes), VectorOf(times)};
  Call(gbt_quantile_resource_deserialize, resource, lists.data(), 2, GBT_LOWER_EDGE);

  const Resource loaded = Load(Save(resource));
  CHECK(gbt_quantile_resource_epsilon(loaded) == 0.125);
  CHECK(std::string(Stats(loaded, 0).name) == "größe");

  const Bytes bytes = Save(Snapshot(loaded));
  CHECK(bytes == Save(Snapshot(resource)));
  Bucketizer bucketizer;
  Call(gbt_bucketizer_load, bytes.data(), std::ssize(bytes), bucketizer.out());
  CHECK(ItemsOf<double>(BucketsOf(bucketizer, 0).boundaries) == sizes);
  CHECK(ItemsOf<uint64_t>(BucketsOf(bucketizer, 1).boundaries) == times);
  CHECK(std::string(BucketsOf(bucketizer, 1).name) == "time");
  CHECK(Ids(bucketizer, MatrixOf(std::vector<double>{0.1, NAN}, 2)) == std::vector{2, 9});
}

TEST_CASE("a feature of two million rows saves in 48 KiB, or 96 KiB with weights") {
  constexpr int64_t kRows = 2'000'000;
  const auto values = Sample<float>(kShuffled, kRows);
  std::vector<float> weights = Sample<float>(kShuffled, kRows, 2);
  for (float& weight : weights) weight = std::exp(weight);
  const Resource plain = Create();
  const Resource weighted = Create();
  Add(plain, VectorOf(values));
  Add(weighted, VectorOf(values), VectorOf(weights));
  Flush(plain, 255);
  Flush(weighted, 255);
  CHECK(Save(plain).size() <= 48 * 1024);
  CHECK(Save(weighted).size() <= 96 * 1024);
}

}  // namespace
}  // namespace gbt::test
