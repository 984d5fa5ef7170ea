// Exact mode's boundaries, against a full sort.
#include <bit>
#include <cfloat>
#include <functional>
#include <limits>

#include "tests/unit/exact_support.h"

namespace gbt::test {
namespace {

// Enough for a first pass to run out of room for distinct values, and to use its histogram.
constexpr int64_t kRows = 40'000;

template <class T>
struct Shape {
  const char* name;
  std::function<T(Random&)> draw;
};

template <class T>
T AnyBits(Random& random) {
  return std::bit_cast<T>(
      static_cast<std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>(random()));
}

// Every power of two is as likely, and either sign if T has both.
template <class T>
T LongTail(Random& random) {
  const uint64_t bits = random();
  const int shift = static_cast<int>(random() % 64);
  return std::is_signed_v<T> ? static_cast<T>(static_cast<int64_t>(bits) >> shift)
                             : static_cast<T>(bits >> shift);
}

template <class T>
std::vector<Shape<T>> Shapes() {
  using Limits = std::numeric_limits<T>;
  constexpr double kUnit = std::is_integral_v<T> ? 1e9 : 1;
  constexpr double kCenter = std::is_signed_v<T> ? 0 : 4;
  const auto bell = [](Random& r) { return static_cast<T>((kCenter + Bell(r)) * kUnit); };
  const T lowest = Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
  const T highest = Limits::has_infinity ? Limits::infinity() : Limits::max();
  return {
      {"bell", bell},
      {"any bits", AnyBits<T>},
      {"a long tail", LongTail<T>},
      {"few values", [](Random& r) { return static_cast<T>(r() % 20); }},
      {"99% one value",
       [=](Random& r) { return r() % 100 != 0 ? static_cast<T>(0.3 * kUnit) : bell(r); }},
      {"ties in a crowd",
       [=](Random& r) {
         return r() % 2 != 0 ? static_cast<T>(0.07 * kUnit * (r() % 30)) : bell(r);
       }},
      {"a cluster between the extremes",
       [=](Random& r) {
         if (r() % 10 == 0) return r() % 2 == 0 ? lowest : highest;
         return static_cast<T>(8'000'000 + r() % 9000);
       }},
      {"neighbouring keys, at every distance",
       [](Random& r) {
         auto bits = std::bit_cast<std::array<uint8_t, sizeof(T)>>(T{});
         for (uint8_t& byte : bits) byte = r() % 4 == 0 ? r() % 256 : 0;
         return std::bit_cast<T>(bits);
       }},
  };
}

std::vector<std::vector<double>> Weightings(Random& random) {
  return {
      {},
      Generate(kRows, [&] { return random() % 8 == 0 ? 0 : std::exp(Bell(random)); }),
      Generate(
          kRows,
          [&] { return std::ldexp(Uniform(random), static_cast<int>(random() % 2070) - 1074); }),
  };
}

template <class T>
std::vector<T> Exact(const std::vector<T>& values, const std::vector<double>& weights, Cut cut,
                     int most_passes = 15) {
  const Resource resource = NewExact(1);
  CHECK_LE(RunPasses(resource, cut, [&] { AddRows<T>(resource, values, weights); }), most_passes);
  CHECK(Saved(Fitted<T>(values, 1, weights, cut)) == Saved(resource));
  return BoundariesOf<T>(resource);
}

TEST_CASE_TEMPLATE("quantiles are a full sort's, and balanced buckets keep their promises", T,
                   float, double, int64_t, uint64_t) {
  Random random(1);
  const auto weightings = Weightings(random);
  for (const Shape<T>& shape : Shapes<T>()) {
    INFO(std::string(shape.name));
    const auto values = Generate(kRows, [&] { return shape.draw(random); });
    for (const std::vector<double>& weights : weightings) {
      const auto rows = Ranked(values, weights);
      const int64_t count = random() % 2 == 0 ? 256 : 2 + static_cast<int64_t>(random() % 100);
      CHECK(Exact(values, weights, {GBT_CUT_QUANTILES, count}, sizeof(T) == 4 ? 3 : 7) ==
            TrueQuantiles(rows, count));
      const int64_t buckets = 1 + static_cast<int64_t>(random() % 8);
      CheckBalanced(rows, buckets, Exact(values, weights, {GBT_CUT_BALANCED, buckets}));
    }
  }
}

TEST_CASE("many balanced buckets are within 0.01 bit of the best") {
  Random random(2);
  for (const Shape<float>& shape : Shapes<float>()) {
    INFO(std::string(shape.name));
    const auto values = Generate(12'000, [&] { return shape.draw(random); });
    CheckBalanced(Ranked(values, {}), 64, Exact(values, {}, {GBT_CUT_BALANCED, 64}, 3));
  }
}

TEST_CASE_TEMPLATE("integers with a long tail are balanced in two passes", T, int64_t, uint64_t) {
  Random random(14);
  const auto values = Generate(150'000, [&] { return LongTail<T>(random); });
  CheckBalanced(Ranked(values, {}), 16, Exact(values, {}, {GBT_CUT_BALANCED, 16}, 2));
}

TEST_CASE("beside a value with 99% of the weight, the rest is shared evenly") {
  Random random(3);
  auto values = Generate(kRows, [&] { return Bell(random); });
  std::vector<double> weights(kRows, 1);
  values.push_back(0.3);
  weights.push_back(99 * kRows);
  for (const int64_t buckets : {16, 255}) {
    const auto boundaries = Exact(values, weights, {GBT_CUT_BALANCED, buckets});
    REQUIRE_EQ(std::ssize(boundaries), buckets);
    const auto bucket = [&](double x) {
      return std::ranges::lower_bound(boundaries, x) - boundaries.begin();
    };
    std::vector<int64_t> sizes(buckets);
    for (const double value : values) ++sizes[bucket(value)];
    sizes[bucket(0.3)] = 0;
    CHECK_LE(std::ranges::max(sizes) * (buckets - 1), kRows * 3 / 2);
  }
}

TEST_CASE("the least weight breaks a tie between the greatest") {
  const std::vector<float> values = {1, 2, 1};
  const Cut median{GBT_CUT_QUANTILES, 3};
  CHECK(Exact(values, {8e307, 8e307, 0}, median) == std::vector<float>{1, 2, 2});
  CHECK(Exact(values, {8e307, 8e307, DBL_TRUE_MIN}, median) == std::vector<float>{1, 1, 2});
}

TEST_CASE("a share is the exact sum, rounded once") {
  // The first two tie between doubles, and the third breaks the tie.
  const std::vector<float> values = {1, 1, 1, 2};
  for (const double least : {0.0, 0x1p-900}) {
    const Resource resource =
        Fitted<float>(values, 1, std::vector{1.0, 0x1p-53, least, 0x1p60}, {GBT_CUT_BALANCED, 2});
    const Bucketizer bucketizer = Snapshot(resource);
    gbt_bucket bucket{};
    REQUIRE_OK(gbt_bucketizer_view_bucket(bucketizer, 0, 0, &bucket, error));
    CHECK_EQ(bucket.share * 0x1p60, least > 0 ? 1 + 0x1p-52 : 1);
  }
}

TEST_CASE("a carry runs through every word of a sum in a table") {
  // Value 1 weighs 1 less 2^-212, until the last rows give it the rest.
  std::vector<double> weights = {1 - 0x1p-53, 0x1p-53 - 0x1p-106, 0x1p-106 - 0x1p-159,
                                 0x1p-159 - 0x1p-212};
  weights.resize(weights.size() + 2048, 0x1p-223);
  std::vector<float> values(weights.size(), 1);
  values.push_back(2);
  weights.push_back(1);
  const Cut median{GBT_CUT_QUANTILES, 3};
  CHECK(Exact(values, weights, median) == std::vector<float>{1, 2, 2});
  weights[4] *= 2;
  CHECK(Exact(values, weights, median) == std::vector<float>{1, 1, 2});
}

TEST_CASE("rows that far outnumber their weight's share outgrow the room of a later pass") {
  Random random(13);
  std::vector<double> values;
  std::vector<double> weights;
  for (int64_t row = 0; row < 60'000; ++row) {
    const bool is_crowd = row % 6 != 0;
    values.push_back(is_crowd ? 1 + 1e-9 * Uniform(random) : 100 * Bell(random));
    weights.push_back(is_crowd ? 0.02 : 1);
  }
  CheckBalanced(Ranked(values, weights), 16, Exact(values, weights, {GBT_CUT_BALANCED, 16}));
}

TEST_CASE("float32 quantiles take three passes after the coarsest first pass") {
  Random random(4);
  // Both ends of the range make the first pass as coarse as it gets.
  std::vector<float> values = Generate(600, [&] { return AnyBits<float>(random); });
  const auto crowd =
      Generate(500'000, [&] { return static_cast<float>(1 + 15 * Uniform(random)); });
  values.insert(values.end(), crowd.begin(), crowd.end());
  const Resource resource = NewExact(1);
  CHECK_EQ(RunPasses(resource, {GBT_CUT_QUANTILES, 256}, [&] { AddRows<float>(resource, values); }),
           3);
  CHECK(BoundariesOf<float>(resource) == TrueQuantiles(Ranked(values, {}), 256));
}

// Deals the rows to workers in batches, and merges what they save in a random tree.
void SpreadPass(gbt_quantile_resource* driver, std::span<const float> values,
                std::span<const double> weights, Random& random) {
  const size_t features = values.size() / weights.size();
  const std::string start = Saved(driver);
  std::vector<Resource> workers =
      Generate(1 + static_cast<int64_t>(random() % 5), [&] { return Loaded(start); });
  const size_t most_rows = size_t{8} << random() % 13;
  for (size_t row = 0, rows = 0; row < weights.size(); row += rows) {
    rows = std::min(1 + random() % most_rows, weights.size() - row);
    AddRows(workers[random() % workers.size()], values.subspan(row * features, rows * features),
            weights.subspan(row, rows));
  }
  while (!workers.empty()) {
    const Resource shipped = Loaded(Saved(workers.back()));
    workers.pop_back();
    const size_t target = random() % (workers.size() + 1);
    REQUIRE_OK(gbt_quantile_resource_merge(target < workers.size() ? workers[target].get() : driver,
                                           shipped, error));
  }
}

TEST_CASE("a weighted table, shuffled and sharded 50 ways, ends in the same bytes") {
  constexpr int64_t kHeight = 20'000;
  Random random(5);
  using Row = std::pair<std::array<float, 2>, double>;
  auto rows = Generate(kHeight, [&]() -> Row {
    const auto tied = static_cast<float>(random() % 3 != 0 ? Bell(random) : 0.7);
    return {{static_cast<float>(std::exp(4 * Bell(random))), random() % 9 == 0 ? NAN : tied},
            std::exp(9 * Bell(random))};
  });
  for (const Cut cut : {Cut{GBT_CUT_BALANCED, 255}, Cut{GBT_CUT_QUANTILES, 101}}) {
    std::string expected;
    for (int way = 0; way < 50; ++way) {
      const Resource driver = NewExact(2, 1 + way % 2);
      const int passes = RunPasses(driver, cut, [&] {
        std::ranges::shuffle(rows, random);
        if (way % 10 == 9) std::ranges::sort(rows, {}, [](const Row& row) { return row.first[0]; });
        std::vector<float> values;
        std::vector<double> weights;
        for (const Row& row : rows) {
          values.insert(values.end(), row.first.begin(), row.first.end());
          weights.push_back(row.second);
        }
        way == 0 ? AddRows<float>(driver, values, weights)
                 : SpreadPass(driver, values, weights, random);
      });
      CHECK_GT(passes, 1);
      if (way == 0) expected = Saved(driver);
      CHECK(Saved(driver) == expected);
    }
  }
}

TEST_CASE_TEMPLATE("a long first pass saves the same bytes in any order, as weights come and go", T,
                   float, int64_t) {
  Random random(9);
  // The range widens as it goes, so the histogram runs out of pages again and again.
  double spread = 1e3;
  const auto values =
      Generate(200'000, [&] { return static_cast<T>(Bell(random) * (spread *= 1.0001)); });
  std::vector<double> weights(values.size(), 1);
  std::fill(weights.begin() + 90'000, weights.begin() + 120'000, 3);
  std::fill(weights.begin() + 150'000, weights.begin() + 180'000, 0x1p-70);

  const Resource forward = NewExact(1);
  for (size_t row = 0; row < values.size(); row += 10'000) {
    AddRows(forward, std::span(values).subspan(row, 10'000),
            std::span(weights).subspan(row, weights[row] == 1 ? 0 : 10'000));
  }
  const Resource backward = NewExact(1);
  AddRows<T>(backward, std::vector(values.rbegin(), values.rend()),
             std::vector(weights.rbegin(), weights.rend()));
  CHECK(Saved(forward) == Saved(backward));
}

TEST_CASE("threads that share the rows of one feature save the same bytes as one thread") {
  Random random(11);
  const auto values = Generate(1'100'001, [&] { return static_cast<float>(Bell(random)); });
  const Resource alone = NewExact(1, 1);
  const Resource shared = NewExact(1, 2);
  RunPasses(shared, {GBT_CUT_QUANTILES, 10}, [&] {
    AddRows<float>(alone, values);
    AddRows<float>(shared, values);
    CHECK(Saved(alone) == Saved(shared));
    REQUIRE_OK(TryFlush(alone, {GBT_CUT_QUANTILES, 10}, error));
  });
}

// Long enough to pay for each kind of table, and for later passes that cannot keep their rows
// apart.
TEST_CASE_TEMPLATE("a long feature ends alike whether fitted, added in batches or merged", T, float,
                   double, int64_t) {
  constexpr int64_t kLong = 200'000;
  constexpr int64_t kBatch = 10'000;
  constexpr double kUnit = std::is_integral_v<T> ? 1e7 : 1;
  Random random(12);
  double walk = 0;
  double row = 0;
  const std::vector<Shape<T>> shapes = {
      {"a random walk", [&](Random& r) { return static_cast<T>((walk += Bell(r)) * kUnit); }},
      {"ever more values",
       [&](Random& r) {
         return static_cast<T>(0.37 * kUnit * (r() % static_cast<int>(9 + ++row / 30)));
       }},
      {"a narrow range", [](Random& r) { return static_cast<T>(r() % 20'000); }},
      {"a long tail", LongTail<T>},
      {"a cluster and an outlier",
       [](Random& r) { return static_cast<T>(r() % 50'000 == 0 ? -1e18 : 1e6 + 1e5 * Bell(r)); }},
  };
  const std::vector<std::vector<double>> weightings = {
      {}, Decayed(kLong), Generate(kLong, [&] { return std::exp(5 * Bell(random)); })};
  for (const Shape<T>& shape : shapes) {
    INFO(std::string(shape.name));
    const auto values = Generate(kLong, [&] { return shape.draw(random); });
    for (const std::vector<double>& weights : weightings) {
      const Cut cut{random() % 2 == 0 ? GBT_CUT_QUANTILES : GBT_CUT_BALANCED, 200};
      const auto add = [&](gbt_quantile_resource* resource, int64_t first, int64_t rows) {
        AddRows(resource, std::span(values).subspan(first, rows),
                weights.empty() ? std::span(weights) : std::span(weights).subspan(first, rows));
      };
      const Resource batched = NewExact(1);
      const Resource merged = NewExact(1);
      RunPasses(merged, cut, [&] {
        const std::string start = Saved(merged);
        for (int64_t first = 0; first < kLong; first += kBatch) add(batched, first, kBatch);
        for (const int64_t first : {kLong / 2, int64_t{0}}) {
          const Resource worker = Loaded(start);
          add(worker, first, kLong / 2);
          REQUIRE_OK(gbt_quantile_resource_merge(merged, worker, error));
        }
        CHECK(Saved(batched) == Saved(merged));
        REQUIRE_OK(TryFlush(batched, cut, error));
      });
      CHECK(Saved(Fitted<T>(values, 1, weights, cut)) == Saved(merged));
      if (cut.mode == GBT_CUT_QUANTILES)
        CHECK(BoundariesOf<T>(merged) == TrueQuantiles(Ranked(values, weights), cut.buckets));
    }
  }
}

TEST_CASE_TEMPLATE("rows with no weights follow merged ones that had any", T, float, int64_t) {
  Random random(15);
  const Cut cut{GBT_CUT_QUANTILES, 100};
  for (const uint64_t distinct : {50, 20'000, 1'000'000}) {
    const auto values = Generate(kRows, [&] { return static_cast<T>(random() % distinct); });
    // A table of counts can start from the first of these, and from neither of the others.
    for (const double weight : {3.0, 2.5, 0x1p32}) {
      constexpr size_t kWeighted = 1000;
      std::vector<double> weights(kWeighted, weight);
      weights.resize(kRows, 1);
      const Resource resource = NewExact(1);
      RunPasses(resource, cut, [&] {
        const Resource worker = Loaded(Saved(resource));
        AddRows<T>(worker, std::span(values).first(kWeighted), std::span(weights).first(kWeighted));
        REQUIRE_OK(gbt_quantile_resource_merge(resource, Loaded(Saved(worker)), error));
        AddRows<T>(resource, std::span(values).subspan(kWeighted));
      });
      CHECK(BoundariesOf<T>(resource) == TrueQuantiles(Ranked(values, weights), cut.buckets));
      CHECK_EQ(Stats(resource, 0).total_weight, kRows + (weight - 1) * kWeighted);
    }
  }
}

// Ties are joined as they are read, but only in a batch that is long and has no weights.
TEST_CASE_TEMPLATE("tied rows save the same bytes in any batch, with no weights or weights of 1", T,
                   float, double, int64_t) {
  constexpr int64_t kLong = 300'000;
  constexpr int64_t kShort = 100;
  Random random(16);
  int64_t row = 0;
  const std::vector<Shape<T>> shapes = {
      {"a narrow range", [](Random& r) { return static_cast<T>(r() % 300); }},
      {"far apart", [](Random& r) { return static_cast<T>(std::round(50 * Bell(r)) * 1000.1); }},
      {"few values, then many",
       [&](Random& r) { return static_cast<T>(r() % (++row < kLong / 2 ? 9 : 1'000'000)); }},
  };
  const Cut cut{GBT_CUT_QUANTILES, 100};
  for (const Shape<T>& shape : shapes) {
    INFO(std::string(shape.name));
    auto values = Generate(kLong, [&] { return shape.draw(random); });
    for (size_t i = 0; i < values.size(); i += 50) values[i] = std::numeric_limits<T>::quiet_NaN();
    const Resource whole = NewExact(1);
    const Resource batched = NewExact(1);
    const Resource weighted = NewExact(1);
    RunPasses(whole, cut, [&] {
      AddRows<T>(whole, values);
      AddRows<T>(weighted, values, std::vector<double>(kLong, 1));
      for (int64_t first = 0; first < kLong; first += kShort)
        AddRows<T>(batched, std::span(values).subspan(first, kShort));
      for (gbt_quantile_resource* other : {batched.get(), weighted.get()}) {
        CHECK(Saved(other) == Saved(whole));
        REQUIRE_OK(TryFlush(other, cut, error));
      }
    });
    CHECK(Saved(Fitted<T>(values, 1, {}, cut)) == Saved(whole));
    CHECK(BoundariesOf<T>(whole) == TrueQuantiles(Ranked(values, {}), cut.buckets));
  }
}

TEST_CASE("counts pass 32 bits") {
  Random random(10);
  const auto values =
      Generate(kRows, [&] { return static_cast<float>(random() % 9 != 0 ? 1 : Bell(random)); });
  const Resource resource = NewExact(1);
  RunPasses(resource, {GBT_CUT_QUANTILES, 100}, [&] {
    AddRows<float>(resource, values);
    for (int i = 0; i < 18; ++i) REQUIRE_OK(gbt_quantile_resource_merge(resource, resource, error));
    AddRows<float>(resource, values);
  });
  CHECK_EQ(Stats(resource, 0).total_weight, kRows * ((1 << 18) + 1));
  CHECK(BoundariesOf<float>(resource) == TrueQuantiles(Ranked(values, {}), 100));
}

template <class Narrow, class Wide>
void CheckWidening(int64_t narrow_rows, const std::function<Narrow()>& draw_narrow,
                   const std::function<Wide()>& draw_wide) {
  const std::vector<Narrow> narrow = Generate(narrow_rows, draw_narrow);
  const std::vector<Wide> wide = Generate(5000, draw_wide);
  std::vector<Wide> all(narrow.begin(), narrow.end());
  all.insert(all.end(), wide.begin(), wide.end());
  for (const Cut cut : {Cut{GBT_CUT_BALANCED, 50}, Cut{GBT_CUT_QUANTILES, 50}}) {
    const Resource added = NewExact(1);
    RunPasses(added, cut, [&] {
      AddRows<Narrow>(added, narrow);
      AddRows<Wide>(added, wide);
    });
    // Later passes may give the same values in another type.
    const Resource merged = NewExact(1);
    const Resource other = NewExact(1);
    AddRows<Wide>(merged, wide);
    AddRows<Narrow>(other, narrow);
    REQUIRE_OK(gbt_quantile_resource_merge(merged, other, error));
    const Resource loaded = Loaded(Saved(merged));
    REQUIRE_OK(TryFlush(loaded, cut, error));
    if (gbt_quantile_resource_needs_pass(loaded))
      RunPasses(loaded, cut, [&] { AddRows<Wide>(loaded, all); });
    using CutType = std::conditional_t<std::is_same_v<Narrow, float>, float, Wide>;
    const auto expected = Exact(std::vector<CutType>(all.begin(), all.end()), {}, cut);
    CHECK(BoundariesOf<CutType>(added) == expected);
    CHECK(BoundariesOf<CutType>(loaded) == expected);
  }
}

TEST_CASE("a feature that widens is cut as if it had always been wide, unless it was float32") {
  Random random(6);
  for (const int64_t rows : {int64_t{100}, kRows}) {
    CheckWidening<float, double>(
        rows, [&] { return static_cast<float>(Bell(random)); }, [&] { return Bell(random); });
    CheckWidening<int32_t, int64_t>(
        rows, [&] { return static_cast<int32_t>(random()); },
        [&] { return static_cast<int64_t>(random()) >> 20; });
    CheckWidening<uint16_t, uint64_t>(
        rows, [&] { return static_cast<uint16_t>(random()); },
        [&] { return random() >> random() % 64; });
  }
}

TEST_CASE("dense, Arrow and sparse rows are interchangeable, even between passes") {
  Random random(7);
  const auto values = Generate(kRows, [&] { return random() % 3 == 0 ? 0 : Bell(random) + 1; });
  Sparse<double> sparse{GBT_CSC, kRows, 1, {0}, {}, {}};
  for (int32_t row = 0; row < kRows; ++row) {
    if (values[row] == 0 && row % 5 != 0) continue;
    sparse.indices.push_back(row);
    sparse.values.push_back(values[row]);
  }
  sparse.offsets.push_back(static_cast<int32_t>(sparse.values.size()));
  RecordBatch arrow(kRows);
  arrow.Add("x", "g", values);
  const tensor_view matrix = MatrixOf(values, 1);
  const gbt_sparse_matrix stored = sparse.View();
  for (const std::vector<double>& weights : Weightings(random)) {
    const tensor_view view = VectorOf(weights);
    std::array forms = {BatchOf(matrix), BatchOf(stored), *arrow.batch()};
    for (gbt_batch& form : forms) form.weights = weights.empty() ? nullptr : &view;
    const auto expected = TrueQuantiles(Ranked(values, weights), 100);
    for (size_t first = 0; first < forms.size(); ++first) {
      const Resource resource = NewExact(1);
      size_t next = first;
      RunPasses(resource, {GBT_CUT_QUANTILES, 100}, [&] { Add(resource, forms[next++ % 3]); });
      CHECK(BoundariesOf<double>(resource) == expected);
    }
  }
}

TEST_CASE("fit takes a count per feature, and one weight for all rows") {
  constexpr int64_t kFeatures = 18;
  Random random(8);
  auto values = Generate(6000 * kFeatures, [&] { return static_cast<float>(Bell(random)); });
  for (size_t i = 0; i < values.size(); i += kFeatures) values[i] = NAN;
  const auto counts = Generate(kFeatures, [&] { return 2 + static_cast<int64_t>(random() % 300); });
  const float weight = 0.1F;
  const tensor_view scalar{const_cast<float*>(&weight), TENSOR_FLOAT32, 0, {}, {}};
  const tensor_view matrix = MatrixOf(values, kFeatures);
  const gbt_batch batch = BatchOf(matrix, &scalar);
  const gbt_flush_options options{GBT_CUT_QUANTILES, false, counts.data(), {}};
  const Resource resource = NewExact(kFeatures);
  REQUIRE_OK(gbt_quantile_resource_fit(resource, &batch, 0, &options, error));
  CHECK_FALSE(gbt_quantile_resource_needs_pass(resource));
  for (int64_t feature = 0; feature < kFeatures; ++feature) {
    int64_t next = feature - kFeatures;
    const auto column = Generate(6000, [&] { return values[next += kFeatures]; });
    CHECK(BoundariesOf<float>(resource, feature) ==
          TrueQuantiles(Ranked(column, {}), counts[feature]));
  }
  CHECK_EQ(Stats(resource, 1).total_weight, 6000 * double{weight});
}

}  // namespace
}  // namespace gbt::test
