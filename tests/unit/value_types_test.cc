// Every input type: which type holds it, and how it compares with every other.
#include <Eigen/Core>
#include <cfloat>
#include <cstring>
#include <limits>

#include "tests/unit/samples.h"

namespace gbt::test {
namespace {

// The oracle compares in a type that holds every value of every input type.
using Exact = long double;
constexpr bool kHasExactType = std::numeric_limits<Exact>::digits >= 64;

// Values of one type, as the library reads them and as the oracle does.
struct List {
  tensor_dtype dtype;
  std::vector<char> bytes;
  std::vector<Exact> exact;

  template <class T>
  void Append(T value) {
    bytes.resize(bytes.size() + sizeof(T));
    std::memcpy(&bytes[bytes.size() - sizeof(T)], &value, sizeof(T));
    using Builtin = std::conditional_t<std::is_arithmetic_v<T>, T, float>;
    exact.push_back(static_cast<Builtin>(value));
  }

  tensor_view View() const { return tensor_view_vector(bytes.data(), dtype, std::ssize(exact)); }
  std::string Name() const { return tensor_dtype_name(dtype); }
};

// In rising order: the places where one type runs out of range or precision, and their neighbours.
std::vector<Exact> Edges() {
  std::vector<Exact> edges = {0,       0.5,     0.7,    0.7F,         1 + DBL_EPSILON, 1.5,
                              65504,   1e30,    1e300,  FLT_MAX,      DBL_MAX,         INFINITY,
                              0x1p-24, FLT_MIN, 1e-300, FLT_TRUE_MIN, DBL_TRUE_MIN};
  for (const int power : {1, 7, 8, 11, 15, 16, 24, 31, 32, 53, 63, 64}) {
    for (const int step : {-1, 0, 1}) edges.push_back(std::ldexp(Exact{1}, power) + step);
  }
  for (size_t i = 0, count = edges.size(); i < count; ++i) edges.push_back(-edges[i]);
  std::ranges::sort(edges);
  return edges;
}

template <class T>
List EdgesAs(tensor_dtype dtype, bool with_nan) {
  using Limits = std::numeric_limits<T>;
  List list{dtype};
  for (const Exact edge : Edges()) {
    if constexpr (!std::is_integral_v<T>) {
      list.Append(static_cast<T>(static_cast<double>(edge)));
    } else if (edge >= Limits::min() && edge <= Limits::max() && edge == std::trunc(edge)) {
      list.Append(static_cast<T>(edge));
    }
  }
  if (with_nan && Limits::has_quiet_NaN) {
    list.Append(Limits::quiet_NaN());
    if constexpr (!std::is_integral_v<T>) list.Append(-Limits::quiet_NaN());
  }
  return list;
}

std::vector<List> EveryType(bool with_nan) {
  return {
      EdgesAs<bool>(TENSOR_BOOL, with_nan),
      EdgesAs<int8_t>(TENSOR_INT8, with_nan),
      EdgesAs<int16_t>(TENSOR_INT16, with_nan),
      EdgesAs<int32_t>(TENSOR_INT32, with_nan),
      EdgesAs<int64_t>(TENSOR_INT64, with_nan),
      EdgesAs<uint8_t>(TENSOR_UINT8, with_nan),
      EdgesAs<uint16_t>(TENSOR_UINT16, with_nan),
      EdgesAs<uint32_t>(TENSOR_UINT32, with_nan),
      EdgesAs<uint64_t>(TENSOR_UINT64, with_nan),
      EdgesAs<Eigen::half>(TENSOR_FLOAT16, with_nan),
      EdgesAs<Eigen::bfloat16>(TENSOR_BFLOAT16, with_nan),
      EdgesAs<float>(TENSOR_FLOAT32, with_nan),
      EdgesAs<double>(TENSOR_FLOAT64, with_nan),
  };
}

template <class T>
bool Holds(const List& list) {
  return std::ranges::all_of(list.exact, [](Exact x) {
    using Limits = std::numeric_limits<T>;
    if (std::is_integral_v<T> && !(x >= Limits::min() && x <= Limits::max())) return false;
    return std::isnan(x) || static_cast<T>(x) == x;
  });
}

// The first type that holds both lists, or zero. The lists reach the edges of their types.
tensor_dtype HolderOf(const List& a, const List& b) {
  if (Holds<float>(a) && Holds<float>(b)) return TENSOR_FLOAT32;
  if (Holds<double>(a) && Holds<double>(b)) return TENSOR_FLOAT64;
  if (Holds<int64_t>(a) && Holds<int64_t>(b)) return TENSOR_INT64;
  if (Holds<uint64_t>(a) && Holds<uint64_t>(b)) return TENSOR_UINT64;
  return 0;
}

std::vector<Exact> ExactItems(const tensor_view& view) {
  const auto widen = [](const auto& items) {
    return std::vector<Exact>(items.begin(), items.end());
  };
  if (view.dtype == TENSOR_FLOAT32) return widen(ItemsOf<float>(view));
  if (view.dtype == TENSOR_FLOAT64) return widen(ItemsOf<double>(view));
  if (view.dtype == TENSOR_INT64) return widen(ItemsOf<int64_t>(view));
  return widen(ItemsOf<uint64_t>(view));
}

// How many of `held` are below x, and how many are at most x.
std::pair<int, int> Place(Exact x, const List& input, const List& held) {
  const bool is_float = input.dtype >= TENSOR_FLOAT16;
  const tensor_dtype holder = HolderOf(held, held);
  const bool meet_in_float32 =
      is_float &&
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
                      "feature 0", tensor_dtype_name(HolderOf(first, first)),
                      tensor_dtype_name(HolderOf(second, second)));
        CHECK_REFUSED(gbt_quantile_resource_merge(merged, shard, error), GBT_TYPE_MISMATCH,
                      "feature 0", tensor_dtype_name(HolderOf(first, first)),
                      tensor_dtype_name(HolderOf(second, second)));
        CHECK(Save(added) == before);
        CHECK(Save(merged) == before);
        continue;
      }
      Add(added, second.View());
      Call(gbt_quantile_resource_merge, merged, shard);
      std::vector<Exact> all = first.exact;
      std::ranges::copy(second.exact, std::back_inserter(all));
      const Truth truth(all);
      for (gbt_quantile_resource* resource : {added.get(), merged.get()}) {
        Flush(resource, 1000);
        const Bucketizer snapshot = Snapshot(resource);
        CHECK(BucketsOf(snapshot).boundaries.dtype == holder);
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
  CheckGuarantee(resource, TruthsOf(all, {}));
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
  Flush(resource, 65536);
  REQUIRE(Boundaries<float>(resource) == truth.values);
  CHECK(Stats(resource).missing_rows == 65536 - truth.total());

  std::vector<int32_t> wanted;
  for (const float x : floats) {
    const auto place =
        std::isnan(x) ? truth.values.end() : std::ranges::lower_bound(truth.values, x);
    wanted.push_back(place - truth.values.begin());
  }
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
