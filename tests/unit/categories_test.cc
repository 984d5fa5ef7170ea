// Counting categories: the bound on lost weight, merges, memory, exact mode and given vocabularies.
#include <numeric>
#include <ranges>

#include "tests/support/heap.h"
#include "tests/unit/table_support.h"

namespace gbt::test {
namespace {

constexpr int64_t kExactValues = 16'384;

struct Rows {
  Table Shard(int64_t index, int64_t shards) const {
    const int64_t begin = std::ssize(texts) * index / shards;
    const int64_t end = std::ssize(texts) * (index + 1) / shards;
    Table table{{"x", Texts(texts.begin() + begin, texts.begin() + end)}};
    return table.SetWeights(Doubles(weights.begin() + begin, weights.begin() + end));
  }

  Texts texts;
  Doubles weights;
};

double TotalOf(const Counts& counts) {
  double total = 0;
  for (const auto& [text, weight] : counts) total += weight;
  return total;
}

// No category gains weight, and none loses more than the certified error.
void CheckBound(gbt_quantile_resource* resource, const Counts& counts) {
  const gbt_feature_stats stats = Stats(resource);
  const double total = TotalOf(counts);
  CHECK(stats.total_weight == doctest::Approx(total).epsilon(1e-12));
  CHECK(stats.is_exact == (stats.summary_size == std::ssize(counts)));
  Flush(resource, stats.summary_size + 1);
  const Bucketizer bucketizer = Snapshot(resource);
  const Doubles shares = Shares(bucketizer);
  CHECK(std::is_sorted(shares.rbegin() + 1, shares.rend()));
  CHECK(std::reduce(shares.begin(), shares.end()) == doctest::Approx(1).epsilon(1e-9));
  Doubles lost;
  const Strings vocabulary = Vocabulary(bucketizer);
  for (size_t id = 0; id < vocabulary.size(); ++id) {
    lost.push_back(counts.at(vocabulary[id]) - shares[id] * total);
  }
  // A category that is not among those has lost all of its weight.
  const double most_lost = (stats.certified_error + 1e-12) * total;
  Texts heavy;
  for (const auto& [text, weight] : counts) {
    if (weight > most_lost) heavy.emplace_back(text);
  }
  CHECK_FALSE(std::ranges::contains(Ids(bucketizer, Table{{"x", heavy}}), vocabulary.size()));
  const auto [least, most] = std::ranges::minmax(lost);
  CHECK(least / total >= -1e-12);
  CHECK(most <= most_lost);
}

TEST_CASE("the bound holds for every shape of merge tree") {
  constexpr int64_t kRows = 160'000;
  constexpr int kShards = 8;
  Rows rows = {SkewedTexts(kRows, 10'000'000, 1), Eighths(kRows, 2)};
  SUBCASE("weights whose sums are exact") {}
  SUBCASE("weights over six orders of magnitude") {
    for (double& weight : rows.weights) weight = std::pow(10, weight * 1.2 - 3);
  }
  SUBCASE("a value that is light in every shard, and heavy in all") {
    for (int64_t row = 0; row < kRows; ++row) {
      rows.texts[row] = row % 4000 == 0 ? "spread" : std::to_string(row);
    }
  }
  const Counts counts = CountsOf(rows.texts, rows.weights);
  REQUIRE(std::ssize(counts) > 65'536);
  std::vector<Bytes> leaves;
  const Resource streamed = Create();
  for (int i = 0; i < kShards; ++i) {
    const Table shard = rows.Shard(i, kShards);
    const Resource leaf = Create();
    Add(leaf, shard);
    Add(streamed, shard);
    leaves.push_back(Save(leaf));
  }
  const auto check = [&](const Resource& resource) {
    CHECK(Stats(resource).rows == kRows);
    CHECK(Stats(resource).certified_error <= 1.0 / kExactValues);
    CheckBound(resource, counts);
  };
  check(streamed);
  // Merges the leaves from `begin` to `end`, with this share of them on the left.
  const auto tree = [&](this const auto& self, int begin, int end, double left) -> Resource {
    if (end - begin == 1) return Load(leaves[begin]);
    const int middle =
        std::clamp(begin + static_cast<int>((end - begin) * left), begin + 1, end - 1);
    Resource resource = self(begin, middle, left);
    Merge(resource, self(middle, end, left));
    return resource;
  };
  for (const double left : {0.0, 0.5, 1.0}) check(tree(0, kShards, left));
}

TEST_CASE("16,384 values are counted exactly, through merges with itself and with others") {
  Rows rows;
  for (int64_t row = 0; row < 3 * kExactValues; ++row) {
    const int64_t value = row * 7919 % kExactValues;
    rows.texts.emplace_back(std::string(value % 50, '.') + std::to_string(value));
    rows.weights.push_back(1 + static_cast<double>(row % 11) / 4);
  }
  const Resource resource = Create();
  for (int i = 0; i < 5; ++i) {
    const Resource shard = Create();
    Add(shard, rows.Shard(i, 5));
    Merge(resource, Load(Save(shard)));
  }
  Merge(resource, resource);
  const gbt_feature_stats stats = Stats(resource);
  CHECK(stats.is_exact);
  CHECK(stats.summary_size == kExactValues);
  CHECK(stats.certified_error <= 0x1p-52 * stats.rows);  // For the rounding of sums alone.
  Flush(resource, kExactValues + 1);
  CHECK((Vocabulary(Snapshot(resource)) ==
         Heaviest(CountsOf(rows.texts, rows.weights), kExactValues + 1)));
}

TEST_CASE("weights rank the categories, and a weightless row makes none") {
  Table table{{"x", Texts{"a", "a", "a", "b", "c", "d", std::nullopt}}};
  table.SetWeights(Doubles{1, 1, 1, 5, 0, 3, 100});
  for (const bool exact : {false, true}) {
    const Bucketizer bucketizer = Fit(table, 8, {.exact = exact});
    CHECK((Vocabulary(bucketizer) == Strings{"b", "a", "d"}));
    CHECK(IsNear(Shares(bucketizer), {5 / 11., 3 / 11., 3 / 11., 0}));
    CHECK((Ids(Fit(table, 1, {.exact = exact}), table) == IdList{0, 0, 0, 0, 0, 0, 1}));
    CHECK((Vocabulary(FitWith({{.name = "x", .min_bucket_weight = 3}}, table, 8, exact)) ==
           Strings{"b", "a", "d"}));
    CHECK((Vocabulary(FitWith({{.name = "x", .min_bucket_weight = 3.5}}, table, 8, exact)) ==
           Strings{"b"}));
  }
}

// Adds batches of values that never repeat, and one that does. Returns the most memory in use.
int64_t PeakBytes(bool exact, int batches, int64_t rows, size_t size) {
  std::string bytes(rows * size, 'h');
  Longs offsets(rows + 1);
  for (int64_t row = 0; row <= rows; ++row) offsets[row] = row * size;
  const gbt_column column = {.values = tensor_view_vector(bytes.data(), TENSOR_UINT8, rows * size),
                             .offsets = VectorOf(offsets)};
  const int64_t before = heap.peak_bytes = heap.live_bytes.load();
  const Resource resource = Create(1, {.exact = exact});
  const Bucketizer bucketizer = RunPasses(resource, 2, [&] {
    for (int64_t id = 0; id < batches * rows; ++id) {
      if (id % rows >= rows / 50) std::memcpy(&bytes[id % rows * size], &id, sizeof id);
      if ((id + 1) % rows == 0) Add(resource, {.num_columns = 1, .described_columns = &column});
    }
  });
  CHECK_FALSE(Stats(resource).is_exact);
  CHECK((Vocabulary(bucketizer) == Strings{std::string(size, 'h')}));
  return heap.peak_bytes - before;
}

TEST_CASE("memory stays bounded on ids and on long text") {
  for (const bool exact : {false, true}) {
    CAPTURE(exact);
    CHECK(PeakBytes(exact, 80, 20'000, 24) < 1.25 * PeakBytes(exact, 20, 20'000, 24));
    // The text is 800 MB.
    CHECK(PeakBytes(exact, 100, 200, 40'000) < 300 << 20);
  }
}

TEST_CASE("exact mode's vocabulary depends on the rows alone") {
  constexpr int64_t kRows = 300'000;
  for (const int64_t distinct : {100'000, 10'000'000}) {
    CAPTURE(distinct);
    Rows rows = {SkewedTexts(kRows, distinct, 6), Eighths(kRows, 7)};
    Counts counts = CountsOf(rows.texts, rows.weights);
    REQUIRE((counts.size() > 131'072) == (distinct > 131'072));
    const double least = counts.size() > 131'072 ? TotalOf(counts) / 65'536 : 0;
    std::erase_if(counts, [&](const auto& count) { return count.second <= least; });

    constexpr int64_t kBuckets = 60'000;
    const Bucketizer whole = Fit(rows.Shard(0, 1), kBuckets, {.exact = true});
    CHECK((Vocabulary(whole) == Heaviest(counts, kBuckets)));
    const Resource driver = Create(1, {.exact = true});
    const Bucketizer sharded = RunPasses(driver, kBuckets, [&] {
      std::ranges::shuffle(std::views::zip(rows.texts, rows.weights), std::mt19937_64(distinct));
      const Bytes start = Save(driver);
      for (int i = 0; i < 3; ++i) {
        const Resource worker = Load(start);
        Add(worker, rows.Shard(i, 3));
        Merge(driver, Load(Save(worker)));
      }
    });
    CHECK((Save(sharded) == Save(whole)));
  }
}

TEST_CASE("exact mode ranks by the exact sum of the weights, in whatever order they come") {
  // Added in turn, the ones vanish beside 2^53 unless they come first.
  Rows rows = {{"b", "a", "b", "b"}, {0x1p53, 0x1p53, 1, 1}};
  for (int turn = 0; turn < 4; ++turn) {
    std::ranges::rotate(rows.texts, rows.texts.begin() + 1);
    std::ranges::rotate(rows.weights, rows.weights.begin() + 1);
    CHECK((Vocabulary(Fit(rows.Shard(0, 1), 8, {.exact = true})) == Strings{"b", "a"}));
  }
}

TEST_CASE("a given vocabulary keeps its order, whatever the data and the count of buckets") {
  const Strings vocabulary = {"never seen", "--2", "0", "", std::string("\0\xff", 2)};
  std::vector<gbt_text> list;
  for (const std::string& text : vocabulary) list.push_back(TextOf(text));
  const gbt_feature_spec spec = {.name = "x", .categories = list.data(), .num_categories = 5};
  const Texts texts = SkewedTexts(100'000, 10'000'000, 8);
  const Table table{{"x", texts}};
  const IdList ids = IdsUnder(vocabulary, texts);
  Doubles shares;
  for (int32_t id = 0; id <= 5; ++id) {
    shares.push_back(1.0 * std::ranges::count(ids, id) / (table.rows - std::ranges::count(ids, 6)));
  }
  for (const bool exact : {false, true}) {
    const Resource resource = Load(Save(CreateFrom({spec}, {.exact = exact})));
    CHECK(SpecOf(resource).kind == GBT_CATEGORICAL);
    const Bucketizer fitted = RunPasses(resource, 2, [&] { Add(resource, table); });
    CHECK((Vocabulary(fitted) == vocabulary));
    CHECK((Ids(fitted, table) == ids));
    CHECK(IsNear(Shares(fitted), shares));
  }
  const Bucketizer made = CreateBucketizer({{}}, {.specs = &spec, .num_specs = 1});
  CHECK((Ids(LoadBucketizer(Save(made)), table) == ids));
}

TEST_CASE("a vocabulary that is read back makes the same bucketizer") {
  const Table table{{"x", SkewedTexts(1000, 100, 9)}};
  const Bucketizer fitted = Fit(table, 30, {.has_missing_id = true, .missing_id = -1});
  const gbt_feature_spec spec = SpecOf(fitted);
  const Bucketizer made =
      CreateBucketizer({BucketsOf(fitted).boundaries},
                       {.has_missing_id = true, .missing_id = -1, .specs = &spec, .num_specs = 1});
  CHECK((Ids(made, table) == Ids(fitted, table)));
  CHECK(std::ranges::contains(Ids(made, table), -1));
}

}  // namespace
}  // namespace gbt::test
