// A bucketizer's thresholds for an input type give the ids that bucketize does.
#include "tests/support/resource.h"
#include "tests/unit/support.h"
#include "tests/unit/typed_lists.h"

namespace gbt::test {
namespace {

// Lists of every type under both rules, an empty list, and features fitted on two types.
std::vector<Bucketizer> EveryKindOfList() {
  std::vector<Bucketizer> all;
  const std::vector<List> lists = EveryType(false);
  for (const gbt_rule rule : {GBT_UPPER_EDGE, GBT_LOWER_EDGE}) {
    for (const List& list : lists) all.push_back(CreateBucketizer({list.View()}, {.rule = rule}));
    all.push_back(CreateBucketizer({VectorOf(std::vector<float>())}, {.rule = rule}));
    all.push_back(CreateBucketizer({VectorOf(std::array{-0.0, 0.0, 2.5, 2.5})}, {.rule = rule}));
  }
  for (const tensor_dtype wider : {TENSOR_INT32, TENSOR_INT64, TENSOR_FLOAT64}) {
    const Resource resource = Create();
    Add(resource, VectorOf(std::array{3.0F, 2e7F}));
    Add(resource, std::ranges::find(lists, wider, &List::dtype)->View());
    Flush(resource, 255);
    all.push_back(Snapshot(resource));
  }
  return all;
}

template <class T>
void CheckThresholds(const gbt_bucketizer* bucketizer, tensor_dtype dtype) {
  // Every other slot, to show that a stride is heeded.
  const int64_t room = BucketsOf(bucketizer).num_buckets - 1;
  const auto slots = std::make_unique<T[]>(2 * room);
  tensor_view view = tensor_view_vector(slots.get(), dtype, room);
  view.strides[0] = 2;
  int64_t count = -1;
  Call(gbt_bucketizer_thresholds, bucketizer, 0, &view, &count);
  REQUIRE((count >= 0 && count <= room));

  List thresholds{dtype};
  List input = EdgesAs<T>(dtype, false);
  for (int64_t i = 0; i < count; ++i) {
    const T threshold = slots[2 * i];
    thresholds.Append(threshold);
    if constexpr (sizeof(T) > 2) {
      using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
      for (const Bits step : {-1, 0, 1}) {
        input.Append(std::bit_cast<T>(std::bit_cast<Bits>(threshold) + step));
      }
    }
  }
  if constexpr (sizeof(T) <= 2 && !std::is_same_v<T, bool>) {
    using Bits = std::conditional_t<sizeof(T) == 1, uint8_t, uint16_t>;
    for (int bits = 0; bits < 1 << (8 * sizeof(T)); ++bits) {
      input.Append(Eigen::numext::bit_cast<T>(static_cast<Bits>(bits)));
    }
  }
  REQUIRE(std::ranges::is_sorted(thresholds.exact));

  const std::vector<int32_t> ids = Ids(bucketizer, input.View());
  for (size_t i = 0; i < ids.size(); ++i) {
    const Exact x = input.exact[i];
    if (std::isnan(x)) continue;
    const int64_t passed = std::ranges::upper_bound(thresholds.exact, x) - thresholds.exact.begin();
    if (passed != ids[i]) FAIL(input.Name(), " ", x, " has id ", ids[i], " but passes ", passed);
  }
}

TEST_CASE("an id is the count of thresholds up to the value" * doctest::skip(!kHasExactType)) {
  for (int kind = 0; const Bucketizer& bucketizer : EveryKindOfList()) {
    ++kind;
    CAPTURE(kind);
    [&]<class... T>(T...) { (CheckThresholds<T>(bucketizer, kDtype<T>), ...); }(
        bool{}, int8_t{}, int16_t{}, int32_t{}, int64_t{}, uint8_t{}, uint16_t{}, uint32_t{},
        uint64_t{}, float{}, double{});
    CheckThresholds<Eigen::half>(bucketizer, TENSOR_FLOAT16);
    CheckThresholds<Eigen::bfloat16>(bucketizer, TENSOR_BFLOAT16);
  }
}

TEST_CASE("a type has no threshold for an id that it cannot reach") {
  const std::array list = {-1000.0, 0.5, 7.0, 1000.0};
  const Bucketizer upper = CreateBucketizer({VectorOf(list)});
  const Bucketizer lower = CreateBucketizer({VectorOf(list)}, {.rule = GBT_LOWER_EDGE});
  CHECK((ThresholdsOf<int8_t>(upper) == std::vector<int8_t>{-128, 1, 8}));
  CHECK((ThresholdsOf<int8_t>(lower) == std::vector<int8_t>{-128, 1, 7}));
  CHECK((ThresholdsOf<int64_t>(lower) == std::vector<int64_t>{-1000, 1, 7, 1000}));
}

TEST_CASE("too little room is refused before anything is written") {
  const Bucketizer bucketizer = CreateBucketizer({VectorOf(std::array{1, 2, 3, 4})});
  std::array<int32_t, 2> slots{};
  const tensor_view view = VectorOf(slots);
  int64_t count = -1;
  CHECK_REFUSED(gbt_bucketizer_thresholds(bucketizer, 0, &view, &count, error), GBT_SHAPE_MISMATCH,
                "thresholds", "3");
  CHECK((count == -1 && slots == std::array{0, 0}));
}

}  // namespace
}  // namespace gbt::test
