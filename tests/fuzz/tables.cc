// Named tables of numbers, times and categories under any rules, against a plain count of the rows.
// Each cell stands for a small whole number, which no type or tick rounds.
#include <cmath>
#include <format>
#include <numeric>
#include <ranges>
#include <set>

#include "tests/fuzz/invariants.h"
#include "tests/support/arrow_stream.h"
#include "tests/support/text.h"

namespace gbt::fuzz {
namespace {

using namespace test;

using Cell = std::optional<int64_t>;
using Cells = std::vector<Cell>;
using Numbers = std::set<int64_t>;
using Histogram = std::map<int64_t, double>;  // The weight of each value that has any.

constexpr std::array kNames = {"a", "größe", ""};
constexpr std::array<int64_t, 4> kTicksPerSecond = {1, 1'000, 1'000'000, 1'000'000'000};

int64_t SmallNumber(Input& input) { return input.Between(-4, 20); }
bool IsNear(double a, double b) { return std::abs(a - b) <= 1e-9; }

Numbers SmallNumbers(Input& input, int64_t most) {
  Numbers numbers;
  for (int64_t left = input.Between(0, most); left > 0; --left) numbers.insert(SmallNumber(input));
  return numbers;
}

struct Feature {
  Feature(Input& input, const char* feature_name)
      : name(feature_name), is_categorical(input.OneIn(3)), missing_values(SmallNumbers(input, 2)) {
    if (is_categorical) {
      if (input.OneIn(3)) categories = SmallNumbers(input, 4);
      for (const int64_t value : missing_values) categories.erase(value);
    } else {
      seconds = input.Pick<gbt_unit>(
          {0, 0, GBT_UNIT_LOCAL_SECONDS, GBT_UNIT_ZONED_SECONDS, GBT_UNIT_DURATION_SECONDS});
      forced_cuts = SmallNumbers(input, 2);
    }
    if (categories.empty() && input.OneIn(3)) least = static_cast<double>(input.Between(1, 20));
  }

  bool IsMissing(Cell cell) const { return !cell || missing_values.contains(*cell); }

  // In any type or tick that the feature takes.
  gbt_scalar ScalarOf(Input& input, int64_t value, Arena& memory) const {
    if (seconds != 0) {
      const auto tick = static_cast<int32_t>(input.Between(0, 3));
      return Scalar(value * kTicksPerSecond[tick], seconds + tick);
    }
    if (is_categorical && input.OneIn(2)) return Scalar(memory.Keep(std::to_string(value)));
    return input.Pick(
        {Scalar(value), Scalar(static_cast<double>(value)), Scalar(static_cast<float>(value))});
  }

  gbt_feature_spec Spec(Input& input, Arena& memory) const {
    const auto scalars = [&](const Numbers& numbers) {
      auto& list = memory.Keep(std::vector<gbt_scalar>());
      for (const int64_t number : numbers) list.push_back(ScalarOf(input, number, memory));
      return list.data();
    };
    auto& texts = memory.Keep(std::vector<gbt_text>());
    for (const int64_t value : categories)
      texts.push_back(TextOf(memory.Keep(std::to_string(value))));
    return {.name = name,
            .kind = is_categorical ? GBT_CATEGORICAL : 0,
            .forced_cuts = scalars(forced_cuts),
            .num_forced_cuts = std::ssize(forced_cuts),
            .missing_values = scalars(missing_values),
            .num_missing_values = std::ssize(missing_values),
            .min_bucket_weight = least,
            .categories = texts.data(),
            .num_categories = std::ssize(texts)};
  }

  const char* name;
  bool is_categorical;
  gbt_unit seconds = 0;  // The coarsest unit of its clock, if it holds times.
  Numbers missing_values;
  Numbers forced_cuts;
  Numbers categories;
  double least = 0;
};

using Features = std::vector<Feature>;

// The same columns in two forms.
struct Columns {
  void Add(Input& input, const Feature& feature, const Cells& cells) {
    if (feature.seconds != 0) {
      const auto tick = static_cast<int32_t>(input.Between(0, 3));
      const char letter = "smun"[tick];
      const std::string format = feature.seconds == GBT_UNIT_DURATION_SECONDS
                                     ? std::format("tD{}", letter)
                                     : std::format("ts{}:", letter);
      const char* zone = feature.seconds == GBT_UNIT_ZONED_SECONDS ? "UTC" : "";
      return AddNumbers(feature.name, cells, kTicksPerSecond[tick], format + zone,
                        feature.seconds + tick);
    }
    if (feature.is_categorical && input.OneIn(2)) {
      Texts texts;
      for (const Cell cell : cells)
        texts.push_back(cell.transform([](int64_t value) { return std::to_string(value); }));
      described.emplace_back(feature.name, texts);
      arrow.emplace_back(feature.name,
                         input.OneIn(2) ? ArrowText("vu", texts) : DictionaryText('c', "u", texts));
    } else if (input.OneIn(2)) {
      input.OneIn(2) ? AddNumbers(feature.name, cells, int8_t{1}, "c")
                     : AddNumbers(feature.name, cells, int64_t{1}, "l");
    } else {
      input.OneIn(2) ? AddNumbers(feature.name, cells, 1.0F, "f")
                     : AddNumbers(feature.name, cells, 1.0, "g");
    }
  }

  template <class T>
  void AddNumbers(const char* name, const Cells& cells, T factor, const std::string& format,
                  gbt_unit unit = 0) {
    std::vector<T> numbers;
    std::vector<bool> valid;
    for (const Cell cell : cells) {
      numbers.push_back(static_cast<T>(static_cast<T>(cell.value_or(7)) * factor));
      valid.push_back(cell.has_value());
    }
    described.emplace_back(name, numbers, unit).SetValid({valid.begin(), valid.end()});
    arrow.emplace_back(name, Primitive(format.c_str(), numbers, valid));
  }

  std::vector<Column> described;
  std::vector<std::pair<const char*, ArrowColumn>> arrow;
};

struct Rows {
  Rows(Input& input, const Features& features) : weights(input.Between(1, 40)) {
    for (Cell& weight : weights) weight = (1 + input.Between(0, 3)) % 4;
    for (size_t i = 0; i < features.size(); ++i) {
      for (Cell& cell : cells.emplace_back(weights.size()))
        if (!input.OneIn(8)) cell = SmallNumber(input);
    }
    // The columns run backwards, so only their names can match them.
    columns.AddNumbers("weight", weights, 1.0, "g");
    for (size_t i = features.size(); i-- > 0;) columns.Add(input, features[i], cells[i]);
  }

  Table AsTable(bool is_arrow) const {
    Table table = is_arrow ? ArrowTable(columns.arrow) : Table(columns.described);
    table.weight_column = "weight";
    return table;
  }

  Histogram HistogramOf(const Feature& feature, int64_t index) const {
    Histogram histogram;
    for (size_t row = 0; row < weights.size(); ++row) {
      const Cell cell = cells[index][row];
      const auto weight = static_cast<double>(weights[row].value_or(0));
      if (cell && !feature.IsMissing(cell) && weight > 0) histogram[*cell] += weight;
    }
    return histogram;
  }

  Cells weights;
  std::vector<Cells> cells;  // Those of each feature.
  Columns columns;
};

double TotalOf(const Histogram& histogram) {
  return std::ranges::fold_left(histogram | std::views::values, 0.0, std::plus());
}

// The Kolmogorov-Smirnov distance, or for categories the total variation distance.
double Distance(const Histogram& a, const Histogram& b, bool is_categorical) {
  Histogram difference;
  for (const auto& [value, weight] : a) difference[value] += weight / TotalOf(a);
  for (const auto& [value, weight] : b) difference[value] -= weight / TotalOf(b);
  double distance = 0;
  double cumulative = 0;
  for (const double share : difference | std::views::values) {
    cumulative += share;
    distance =
        is_categorical ? distance + std::abs(share) / 2 : std::max(distance, std::abs(cumulative));
  }
  return distance;
}

class Check {
 public:
  explicit Check(Input& input) : input_(input) {
    for (const char* name : std::span(kNames).first(input.Between(1, 3))) {
      specs_.push_back(features_.emplace_back(input, name).Spec(input, memory_));
    }
    options_ = {.exact = input.OneIn(2), .specs = specs_.data(), .num_specs = std::ssize(specs_)};
  }

  void RunWellFormed() {
    const Rows rows(input_, features_);
    const int64_t buckets = input_.Between(3, 12);
    const bool is_arrow = input_.OneIn(2);
    bucketizer_ = Fit(rows.AsTable(is_arrow), buckets, options_);
    CheckBucketizer(bucketizer_);
    const IdList ids = Ids(bucketizer_, rows.AsTable(!is_arrow));

    options_.exact = false;
    const Rows later_rows(input_, features_);
    const Resource baseline = Streamed(rows);
    const Resource later = Streamed(later_rows);
    std::vector<gbt_drift> drifts(features_.size());
    Call(gbt_quantile_resource_compare, later, baseline, nullptr, drifts.data(),
         std::ssize(drifts));

    for (int64_t i = 0; i < std::ssize(features_); ++i) {
      const Feature& feature = features_[i];
      for (size_t row = 0; row < rows.weights.size(); ++row) {
        const Cell cell = rows.cells[i][row];
        const int32_t id = ids[row * features_.size() + i];
        EXPECT(id == IdOf(i, cell));
        EXPECT(feature.IsMissing(cell) == (id == BucketsOf(bucketizer_, i).missing_id));
      }
      const Histogram fitted = rows.HistogramOf(feature, i);
      if (fitted.empty()) continue;
      feature.is_categorical ? CheckVocabulary(i, fitted, buckets) : CheckCuts(i, fitted);
      CheckShares(i, fitted);

      const Histogram moved = later_rows.HistogramOf(feature, i);
      if (moved.empty()) continue;
      EXPECT(IsNear(drifts[i].ks, Distance(fitted, moved, feature.is_categorical)));
      CheckWeights(i, later, fitted, moved);
    }
  }

  // Specs, units and a row may hold anything. What is not refused must work.
  void RunSpoiled() {
    const std::array values = {AnyScalar(), AnyScalar()};
    gbt_feature_spec& spec = specs_[0];
    if (input_.OneIn(4)) spec.kind = static_cast<gbt_feature_kind>(input_.Mostly(0, 2));
    if (input_.OneIn(4)) spec.dtype = input_.RealType();
    if (input_.OneIn(4)) spec.unit = AnyUnit();
    if (input_.OneIn(4)) spec.min_bucket_weight = std::bit_cast<double>(input_.Bits(8));
    if (input_.OneIn(3)) std::tie(spec.forced_cuts, spec.num_forced_cuts) = Some(values);
    if (input_.OneIn(3)) std::tie(spec.missing_values, spec.num_missing_values) = Some(values);
    Resource resource;
    if (!Accepts(gbt_quantile_resource_create, options_.num_specs, &options_, resource.out()))
      return;

    Table table = Rows(input_, features_).AsTable(input_.OneIn(2));
    if (input_.OneIn(3)) table.SetUnits(std::vector(features_.size(), AnyUnit()));
    const Bytes before = Save(resource);
    if (!Accepts(gbt_quantile_resource_fit, resource, &table, input_.Between(1, 6), nullptr))
      return EXPECT(Save(resource) == before);
    Exercise(resource);

    const IdList untouched(features_.size(), INT32_MIN);
    IdList ids = untouched;
    const std::array indices = {input_.Mostly(-1, 2), input_.Mostly(-1, 2)};
    const bool served = Accepts(gbt_bucketizer_bucketize_row, Snapshot(resource), values.data(),
                                indices.data(), 2, ids.data(), std::ssize(ids));
    EXPECT(served ? std::ranges::min(ids) >= 0 : ids == untouched);
  }

 private:
  gbt_unit AnyUnit() {
    return static_cast<gbt_unit>(input_.OneIn(2) ? features_[0].seconds
                                                 : input_.Mostly(0, GBT_UNIT_TIME_OF_DAY_NANOS));
  }

  gbt_scalar AnyScalar() {
    if (input_.OneIn(4)) {
      const auto letter = static_cast<char>(input_.Bits(1));
      return Scalar(memory_.Keep(std::string(input_.Between(0, 40), letter)));
    }
    return {
        input_.Pick<gbt_scalar_type>(
            {GBT_INT64, GBT_UINT64, GBT_FLOAT64, GBT_FLOAT32, GBT_MISSING, GBT_TEXT + 1}),
        AnyUnit(),
        {.int64 = input_.OneIn(2) ? input_.Mostly(-4, 20) : static_cast<int64_t>(input_.Bits(8))}};
  }

  std::pair<const gbt_scalar*, int64_t> Some(std::span<const gbt_scalar> values) {
    return {values.data(), input_.Between(1, std::ssize(values))};
  }

  Resource Streamed(const Rows& rows) const {
    Resource resource = Create(options_.num_specs, options_);
    const Table table = rows.AsTable(true);
    RepeatingStream stream(table, 1);
    Call(gbt_quantile_resource_add_arrow_stream, resource, &stream, table.weight_column);
    EXPECT(stream.lent() == 0);
    return resource;
  }

  // By serving a row that has only this value.
  int32_t IdOf(int64_t feature, Cell cell) {
    const int64_t found = gbt_bucketizer_find_feature(bucketizer_, features_[feature].name);
    const gbt_scalar value =
        cell ? features_[feature].ScalarOf(input_, *cell, memory_) : gbt_scalar{};
    return RowIds(bucketizer_, {value}, &found)[feature];
  }

  void CheckVocabulary(int64_t index, const Histogram& fitted, int64_t buckets) const {
    const Feature& feature = features_[index];
    Counts counts;
    for (const auto& [value, weight] : fitted) {
      if (weight >= feature.least) counts[std::to_string(value)] = weight;
    }
    Strings given;
    for (const int64_t value : feature.categories) given.push_back(std::to_string(value));
    EXPECT(Vocabulary(bucketizer_, index) == (given.empty() ? Heaviest(counts, buckets) : given));
  }

  void CheckCuts(int64_t index, const Histogram& fitted) {
    const Feature& feature = features_[index];
    for (const auto& [low, high] : fitted | std::views::keys | std::views::pairwise) {
      const bool is_forced =
          feature.forced_cuts.lower_bound(low) != feature.forced_cuts.lower_bound(high);
      EXPECT(IdOf(index, low) + is_forced <= IdOf(index, high));
    }
    const std::vector<double> shares = Shares(bucketizer_, index);
    if (!feature.forced_cuts.empty() || shares.size() == 1) return;
    EXPECT(std::ranges::min(shares) * TotalOf(fitted) >= feature.least - 1e-9);
  }

  void CheckShares(int64_t index, const Histogram& fitted) {
    std::vector<double> expected(BucketsOf(bucketizer_, index).num_buckets);
    for (const auto& [value, weight] : fitted)
      expected[IdOf(index, value)] += weight / TotalOf(fitted);
    EXPECT(std::ranges::equal(Shares(bucketizer_, index), expected, IsNear));
  }

  void CheckWeights(int64_t index, const gbt_quantile_resource* resource, const Histogram& fitted,
                    const Histogram& moved) {
    const int64_t count = BucketsOf(bucketizer_, index).num_buckets;
    std::vector<double> weights(count);
    gbt_weights_apart apart{};
    Call(gbt_quantile_resource_bucket_weights, resource, bucketizer_, index, weights.data(), count,
         &apart);
    const auto place_of = [&](int64_t value) -> double& {
      const int32_t id = IdOf(index, value);
      if (features_[index].is_categorical) return id == count - 1 ? apart.unseen : weights[id];
      if (value < fitted.begin()->first) return apart.below;
      return value > fitted.rbegin()->first ? apart.above : weights[id];
    };
    for (const auto& [value, weight] : moved) place_of(value) -= weight;
    weights.insert(weights.end(), {apart.below, apart.above, apart.unseen});
    for (const double left : weights) EXPECT(IsNear(left, 0));
  }

  Input& input_;
  Arena memory_;
  Features features_;
  std::vector<gbt_feature_spec> specs_;
  gbt_quantile_options options_;
  Bucketizer bucketizer_;
};

}  // namespace
}  // namespace gbt::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  gbt::fuzz::Input input({data, size});
  const bool is_spoiled = input.OneIn(3);
  gbt::fuzz::Check check(input);
  is_spoiled ? check.RunSpoiled() : check.RunWellFormed();
  return 0;
}
