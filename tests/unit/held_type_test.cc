// A feature whose shards differ in type is held by its values, whatever their order and route.
#include "tests/unit/forms_support.h"
#include "tests/unit/samples.h"
#include "tests/unit/typed_lists.h"

namespace gbt::test {
namespace {

enum Route { kAdd, kMerge, kTransaction, kSparse, kRoutes };

gbt_status Send(gbt_quantile_resource* resource, bool exact, const tensor_view& values, int route,
                gbt_error* error) {
  gbt_batch batch = BatchOf(values);
  if (route == kMerge) {
    const Resource shard =
        Create(1, {.epsilon = gbt_quantile_resource_epsilon(resource), .exact = exact});
    Add(shard, batch);
    return gbt_quantile_resource_merge(resource, Load(Save(shard)), error);
  }
  if (route == kTransaction) {
    return AddAll(resource, [&] { return std::exchange(batch, {}); }, error);
  }
  std::vector<int64_t> rows(values.shape[0]);
  std::ranges::iota(rows, 0);
  const std::array<int64_t, 2> offsets = {0, values.shape[0]};
  const gbt_sparse_matrix matrix = {GBT_CSC,           false,          values.shape[0], 1,
                                    VectorOf(offsets), VectorOf(rows), values};
  if (route == kSparse) batch = BatchOf(matrix);
  return gbt_quantile_resource_add(resource, &batch, error);
}

// Runs the passes that remain, with every shard in each.
Bucketizer Finish(gbt_quantile_resource* resource, const std::vector<tensor_view>& shards,
                  int64_t buckets, gbt_cut_mode mode) {
  for (Flush(resource, buckets, {.mode = mode}); gbt_quantile_resource_needs_pass(resource);
       Flush(resource, buckets, {.mode = mode})) {
    for (const tensor_view& shard : shards) Add(resource, shard);
  }
  return Snapshot(resource);
}

// What the header says of the shards that a feature has taken.
struct Oracle {
  void Take(const List& shard, const List& whole_type) {
    values.exact.append_range(shard.exact);
    types.exact.append_range(whole_type.exact);
    has_floats |= shard.dtype >= TENSOR_FLOAT16;
    has_float32 |= IsCutAsFloat32(shard.dtype);
  }

  // Zero if there is none.
  tensor_dtype HeldType() const {
    if (const tensor_dtype by_type = HolderOf(types, types)) return by_type;
    List ranked = values;
    std::erase_if(ranked.exact, [](Exact x) { return std::isnan(x); });
    if (has_floats && Holds<double>(ranked)) return TENSOR_FLOAT64;
    if (Holds<int64_t>(ranked)) return TENSOR_INT64;
    if (Holds<uint64_t>(ranked)) return TENSOR_UINT64;
    return Holds<double>(ranked) ? TENSOR_FLOAT64 : 0;
  }

  std::vector<Exact> DistinctValues() const {
    std::vector<Exact> cut = values.exact;
    for (Exact& x : cut) x = has_float32 ? static_cast<float>(x) : x;
    return Truth(cut).values;
  }

  List values{};
  List types{};
  bool has_floats = false;
  bool has_float32 = false;
};

List SomeOf(const List& all, std::mt19937_64& random) {
  const int64_t size = tensor_dtype_size(all.dtype);
  List some{all.dtype};
  for (uint64_t count = 1 + random() % 3; count > 0; --count) {
    const size_t i = random() % all.exact.size();
    some.bytes.append_range(std::span(all.bytes).subspan(i * size, size));
    some.exact.push_back(all.exact[i]);
  }
  return some;
}

TEST_CASE("random shards are held exactly, or refused" * doctest::skip(!kHasExactType)) {
  const std::vector<List> types = EveryType(true);
  int refusals = 0;
  int held_by_value = 0;
  for (int seed = 0; seed < 6000; ++seed) {
    CAPTURE(seed);
    std::mt19937_64 random(seed);
    const bool exact = seed % 2 == 1;
    Resource resource = Create(1, {.exact = exact});
    Oracle oracle;
    std::deque<List> shards;
    std::vector<tensor_view> taken;
    for (int step = 0; step < 4; ++step) {
      const List& type = types[random() % types.size()];
      const List& shard = shards.emplace_back(SomeOf(type, random));
      Oracle next = oracle;
      next.Take(shard, type);
      const Bytes before = Save(resource);
      if (random() % 2 == 0) resource = Load(before);
      const int route = random() % kRoutes;
      if (next.HeldType() == 0) {
        CHECK_REFUSED(Send(resource, exact, shard.View(), route, error), GBT_TYPE_MISMATCH,
                      "feature 0", "float64 cannot hold", "; int64 cannot hold",
                      "uint64 cannot hold");
        REQUIRE((Save(resource) == before));
        ++refusals;
        continue;
      }
      REQUIRE_OK(Send(resource, exact, shard.View(), route, error));
      REQUIRE(SpecOf(resource).dtype == next.HeldType());
      oracle = next;
      taken.push_back(shard.View());
    }
    held_by_value += HolderOf(oracle.types, oracle.types) == 0 ? 1 : 0;
    CHECK(Stats(resource).total_weight == Truth(oracle.values.exact).total());

    const Bucketizer observed = Finish(Clone(resource), taken, 100, GBT_CUT_BALANCED_OBSERVED);
    REQUIRE((ExactItems(BucketsOf(observed).boundaries) == oracle.DistinctValues()));
    std::ranges::shuffle(taken, random);
    const Resource reordered = Create(1, {.exact = exact});
    for (const tensor_view& shard : taken) Add(reordered, shard);
    REQUIRE((Save(Finish(reordered, taken, 3, GBT_CUT_BALANCED)) ==
             Save(Finish(resource, taken, 3, GBT_CUT_BALANCED))));
  }
  CHECK(refusals > 300);
  CHECK(held_by_value > 300);
}

// Gives two shards in either order by every route, with a save and load between them.
void CheckPair(const tensor_view& a, const tensor_view& b, tensor_dtype held) {
  for (const bool exact : {false, true}) {
    for (int way = 0; way < 2 * kRoutes; ++way) {
      INFO("exact: ", exact, ", way: ", way);
      const bool reversed = way >= kRoutes;
      Resource resource = Create(1, {.epsilon = 0.1, .exact = exact});
      REQUIRE_OK(Send(resource, exact, reversed ? b : a, way % kRoutes, error));
      resource = Load(Save(resource));
      const gbt_status status = Send(resource, exact, reversed ? a : b, way % kRoutes, nullptr);
      CHECK(status == (held == 0 ? GBT_TYPE_MISMATCH : GBT_OK));
      if (held == 0) continue;
      CHECK(SpecOf(resource).dtype == held);
      CHECK_FALSE(Stats(resource).is_exact);
    }
  }
}

TEST_CASE("one value decides, even among too many to keep") {
  constexpr int64_t kLarge = int64_t{1} << 53;
  std::vector<int64_t> integers(20'000);
  std::vector<double> floats(20'000);
  for (int i = 0; i < 20'000; ++i) {
    integers[i] = kLarge + 2 * int64_t{i};
    floats[i] = i;
  }
  CheckPair(VectorOf(integers), VectorOf(floats), TENSOR_FLOAT64);
  integers[12'345] += 1;
  CheckPair(VectorOf(integers), VectorOf(floats), TENSOR_INT64);
  floats[12'345] += 0.5;
  CheckPair(VectorOf(integers), VectorOf(floats), 0);
  integers[12'345] -= 1;
  CheckPair(VectorOf(integers), VectorOf(floats), TENSOR_FLOAT64);
}

TEST_CASE("zeros at the end of large integers decide whether float64 holds them") {
  std::vector<int64_t> nanos(20'000);
  std::vector<uint64_t> top(20'000);
  std::vector<double> halves(20'000);
  for (int64_t i = 0; i < 20'000; ++i) {
    nanos[i] = (1'700'000'000 + i) * (i % 2 == 0 ? 1 : -1) * 1'000'000'000;
    top[i] = (uint64_t{1} << 63) + (i << 40);
    halves[i] = 0.5 + static_cast<double>(i);
  }
  CheckPair(VectorOf(nanos), VectorOf(halves), TENSOR_FLOAT64);
  CheckPair(VectorOf(nanos), VectorOf(top), TENSOR_FLOAT64);
  nanos[12'345] += 128;
  CheckPair(VectorOf(nanos), VectorOf(halves), 0);
  CheckPair(VectorOf(nanos), VectorOf(top), 0);
}

TEST_CASE("timestamps that turn float in exact mode are cut as if all had been float") {
  std::mt19937_64 random(1);
  std::vector<int64_t> micros(40'000);
  for (int64_t& time : micros) time = 1'700'000'000'000'000 + random() % 1'000'000'000'000;
  std::vector<double> all(micros.begin(), micros.end());
  all.back() = NAN;
  const tensor_view whole = VectorOf(all);
  const tensor_view integers = VectorOf(std::span(micros).first(30'000));
  const tensor_view floats = VectorOf(std::span(all).last(10'000));
  for (const gbt_cut_mode mode : {GBT_CUT_BALANCED, GBT_CUT_QUANTILES}) {
    const Bytes expected = Save(Fit(BatchOf(whole), 64, {.exact = true}, {.mode = mode}));
    for (int way = 0; way < 2 * kRoutes; ++way) {
      INFO("mode: ", mode, ", way: ", way);
      const auto shards =
          way < kRoutes ? std::vector{integers, floats} : std::vector{floats, integers};
      Resource resource = Create(1, {.exact = true});
      for (const tensor_view& shard : shards) {
        REQUIRE_OK(Send(resource, true, shard, way % kRoutes, error));
        resource = Load(Save(resource));
      }
      CHECK(Stats(resource).min.as.real == std::ranges::min(std::span(all).first(39'999)));
      for (Flush(resource, 64, {.mode = mode}); gbt_quantile_resource_needs_pass(resource);
           Flush(resource, 64, {.mode = mode})) {
        resource = Load(Save(resource));
        for (const tensor_view& shard : shards) Add(resource, shard);
      }
      CHECK((Save(Snapshot(resource)) == expected));
    }
  }
}

}  // namespace
}  // namespace gbt::test
