#include "core/resource/driver.h"

#include <algorithm>
#include <utility>

#include "core/resource/feed.h"
#include "core/resource/type_changes.h"
#include "core/table/weights.h"

namespace gbt {

Driver::Driver(Schema schema, Accumulation accumulation)
    : schema_(std::move(schema)),
      method_(std::move(accumulation.method)),
      features_(std::move(accumulation.features)) {}

Driver::Driver(Schema schema, std::span<const HeldType> types, std::unique_ptr<Method> method)
    : schema_(std::move(schema)), method_(std::move(method)) {
  features_.reserve(types.size());
  for (const HeldType& type : types) {
    if (schema_.is_categorical(std::ssize(features_))) {
      features_.push_back({type, method_->ForCategories()});
    } else {
      features_.push_back({type, method_->ForNumbers(type.domain())});
    }
  }
}

Driver Driver::Clone() const {
  std::vector<Feature> features(features_.size());
  std::ranges::transform(features_, features.begin(), &Feature::Clone);
  return {schema_, {method_->Clone(), std::move(features)}};
}

Driver Driver::Blank() const {
  if (!method_->repeats_rows()) {
    Driver blank = Restarted(method_->Blank());
    for (size_t i = 0; i < features_.size(); ++i) {
      blank.features_[i].accumulator->ExpectMergeInto(*features_[i].accumulator);
    }
    return blank;
  }
  std::vector<Feature> features(features_.size());
  std::ranges::transform(features_, features.begin(), &Feature::Blank);
  return {schema_, {method_->Blank(), std::move(features)}};
}

Driver Driver::Restarted(std::unique_ptr<Method> method) const {
  std::vector<HeldType> types;
  types.reserve(features_.size());
  for (const Feature& feature : features_) types.push_back(feature.type.Emptied());
  return {schema_, types, std::move(method)};
}

Driver Driver::Selected(std::span<const int64_t> features) const {
  if (method_->repeats_rows() && method_->needs_pass()) {
    Fail(GBT_FAILED_PRECONDITION, "features cannot be selected between the passes of an exact fit");
  }
  std::vector<Feature> selected;
  selected.reserve(features.size());
  for (const int64_t i : features) selected.push_back(features_[i].Clone());
  return {schema_.Selected(features), {method_->Clone(), std::move(selected)}};
}

bool Driver::MustAdaptTo(const Schema& schema) const {
  for (int64_t i = 0; !schema.is_plain() && i < schema.features(); ++i) {
    const gbt_unit unit = schema_.unit(i);
    if (IsTime(unit) ? unit != schema.unit(i) : schema.is_categorical(i) != IsCategorical(unit))
      return true;
  }
  return false;
}

Driver Driver::AdaptedTo(Schema schema) const {
  if (method_->repeats_rows()) {
    Fail(GBT_FAILED_PRECONDITION, "a feature's kind or unit cannot change after the first pass");
  }
  Driver adapted = Clone();
  for (int64_t i = 0; i < schema.features(); ++i) {
    Feature& feature = adapted.features_[i];
    if (schema.is_categorical(i) && !schema_.is_categorical(i)) {
      // Its kind was unknown, so every row so far was null.
      std::unique_ptr<CategoryAccumulator> categories = method_->ForCategories();
      categories->AddMissing(feature.accumulator->row_counts().rows);
      feature = {HeldType(), std::move(categories)};
    } else if (IsTime(schema_.unit(i)) && schema_.unit(i) != schema.unit(i)) {
      RefineTicks(feature, schema_.unit(i), schema, i, method_->scale());
    }
  }
  adapted.schema_ = std::move(schema);
  return adapted;
}

const Feature& Driver::feature(int64_t index) const {
  CheckFeatureIndex(index, schema_.features());
  return features_[index];
}

void Driver::Add(const Table& table, int max_threads) {
  Schema schema = table.CompletedSchema();
  if (MustAdaptTo(schema)) {
    Driver adapted = AdaptedTo(std::move(schema));
    adapted.Add(table, max_threads);
    *this = std::move(adapted);
    return;
  }
  const double weight = CheckWeights(table, max_threads);
  const std::vector<TypeChange> changes =
      TypeChangesFor(table, features_, method_->repeats_rows(), max_threads);
  const SumScale scale_before = method_->scale();
  method_->Admit(table, weight);

  schema_ = std::move(schema);
  if (table.rows() == 0) return;
  for (const auto& [feature, type] : changes) features_[feature].type = type;
  if (const SumScale scale = method_->scale(); !changes.empty() || scale != scale_before) {
    Workspace workspace;
    for (auto& [type, accumulator] : features_)
      accumulator->Prepare(type.domain(), scale, workspace);
  }
  method_->ExpectRows(features_, schema_);
  Feed(table, *method_, features_, max_threads);
}

void Driver::Merge(const Driver& other, const char* source, int max_threads) {
  const std::vector<int64_t> order = schema_.Match(other.schema_, source);
  Schema schema = schema_.JoinedWith(other.schema_, order, source);
  std::vector<gbt_unit> units(order.size());
  for (size_t i = 0; i < order.size(); ++i) units[order[i]] = schema.unit(i);
  Schema theirs = other.schema_.WithUnits(std::move(units));
  std::optional<Driver> adapted;
  const Driver& given =
      other.MustAdaptTo(theirs) ? adapted.emplace(other.AdaptedTo(std::move(theirs))) : other;
  if (!MustAdaptTo(schema)) return MergeAdapted(given, order, std::move(schema), max_threads);
  Driver ours = AdaptedTo(schema);
  ours.MergeAdapted(given, order, std::move(schema), max_threads);
  *this = std::move(ours);
}

// All that can fail comes first, and changes only copies.
void Driver::MergeAdapted(const Driver& other, std::span<const int64_t> order, Schema schema,
                          int max_threads) {
  std::unique_ptr<Method> method = method_->Clone();
  method->Admit(*other.method_);
  const SumScale scale = method->scale();

  // A feature whose accumulator stays null here takes the other's rows in place.
  std::vector<Feature> merged(features_.size());
  std::vector<int64_t> position(order.size());
  for (int64_t i = 0; i < std::ssize(order); ++i) {
    const Feature& theirs = other.features_[order[i]];
    features_[i].accumulator->CheckMergeable(*theirs.accumulator);
    merged[i].type =
        method->repeats_rows() ? features_[i].type : MergedType(features_[i], theirs, i);
    position[order[i]] = i;
  }
  ForEachFeature(other.features_, max_threads, [&](int64_t given, Workspace& workspace) {
    const Feature& ours = features_[position[given]];
    const Feature& theirs = other.features_[given];
    auto& [type, accumulator] = merged[position[given]];
    const Domain domain = type.domain();
    const bool same_domains = ours.type.domain() == domain && theirs.type.domain() == domain;
    if (same_domains && ours.accumulator->ReserveFor(*theirs.accumulator)) return;
    const auto prepared = [&](const Feature& feature) {
      std::unique_ptr<Accumulator> copy = feature.accumulator->Clone();
      copy->Prepare(domain, scale, workspace);
      return copy;
    };
    accumulator = prepared(ours);
    if (theirs.type.domain() == domain) return accumulator->Merge(*theirs.accumulator, workspace);
    accumulator->Merge(*prepared(theirs), workspace);
  });

  Workspace unused;
  for (int64_t i = 0; i < std::ssize(order); ++i) {
    auto& [type, accumulator] = merged[i];
    if (accumulator != nullptr) continue;
    accumulator = std::move(features_[i].accumulator);
    accumulator->Prepare(type.domain(), scale, unused);
    accumulator->Merge(*other.features_[order[i]].accumulator, unused);
  }
  *this = {std::move(schema), {std::move(method), std::move(merged)}};
}

std::optional<std::vector<FeatureBuckets>> Driver::Flush(const CutRequest& request,
                                                         int max_threads) {
  auto buckets = method_->Flush(features_, schema_, request, max_threads);
  for (size_t i = 0; buckets && i < features_.size(); ++i) {
    const RowCounts counts = features_[i].accumulator->row_counts();
    if (counts.rows > 0)
      (*buckets)[i].missing_share =
          static_cast<double>(counts.missing) / static_cast<double>(counts.rows);
  }
  return buckets;
}

}  // namespace gbt
