#include "capi/arguments.h"

#include <algorithm>
#include <string>
#include <utility>

#include "core/base/quote.h"

namespace gbt::capi {
namespace {

constexpr const char* kSpecs = "options.specs";

std::vector<std::string> CopyNames(std::span<const char* const> names, const char* list,
                                   const char* field) {
  const auto null = std::ranges::find(names, nullptr);
  if (null != names.end()) {
    const int64_t feature = null - names.begin();
    Fail(GBT_INVALID_ARGUMENT, Culprit{.feature = feature}, list, "[", feature, "]", field,
         " is NULL, but every feature needs a name if one has");
  }
  return {names.begin(), names.end()};
}

// Null where the spec has none.
std::shared_ptr<const Rules> RulesOf(const gbt_feature_spec& spec, int64_t feature) {
  const auto copy = [&]() -> std::shared_ptr<const Rules> {
    CheckReserved(spec, "");
    RequiredArray(spec.forced_cuts, spec.num_forced_cuts, ".forced_cuts");
    RequiredArray(spec.missing_values, spec.num_missing_values, ".missing_values");
    RequiredArray(spec.categories, spec.num_categories, ".categories");
    return Rules::AreIn(spec) ? std::make_shared<const Rules>(spec) : nullptr;
  };
  const auto title = [&] {
    return Text(spec.name != nullptr ? "feature " + Quoted(spec.name) + ": " : "", kSpecs, "[",
                feature, "]");
  };
  return About(title, copy, {.feature = feature});
}

Budget BudgetOf(const gbt_quantile_options& options) {
  if (options.max_buckets == 0)
    return Budget(options.epsilon != 0 ? options.epsilon : GBT_DEFAULT_EPSILON);
  const Budget for_buckets = Budget::ForBuckets(options.max_buckets);  // This checks the count.
  return options.epsilon == 0 ? for_buckets
                              : Budget(options.epsilon).RefinedFor(options.max_buckets);
}

}  // namespace

const gbt_batch& CheckedBatch(const gbt_batch* batch) {
  CheckReserved(Required(batch, "batch"), "batch");
  if (batch->matrix != nullptr) Required(batch->matrix, "batch.matrix");
  if (batch->columns != nullptr) Required(batch->columns, "batch.columns");
  if (batch->described_columns != nullptr) {
    CheckFeatureCount(batch->num_columns);
    constexpr const char* kName = "batch.described_columns";
    for (const gbt_column& column :
         RequiredArray(batch->described_columns, batch->num_columns, kName)) {
      CheckReserved(column, kName);
      RequiredArray(column.texts, column.num_texts, "a column's texts");
    }
  }
  if (batch->sparse != nullptr) {
    CheckReserved(Required(batch->sparse, "batch.sparse"), "batch.sparse");
  }
  if (batch->weights != nullptr) Required(batch->weights, "batch.weights");
  RequiredArray(batch->units, batch->num_units, "batch.units");
  if (batch->units != nullptr && batch->num_units == 0)
    Fail(GBT_INVALID_ARGUMENT, "batch.units is set, but batch.num_units is 0");
  return *batch;
}

Specs CheckedSpecs(const char* const* names, const gbt_feature_spec* specs, int64_t num_specs,
                   int64_t features) {
  Specs checked{Schema(features), std::vector<HeldType>(features)};
  if (specs == nullptr && num_specs == 0) {
    if (names == nullptr) return checked;
    const auto given = RequiredArray(names, features, "options.feature_names");
    checked.schema = checked.schema.WithNames(CopyNames(given, "options.feature_names", ""));
    return checked;
  }
  if (names != nullptr)
    Fail(GBT_INVALID_ARGUMENT, "options has both feature_names and specs: give one");
  if (num_specs != features) {
    Fail(GBT_SHAPE_MISMATCH, "there are ", num_specs, " specs, but ", features, " features");
  }
  std::vector<const char*> spec_names;
  std::vector<std::shared_ptr<const Rules>> rules;
  for (const gbt_feature_spec& spec : RequiredArray(specs, num_specs, kSpecs)) {
    const int64_t feature = std::ssize(rules);
    rules.push_back(RulesOf(spec, feature));
    checked.types[feature] = HeldType(DomainNamed(spec.dtype));
    spec_names.push_back(spec.name);
  }
  checked.schema = Schema(std::move(rules));
  if (std::ranges::count(spec_names, nullptr) < features) {
    checked.schema = checked.schema.WithNames(CopyNames(spec_names, kSpecs, ".name"));
  }
  return checked;
}

std::shared_ptr<Resource> NewResource(int64_t features, const gbt_quantile_options& options) {
  CheckFeatureCount(features);
  const Budget budget = BudgetOf(options);
  const Resource::Settings settings{features, budget, MissingIdIn(options), options.exact};
  const int max_threads = CheckedMaxThreads(options.max_threads);
  const Specs specs =
      CheckedSpecs(options.feature_names, options.specs, options.num_specs, features);
  auto resource =
      std::make_shared<Resource>(settings, Driver(specs.schema, specs.types, settings.NewMethod()));
  resource->set_max_threads(max_threads);
  return resource;
}

std::shared_ptr<Resource> NewResourceFor(const gbt_batch& batch,
                                         const gbt_quantile_options& options) {
  if (options.feature_names != nullptr) {
    Fail(GBT_INVALID_ARGUMENT,
         "this call cannot know the length of options.feature_names: give the names in "
         "options.specs, with num_specs");
  }
  return NewResource(options.specs != nullptr ? options.num_specs : Table::CountFeatures(batch),
                     options);
}

std::span<const uint8_t> SavedBytes(const void* bytes, int64_t size) {
  return RequiredArray(static_cast<const uint8_t*>(bytes), size, "bytes");
}

gbt_buffer BufferOf(std::string_view text) {
  const gbt_buffer buffer = {new uint8_t[text.size()], std::ssize(text)};
  std::ranges::copy(text, buffer.data);
  return buffer;
}

}  // namespace gbt::capi
