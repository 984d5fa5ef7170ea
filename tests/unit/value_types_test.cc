// Every input type: which type holds it, and how it compares with every other.
#include "tests/unit/samples.h"
#include "tests/unit/typed_lists.h"

namespace gbt::test {
namespace {

// How many of `held` are below x, and how many are at most x.
std::pair<int, int> Place(Exact x, const List& input, const List& held) {
  const bool are_floats = input.dtype >= TENSOR_FLOAT16 && held.dtype >= TENSOR_FLOAT16;
  const tensor_dtype holder = HolderOf(held, held);
  const bool meet_in_float32 =
      are_floats &&
      (input.dtype == TENSOR_FLOAT64 ? holder == TENSOR_FLOAT32 : holder == TENSOR_FLOAT64);
  const auto meet = [&](Exact y) { return meet_in_float32 ? static_cast<float>(y) : y; };
  return {std::ranges::count_if(held.exact, [&](Exact y) { return meet(y) < meet(x); }),
          std::ranges::count_if(held.exact, [&](Exact y) { return meet(y) <= meet(x); })};
}

TEST_CASE("every input type against every type of boundary" * doctest::skip(!kHasExactType)) {
  for (const List& boundaries : EveryType(false)) {
    const int count = static_cast<int>(boundaries.exact.size());
    const Bucketizer upper = CreateBucketizer({boundaries.View()});
    const Bucketizer lower = CreateBucketizer({boundaries.View()}, {.rule = GBT_LOWER_EDGE});
    const Resource sketch = Create();
    Add(sketch, boundaries.View());
    CHECK(BucketsOf(upper).boundaries.dtype == HolderOf(boundaries, boundaries));
    CHECK(ExactItems(BucketsOf(upper).boundaries) == boundaries.exact);

    for (const List& input : EveryType(true)) {
      const std::vector<int32_t> upper_ids = Ids(upper, input.View());
      const std::vector<int32_t> lower_ids = Ids(lower, input.View());
      const std::vector<double> ranks = Ranks(sketch, input.View());
      for (size_t i = 0; i < input.exact.size(); ++i) {
        const Exact x = input.exact[i];
        INFO(input.Name(), " ", x, " (item ", i, ") among ", boundaries.Name());
        const auto [below, up_to] = Place(x, input, boundaries);
        REQUIRE(upper_ids[i] == (std::isnan(x) ? count : std::min(below, count - 1)));
        REQUIRE(lower_ids[i] == (std::isnan(x) ? count + 1 : up_to));
        REQUIRE((std::isnan(x) ? std::isnan(ranks[i]) : ranks[i] == up_to));

        // One row takes another path than many.
        const char* item = &input.bytes[i * tensor_dtype_size(input.dtype)];
        const tensor_view row = tensor_view_matrix(item, input.dtype, 1, 1);
        REQUIRE(Ids(upper, row)[0] == upper_ids[i]);
        REQUIRE(Ids(lower, row)[0] == lower_ids[i]);
      }
      // As does a long column.
      List repeated{input.dtype};
      std::vector<int32_t> wanted;
      while (wanted.size() < 3000) {
        std::ranges::copy(input.bytes, std::back_inserter(repeated.bytes));
        std::ranges::copy(lower_ids, std::back_inserter(wanted));
      }
      repeated.exact.resize(wanted.size());
      INFO(input.Name(), " among ", boundaries.Name());
      REQUIRE(Ids(lower, repeated.View()) == wanted);
    }
  }
}

TEST_CASE("a second type widens a feature, or is refused" * doctest::skip(!kHasExactType)) {
  for (const List& first : EveryType(true)) {
    for (const List& second : EveryType(true)) {
      INFO(first.Name(), ", then ", second.Name());
      const Resource added = Create();
      const Resource merged = Create();
      const Resource shard = Create();
      Add(added, first.View());
      Add(merged, first.View());
      Add(shard, second.View());

      const tensor_dtype holder = HolderOf(first, second);
      if (holder == 0) {
        const Bytes before = Save(added);
        const tensor_view values = second.View();
        const gbt_batch batch = BatchOf(values);
        CHECK_REFUSED(gbt_quantile_resource_add(added, &batch, error), GBT_TYPE_MISMATCH,
                      "feature 0", "float64 cannot hold", "; int64 cannot hold",
                      "uint64 cannot hold");
        CHECK_REFUSED(gbt_quantile_resource_merge(merged, shard, error), GBT_TYPE_MISMATCH,
                      "feature 0", "float64 cannot hold", "; int64 cannot hold",
                      "uint64 cannot hold");
        CHECK(Save(added) == before);
        CHECK(Save(merged) == before);
        continue;
      }
      Add(added, second.View());
      Call(gbt_quantile_resource_merge, merged, shard);
      std::vector<Exact> all = first.exact;
      std::ranges::copy(second.exact, std::back_inserter(all));
      const bool cut_as_float32 = IsCutAsFloat32(first.dtype) || IsCutAsFloat32(second.dtype);
      for (Exact& x : all) x = cut_as_float32 ? static_cast<float>(x) : x;
      const Truth truth(all);
      for (gbt_quantile_resource* resource : {added.get(), merged.get()}) {
        Flush(resource, 1000, {.mode = GBT_CUT_BALANCED_OBSERVED});
        const Bucketizer snapshot = Snapshot(resource);
        CHECK(SpecOf(resource).dtype == holder);
        CHECK(BucketsOf(snapshot).boundaries.dtype == (cut_as_float32 ? TENSOR_FLOAT32 : holder));
        CHECK(ExactItems(BucketsOf(snapshot).boundaries) == truth.values);
        CHECK(Stats(resource).total_weight == truth.total());
      }
    }
  }
}

TEST_CASE("widening an inexact summary keeps the guarantee") {
  const auto narrow = SampleTable<float>(30'000, 1);
  const auto wide = SampleTable<double>(30'000, 2);
  const Resource resource = Create(kOrders, {.epsilon = 0.01});
  std::vector<double> all;
  for (int round = 0; round < 2; ++round) {
    Add(resource, MatrixOf(narrow, kOrders));
    Add(resource, MatrixOf(wide, kOrders));
    all.insert(all.end(), narrow.begin(), narrow.end());
    all.insert(all.end(), wide.begin(), wide.end());
  }
  // Having seen float32, it ranks as it bucketizes: in float32.
  const std::vector<Truth<float>> rounded =
      TruthsOf(std::vector<float>(all.begin(), all.end()), {});
  for (int order = 0; const Truth<double>& truth : TruthsOf(all, {})) {
    INFO("order: ", NameOf(order));
    const gbt_feature_stats stats = Stats(resource, order);
    CHECK(RankError(resource, rounded[order], order) <= stats.certified_error);
    CHECK(QuantileError(resource, truth, order) <= stats.certified_error);
    CHECK(stats.certified_error <= 0.01);
    CHECK(stats.total_weight == truth.total());
    CHECK(ValueOf<double>(stats.min) == truth.values.front());
    CHECK(ValueOf<double>(stats.max) == truth.values.back());
    CHECK(stats.summary_size >= 100);
    CHECK(stats.is_exact == (stats.summary_size == std::ssize(truth.values)));
    ++order;
  }
}

TEST_CASE_TEMPLATE("every 16-bit float has the value that Eigen gives it", T, Eigen::half,
                   Eigen::bfloat16) {
  List list{std::is_same_v<T, Eigen::half> ? TENSOR_FLOAT16 : TENSOR_BFLOAT16};
  for (int bits = 0; bits < 65536; ++bits) {
    list.Append(Eigen::numext::bit_cast<T>(static_cast<uint16_t>(bits)));
  }
  const std::vector<float> floats(list.exact.begin(), list.exact.end());
  const Truth truth(floats);
  const Resource resource = Create(1, {.epsilon = 1e-5});
  Add(resource, list.View());
  Flush(resource, 65536, {.mode = GBT_CUT_BALANCED_OBSERVED});
  REQUIRE(Boundaries<float>(resource) == truth.values);
  CHECK(Stats(resource).missing_rows == 65536 - truth.total());

  std::vector<int32_t> wanted;
  for (const float x : floats) {
    const auto place =
        std::isnan(x) ? truth.values.end() : std::ranges::lower_bound(truth.values, x);
    wanted.push_back(place - truth.values.begin());
  }
  CHECK(Ids(resource, list.View()) == wanted);
  Flush(resource, 65536);
  CHECK(Ids(resource, list.View()) == wanted);
}

TEST_CASE("boundaries fitted on 0.7f serve 0.7, and the other way round") {
  const std::vector<float> floats = {0.1F, 0.7F, 0.9F};
  const std::vector<double> doubles = {0.1, 0.7, 0.9};
  for (const gbt_rule rule : {GBT_UPPER_EDGE, GBT_LOWER_EDGE}) {
    const std::vector wanted = rule == GBT_UPPER_EDGE ? std::vector{0, 1, 2} : std::vector{1, 2, 3};
    CHECK(Ids(CreateBucketizer({VectorOf(floats)}, {.rule = rule}), VectorOf(doubles)) == wanted);
    CHECK(Ids(CreateBucketizer({VectorOf(doubles)}, {.rule = rule}), VectorOf(floats)) == wanted);
  }
}

}  // namespace
}  // namespace gbt::test
