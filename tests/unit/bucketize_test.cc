// Bucket ids against a plain binary search, for any number of boundaries and any layout in memory.
#include <atomic>
#include <thread>

#include "tests/unit/samples.h"

namespace gbt::test {
namespace {

template <class T>
int32_t PlainId(const std::vector<T>& boundaries, gbt_rule rule, T x) {
  const int32_t count = static_cast<int32_t>(boundaries.size());
  if (rule == GBT_LOWER_EDGE) {
    return std::isnan(x) ? count + 1 : std::ranges::upper_bound(boundaries, x) - boundaries.begin();
  }
  if (std::isnan(x)) return std::max(count, 1);
  const int32_t below = std::ranges::lower_bound(boundaries, x) - boundaries.begin();
  return std::max(0, std::min(below, count - 1));
}

// From a range so small that values often equal boundaries, and boundaries each other.
template <class T>
std::vector<T> Draw(int64_t count, int64_t range, bool with_nan, std::mt19937_64& random) {
  std::vector<T> values(count);
  for (T& value : values) {
    const int64_t drawn = static_cast<int64_t>(random() % range) - range / 2;
    value = static_cast<T>(drawn);
    if (with_nan && random() % 16 == 0) value = std::numeric_limits<T>::quiet_NaN();
  }
  return values;
}

template <class T>
std::vector<T> DrawBoundaries(int64_t count, int64_t range, std::mt19937_64& random) {
  std::vector<T> boundaries = Draw<T>(count, range, false, random);
  std::ranges::sort(boundaries);
  return boundaries;
}

TEST_CASE_TEMPLATE("any number of boundaries", T, float, double, int64_t, uint64_t) {
  std::mt19937_64 random(1);
  std::vector<int> counts(70);
  std::iota(counts.begin(), counts.end(), 0);
  for (const int power : {128, 256, 512, 1024, 4096, 65536}) {
    counts.insert(counts.end(), {power - 2, power - 1, power, power + 1});
  }
  for (const int count : counts) {
    const auto boundaries = DrawBoundaries<T>(count, 2 * count + 1, random);
    const auto values = Draw<T>(2000 + count, 2 * count + 9, true, random);
    for (const gbt_rule rule : {GBT_UPPER_EDGE, GBT_LOWER_EDGE}) {
      INFO(count, " boundaries, rule ", rule);
      std::vector<int32_t> wanted(values.size());
      std::ranges::transform(values, wanted.begin(),
                             [&](T x) { return PlainId(boundaries, rule, x); });
      const Bucketizer bucketizer = CreateBucketizer({VectorOf(boundaries)}, {.rule = rule});
      REQUIRE(Ids(bucketizer, VectorOf(values)) == wanted);
      const gbt_feature_buckets buckets = BucketsOf(bucketizer);
      CHECK(buckets.rule == rule);
      CHECK(buckets.num_buckets == (rule == GBT_UPPER_EDGE ? std::max(count, 1) : count + 1));
      CHECK(buckets.missing_id == buckets.num_buckets);
    }
  }
}

// A matrix in the middle of a larger buffer, in one of kLayouts arrangements.
constexpr int kLayouts = 32;
template <class T>
struct Strided {
  Strided(int64_t rows, int64_t columns, int layout) {
    constexpr int64_t kMargin = 67;
    const auto has = [&](int bit) { return (layout >> bit & 1) != 0; };
    view = tensor_view_matrix(nullptr, kDtype<T>, rows, columns);
    const int inner = has(0) ? 0 : 1;
    view.strides[inner] = has(1) ? 3 : 1;
    view.strides[1 - inner] = view.strides[inner] * view.shape[inner] + (has(2) ? 5 : 0);
    buffer.assign(view.strides[1 - inner] * view.shape[1 - inner] + 2 * kMargin, T{99});
    T* first = buffer.data() + kMargin;
    for (const int axis : {0, 1}) {
      if (!has(3 + axis) || rows == 0) continue;
      first += (view.shape[axis] - 1) * view.strides[axis];
      view.strides[axis] *= -1;
    }
    view.data = first;
  }

  // From row-major order.
  template <class From>
  void Fill(const std::vector<From>& items) {
    for (int64_t i = 0; i < std::ssize(items); ++i) {
      const int64_t offset =
          i / view.shape[1] * view.strides[0] + i % view.shape[1] * view.strides[1];
      static_cast<T*>(view.data)[offset] = static_cast<T>(items[i]);
    }
  }

  std::vector<tensor_view> Columns() const {
    std::vector<tensor_view> columns;
    for (int64_t column = 0; column < view.shape[1]; ++column) {
      const int64_t offset = view.shape[0] == 0 ? 0 : column * view.strides[1];
      columns.push_back(
          {static_cast<T*>(view.data) + offset, view.dtype, 1, {view.shape[0]}, {view.strides[0]}});
    }
    return columns;
  }

  std::vector<T> buffer;
  tensor_view view;
};

template <class Id>
void CheckIds(const Bucketizer& bucketizer, const gbt_batch& batch,
              const std::vector<int32_t>& wanted_ids, int layout) {
  const int64_t features = gbt_bucketizer_num_features(bucketizer);
  const Strided<Id> ids(std::ssize(wanted_ids) / features, features, layout);
  Strided<Id> wanted(std::ssize(wanted_ids) / features, features, layout);
  wanted.Fill(wanted_ids);
  Call(gbt_bucketizer_bucketize, bucketizer, &batch, &ids.view, nullptr);
  INFO(sizeof(Id), "-byte ids in layout ", layout);
  REQUIRE(ids.buffer == wanted.buffer);  // So nothing was written around or between them.
}

template <class T>
void CheckLayouts(int64_t rows, int64_t features, std::mt19937_64& random) {
  std::vector<std::vector<T>> lists(features);
  std::vector<tensor_view> views;
  for (std::vector<T>& list : lists) {
    list = DrawBoundaries<T>(random() % 255, 200, random);
    views.push_back(VectorOf(list));
  }
  const gbt_rule rule = random() % 2;
  const Bucketizer bucketizer = CreateBucketizer(views, {.rule = rule});
  const auto values = Draw<T>(rows * features, 220, true, random);
  std::vector<int32_t> wanted(values.size());
  for (size_t i = 0; i < values.size(); ++i)
    wanted[i] = PlainId(lists[i % features], rule, values[i]);

  const Resource plain = Create(features);
  Add(plain, MatrixOf(values, features));

  // The two contiguous layouts have the fast paths, so they are always among those tried.
  for (const int layout : {0, 1, static_cast<int>(random() % kLayouts)}) {
    INFO(rows, " x ", features, " values in layout ", layout);
    Strided<T> input(rows, features, layout);
    input.Fill(values);
    const std::vector<tensor_view> columns = input.Columns();
    for (const gbt_batch& batch :
         {BatchOf(input.view), gbt_batch{.columns = columns.data(), .num_columns = features}}) {
      CheckIds<uint8_t>(bucketizer, batch, wanted, batch.matrix != nullptr ? 0 : 1);
      CheckIds<uint8_t>(bucketizer, batch, wanted, random() % kLayouts);
      CheckIds<uint16_t>(bucketizer, batch, wanted,
                         random() % 2 == 0 ? layout : random() % kLayouts);
      CheckIds<int32_t>(bucketizer, batch, wanted,
                        random() % 2 == 0 ? layout : random() % kLayouts);

      const Resource resource = Create(features);
      Add(resource, batch);
      REQUIRE(Save(resource) == Save(plain));
    }
  }
}

TEST_CASE_TEMPLATE("any layout, at sizes around vector and tile widths", T, float, double, int16_t,
                   int8_t) {
  std::mt19937_64 random(2);
  constexpr std::array kFeatures = {1, 2, 3, 4, 7, 8, 9, 15, 16, 17, 31, 32, 33, 65};
  for (const int width : {1, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096}) {
    for (const int rows : {width - 1, width, width + 1}) {
      for (const int features : kFeatures) {
        if (width <= 64 || random() % (width / 64) == 0) CheckLayouts<T>(rows, features, random);
      }
    }
  }
  CheckLayouts<T>(20'011, 17, random);  // Enough for threads.
}

TEST_CASE("columns of mixed types, and one that repeats a single value") {
  const std::vector<int64_t> times = {INT64_MAX - 1, INT64_MAX, INT64_MAX - 2};
  const std::vector<uint8_t> flags = {0, 200, 0};
  const double constant = 0.25;
  const std::array columns = {
      VectorOf(times), VectorOf(flags),
      tensor_view{const_cast<double*>(&constant), TENSOR_FLOAT64, 1, {3}, {0}}};
  const gbt_batch batch = {.columns = columns.data(), .num_columns = 3};
  const Resource resource = Create(3);
  Add(resource, batch);
  Flush(resource, 8);
  CHECK(Boundaries<int64_t>(resource, 0) == std::vector{INT64_MAX - 2, INT64_MAX - 1, INT64_MAX});
  CHECK(Boundaries<float>(resource, 1) == std::vector<float>{0, 200});
  CHECK(Boundaries<double>(resource, 2) == std::vector{0.25});
  CheckIds<uint8_t>(Snapshot(resource), batch, {1, 0, 0, 2, 1, 0, 0, 0, 0}, 0);
}

TEST_CASE("255 buckets and the missing id fit in a byte") {
  const auto values = Sample<float>(kShuffled, 10'000);
  const Resource resource = Create();
  Add(resource, VectorOf(values));
  Flush(resource, 255);
  const std::vector<float> ends = {-INFINITY, INFINITY, NAN};
  CheckIds<uint8_t>(Snapshot(resource), BatchOf(VectorOf(ends)), {0, 254, 255}, 0);
}

TEST_CASE("an option fixes one missing id for all features") {
  const std::vector<float> table = {1, 1, 2, 1, NAN, NAN};
  for (const int32_t id : {0, 7, 255, 100'000}) {
    const std::vector<int32_t> wanted = {0, 0, 1, 0, id, id};
    const Resource resource = Create(2, {.has_missing_id = true, .missing_id = id});
    Add(resource, MatrixOf(table, 2));
    Flush(resource, 4);
    CHECK(Ids(resource, MatrixOf(table, 2)) == wanted);

    const std::vector<float> list = {1, 2};
    const Bucketizer bucketizer = CreateBucketizer({VectorOf(list), VectorOf(list)},
                                                   {.has_missing_id = true, .missing_id = id});
    CHECK(Ids(bucketizer, MatrixOf(table, 2)) == wanted);
    CHECK(BucketsOf(bucketizer, 1).missing_id == id);
  }
}

TEST_CASE("readers see one set of boundaries while another thread replaces them") {
  const std::vector<float> low = {1, 9};
  const std::vector<float> high = {6, 9};
  const std::vector<float> row = {5, 5};
  const Resource resource = Create(2);
  const auto install = [&](const std::vector<float>& list) {
    const std::array lists = {VectorOf(list), VectorOf(list)};
    Call(gbt_quantile_resource_deserialize, resource, lists.data(), 2, GBT_UPPER_EDGE);
  };
  install(low);
  std::atomic<bool> done = false;
  std::thread writer([&] {
    for (int i = 0; i < 5000; ++i) install(i % 2 == 0 ? high : low);
    done = true;
  });
  int torn = 0;
  do {
    for (const auto& ids :
         {Ids(resource, MatrixOf(row, 2)), Ids(Snapshot(resource), MatrixOf(row, 2))}) {
      torn += static_cast<int>(ids[0] != ids[1]);
    }
  } while (!done);
  writer.join();
  CHECK(torn == 0);
}

}  // namespace
}  // namespace gbt::test
