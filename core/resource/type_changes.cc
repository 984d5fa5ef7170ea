#include "core/resource/type_changes.h"

#include "core/table/runs.h"

namespace gbt {
namespace {

// Shows each feature's ranked values, in the input's own domain, to its viewer if it has one.
// Viewer is HeldType or Counterexamples. Absent entries are zeros, which every domain holds.
template <class Viewer>
class ValueSink final : public RunSink {
 public:
  ValueSink(const Table& table, std::span<Viewer* const> viewers)
      : table_(table), viewers_(viewers) {}

  bool wants(int64_t feature) const override { return viewers_[feature] != nullptr; }
  Domain domain(int64_t feature) const override { return DomainFor(table_.dtype(feature)); }
  void Take(const Run& run, RankedRows<int32_t> ranked) override { Show(run.feature, ranked); }
  void Take(const Run& run, RankedRows<int64_t> ranked) override { Show(run.feature, ranked); }
  void Take(const Run& /*run*/, const CategoryRows& /*rows*/) override {}
  void TakeAbsent(const Run& /*run*/, int64_t /*key*/, std::span<const double> /*terms*/) override {
  }

 private:
  template <class Key>
  void Show(int64_t feature, RankedRows<Key> ranked) {
    if (wants(feature)) viewers_[feature]->See(ranked.key_span(), domain(feature));
  }

  const Table& table_;
  std::span<Viewer* const> viewers_;
};

template <class Viewer>
void ShowValues(const Table& table, const std::vector<Viewer*>& viewers, int max_threads) {
  ValueSink<Viewer> sink(table, viewers);
  ReadRuns(table, ThreadsFor(table, max_threads), sink);
}

void ShowKeptValues(const Feature& feature, Counterexamples& counterexamples) {
  Workspace workspace;
  counterexamples.See<int64_t>(feature.accumulator->Keys(workspace), feature.type.domain());
}

}  // namespace

std::vector<TypeChange> TypeChangesFor(const Table& table, std::span<const Feature> features,
                                       bool fixed, int max_threads) {
  std::vector<TypeChange> changes;
  if (table.rows() == 0) return changes;
  bool needs_values = false;
  for (int64_t i = 0; i < table.features(); ++i) {
    const tensor_dtype input = table.dtype(i);
    const HeldType& held = features[i].type;
    if (held.AlreadyTakes(input) || table.categories(i) != nullptr) continue;
    changes.push_back({i, (fixed ? held.Fixed() : held).JoinedWith(HeldType::Of(input))});
    needs_values |= changes.back().type.NeedsValuesOf(input);
  }
  if (needs_values) {
    std::vector<HeldType*> types(features.size());
    for (auto& [i, type] : changes) types[i] = type.NeedsValuesOf(table.dtype(i)) ? &type : nullptr;
    ShowValues(table, types, max_threads);
  }
  for (const auto& [i, type] : changes) {
    if (type.is_possible()) continue;
    Counterexamples counterexamples(type.candidates());
    std::vector<Counterexamples*> viewers(features.size());
    viewers[i] = &counterexamples;
    ShowValues(table, viewers, max_threads);
    ShowKeptValues(features[i], counterexamples);
    counterexamples.Refuse(i);
  }
  if (fixed) changes.clear();
  return changes;
}

HeldType MergedType(const Feature& ours, const Feature& theirs, int64_t index) {
  const HeldType type = ours.type.JoinedWith(theirs.type);
  if (type.is_possible()) return type;
  Counterexamples counterexamples(type.candidates());
  ShowKeptValues(theirs, counterexamples);
  ShowKeptValues(ours, counterexamples);
  counterexamples.Refuse(index);
}

void RefineTicks(Feature& feature, gbt_unit from, const Schema& schema, int64_t index,
                 SumScale scale) {
  Workspace workspace;
  const std::vector<int64_t> keys = feature.accumulator->Keys(workspace);
  if (keys.empty()) return;
  const gbt_unit to = schema.unit(index);
  // Each value must be a whole number of ticks, as int64 holds them, and so must each product.
  const HeldType type = feature.type.JoinedWith(HeldType(Domain::kInt64));
  const Culprit culprit{.feature = index};
  if (!type.is_possible()) {
    Fail(GBT_TYPE_MISMATCH, culprit, schema.Title(index), " does not hold its ", NameOfUnit(from),
         " as int64, and so cannot convert them to ", NameOfUnit(to));
  }
  const TickConverter convert(from, to);
  for (const int64_t key : {std::ranges::min(keys), std::ranges::max(keys)}) {
    if (Number{feature.type.domain(), key}.AsInt64().and_then(convert)) continue;
    Fail(GBT_LIMIT_EXCEEDED, culprit, schema.Title(index), " holds the ", NameOfUnit(from), " ",
         ValueText(key, feature.type.domain()), ", which overflows ", NameOfUnit(to));
  }
  feature.type = type;
  feature.accumulator->Prepare(Domain::kInt64, scale, workspace);
  feature.As<NumberAccumulator>().Multiply(convert.factor(), workspace);
}

}  // namespace gbt
