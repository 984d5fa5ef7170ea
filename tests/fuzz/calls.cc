// Sequences of calls on two resources, sketches or exact, beside the rows that each has taken.
#include <array>
#include <cmath>
#include <deque>

#include "tests/fuzz/invariants.h"

namespace gbt::fuzz {
namespace {

using namespace test;

constexpr int64_t kMostRows = 40'000;

struct Batch {
  Batch(Input& input, std::span<const tensor_dtype> usual_types)
      // Large ones pass the sizes at which waiting rows are absorbed.
      : rows(input.OneIn(8) ? input.Between(4'000, 18'000) : input.Between(0, 40)),
        weighing(input.Between(0, 2)),
        weights(Array::Weights(input, weighing == 2 ? rows : weighing)),
        weight_view(weights.view()) {
    for (const tensor_dtype usual : usual_types) {
      arrays.push_back(Array::Values(input, input.OneIn(8) ? input.RealType() : usual, rows));
      columns.push_back(arrays.back().view());
    }
    weight_view.rank = weighing == 2 ? 1 : 0;
    batch = {.columns = columns.data(),
             .num_columns = std::ssize(columns),
             .weights = weighing > 0 ? &weight_view : nullptr};
    if (!input.OneIn(4)) return;
    for (const tensor_view& column : columns) {
      flags.push_back(Array::Values(input, TENSOR_BOOL, rows));
      described.push_back({.values = column, .valid = flags.back().view()});
    }
    batch.columns = nullptr;
    batch.described_columns = described.data();
  }

  Number value(int64_t row, int64_t feature) const {
    return flags.empty() || flags[feature][row] != 0 ? arrays[feature][row] : NAN;
  }

  Number weight(int64_t row) const { return weighing == 0 ? 1 : weights[weighing == 1 ? 0 : row]; }

  int64_t rows;
  int64_t weighing;  // No weights, one for all rows, or one each.
  Array weights;
  tensor_view weight_view;
  std::vector<Array> arrays;
  std::vector<tensor_view> columns;
  std::vector<Array> flags;  // Empty for plain columns.
  std::vector<gbt_column> described;
  gbt_batch batch;
};

using Batches = std::vector<const Batch*>;

int64_t RowsIn(const Batches& batches) {
  int64_t rows = 0;
  for (const Batch* batch : batches) rows += batch->rows;
  return rows;
}

struct Subject {
  Resource resource;
  Batches taken;            // For an exact resource, in its first pass.
  bool later_pass = false;  // Whether that has ended.
  Transaction open;         // It stays open across other calls.
  Batches uncommitted;
};

// The statistics, and the guarantee at a few values.
void CheckFeature(const Subject& subject, int64_t feature, bool exact) {
  std::vector<std::pair<Number, Number>> ranked;
  int64_t missing = 0;
  Number total = 0;
  for (const Batch* batch : subject.taken) {
    for (int64_t row = 0; row < batch->rows; ++row) {
      const Number value = batch->value(row, feature);
      missing += std::isnan(value) ? 1 : 0;
      if (std::isnan(value) || batch->weight(row) == 0) continue;
      total += ranked.emplace_back(value, batch->weight(row)).second;
    }
  }
  const gbt_feature_stats stats = Stats(subject.resource, feature);
  EXPECT(stats.rows == RowsIn(subject.taken) && stats.missing_rows == missing);
  EXPECT(stats.certified_error <= gbt_quantile_resource_epsilon(subject.resource));
  // Besides the certified error, this sum rounds, and so does a subnormal answer.
  const Number error = (stats.certified_error + 1e-14L) * total + 5e-324L;
  EXPECT(std::abs(stats.total_weight - total) <= error);
  if (ranked.empty()) return;
  EXPECT(NumberOf(stats.min) == std::ranges::min(ranked).first);
  EXPECT(NumberOf(stats.max) == std::ranges::max(ranked).first);
  if (exact) return;

  const Resource flushed = Clone(subject.resource);
  Flush(flushed, 2, {.mode = GBT_CUT_QUANTILES});
  const bool narrows = RoundingsOf(Snapshot(flushed))[feature] == Rounding::kAllToFloat32;
  const auto met = [=](Number number) { return narrows ? static_cast<float>(number) : number; };
  for (size_t i = 0; i < ranked.size(); i += 1 + ranked.size() / 4) {
    const Number point = ranked[i].first;
    gbt_value held = stats.max;
    if (held.dtype == TENSOR_INT64) {
      held.as.int64 = static_cast<int64_t>(point);
    } else if (held.dtype == TENSOR_UINT64) {
      held.as.uint64 = static_cast<uint64_t>(point);
    } else {
      held = {TENSOR_FLOAT64, {.real = static_cast<double>(point)}};
    }
    const tensor_view view = tensor_view_vector(&held.as, held.dtype, 1);
    double rank = 0;
    Call(gbt_quantile_resource_ranks, subject.resource, feature, &view, &rank);
    Number truth = 0;
    for (const auto& [value, weight] : ranked) truth += met(value) <= met(point) ? weight : 0;
    EXPECT(std::abs(rank - truth) <= error);
  }
}

class Session {
 public:
  explicit Session(Input& input)
      : input_(input),
        options_{.epsilon = input.Pick({0.1, 0.5, 0.99, 0.02, 0.0005}), .exact = input.OneIn(3)},
        types_(input.Between(1, 2)) {
    for (tensor_dtype& type : types_) type = input.RealType();
    specs_.resize(types_.size());
    for (gbt_feature_spec& spec : specs_) {
      if (input.OneIn(8))
        spec.dtype = input.Pick({TENSOR_FLOAT32, TENSOR_FLOAT64, TENSOR_INT64, TENSOR_UINT64});
    }
    options_.specs = specs_.data();
    options_.num_specs = features();
    for (Subject& subject : subjects_) subject.resource = Create(features(), options_);
  }

  void Run() {
    constexpr std::array kSteps = {
        &Session::AddBatch,  &Session::AddAll,           &Session::Merge,
        &Session::HandOver,  &Session::FlushOnce,        &Session::Fit,
        &Session::Reload,    &Session::Deserialize,      &Session::AddAgain,
        &Session::RunPasses, &Session::AddToTransaction, &Session::Commit,
        &Session::Reset};
    for (int step = 0; step < 12 && !input_.empty(); ++step) {
      Subject& subject = subjects_[input_.Between(0, 1)];
      if (RowsIn(subject.taken) > kMostRows) break;
      const Bytes before = Save(subject.resource);
      const bool accepted = (this->*kSteps[input_.Between(0, kSteps.size() - 1)])(subject);
      EXPECT(accepted || Save(subject.resource) == before);
    }
    for (const Subject& subject : subjects_) {
      CheckResource(subject.resource);
      for (int64_t i = 0; i < features(); ++i) CheckFeature(subject, i, options_.exact);
      if (gbt_quantile_resource_is_ready(subject.resource) && !batches_.empty()) {
        CheckIds(Snapshot(subject.resource), batches_.back().columns);
      }
    }
  }

 private:
  int64_t features() const { return std::ssize(types_); }
  const Batch* NewBatch() { return &batches_.emplace_back(input_, types_); }
  Subject& AnySubject() { return subjects_[input_.Between(0, 1)]; }
  gbt_flush_options FlushOptions() {
    return {.mode = input_.Pick({GBT_CUT_BALANCED, GBT_CUT_QUANTILES, GBT_CUT_BALANCED_OBSERVED}),
            .reset_streams = input_.OneIn(8)};
  }

  static bool Record(bool accepted, Subject& subject, Batches batches) {
    if (accepted && !subject.later_pass) {
      std::ranges::move(batches, std::back_inserter(subject.taken));
    }
    return accepted;
  }

  void RecordFlush(Subject& subject, const gbt_flush_options& options) const {
    const bool emptied =
        options.reset_streams && !gbt_quantile_resource_needs_pass(subject.resource);
    if (emptied) subject.taken.clear();
    subject.later_pass = options_.exact && !emptied;
  }

  // Each step returns whether its call was accepted.

  bool AddBatch(Subject& subject) {
    const Batch* batch = NewBatch();
    return Record(Accepts(gbt_quantile_resource_add, subject.resource, &batch->batch), subject,
                  {batch});
  }

  bool AddAgain(Subject& subject) { return AddFromSource(subject, subject.taken, false); }
  bool AddAll(Subject& subject) {
    const Batches batches = {NewBatch(), NewBatch()};
    return AddFromSource(subject, batches, input_.OneIn(4));
  }

  bool AddFromSource(Subject& subject, const Batches& batches, bool fails) {
    struct Source {
      Batches left;
      bool fails;
      Input& input;
    } source = {batches, fails, input_};
    const auto next = [](void* context, gbt_batch* batch, gbt_error* error) -> gbt_status {
      auto& [left, gives_up, input] = *static_cast<Source*>(context);
      if (left.empty()) {
        for (int i = 0; i < 4 && gives_up; ++i) error->message[i] = input.Bits(1);
        return gives_up ? GBT_INTERNAL : GBT_OK;
      }
      *batch = left.back()->batch;
      left.pop_back();
      return GBT_OK;
    };
    return Record(Accepts(gbt_quantile_resource_add_all, subject.resource, +next, &source), subject,
                  batches);
  }

  bool AddToTransaction(Subject& subject) {
    if (subject.open == nullptr) subject.open = Begin(subject.resource);
    const Batch* batch = NewBatch();
    if (Accepts(gbt_transaction_add, subject.open, &batch->batch))
      subject.uncommitted.push_back(batch);
    return false;  // The resource may not change yet.
  }

  bool Commit(Subject& subject) {
    return Record(Accepts(gbt_transaction_commit, std::exchange(subject.open, {})), subject,
                  std::exchange(subject.uncommitted, {}));
  }

  bool Reset(Subject& subject) {
    Call(gbt_quantile_resource_reset, subject.resource);
    subject.taken.clear();
    subject.later_pass = false;
    return true;
  }

  bool Merge(Subject& subject) {
    const Subject& other = AnySubject();
    return Record(Accepts(gbt_quantile_resource_merge, subject.resource, other.resource), subject,
                  other.taken);
  }

  bool HandOver(Subject& subject) {
    const Subject& other = AnySubject();
    Summaries summaries;
    return Accepts(gbt_quantile_resource_flush_summaries, Load(Save(other.resource)),
                   summaries.out()) &&
           Record(Accepts(gbt_quantile_resource_add_summaries, subject.resource,
                          ViewOf(summaries).data(), features()),
                  subject, other.taken);
  }

  bool FlushOnce(Subject& subject) {
    const gbt_flush_options options = FlushOptions();
    const bool accepted =
        Accepts(gbt_quantile_resource_flush, subject.resource, input_.Between(-1, 20), &options);
    if (accepted) RecordFlush(subject, options);
    return accepted;
  }

  bool Fit(Subject& subject) {
    const Batch* batch = NewBatch();
    const gbt_flush_options options = FlushOptions();
    const int64_t buckets = input_.Between(0, 255);
    Bucketizer fitted;
    Bucketizer expected;
    const bool accepted = Accepts(gbt_quantile_resource_fit_bucketizer, subject.resource,
                                  &batch->batch, buckets, &options, fitted.out());
    EXPECT(accepted == Accepts(gbt_bucketizer_fit, &batch->batch, buckets, &options_, &options,
                               expected.out()));
    if (!accepted) return false;
    EXPECT(Save(fitted) == Save(expected));
    subject.taken = {batch};
    RecordFlush(subject, options);
    return true;
  }

  bool Reload(Subject& subject) {
    subject.resource = input_.OneIn(2) ? Clone(subject.resource) : Load(Save(subject.resource));
    Accepts(gbt_quantile_resource_set_max_threads, subject.resource,
            static_cast<int32_t>(input_.Mostly(0, 3)));
    EXPECT(gbt_quantile_resource_piece_rows(subject.resource) > 0);
    subject.open = {};
    subject.uncommitted.clear();
    return false;  // Nor may this change anything.
  }

  bool Deserialize(Subject& subject) {
    const Batch* lists = NewBatch();
    return Accepts(gbt_quantile_resource_deserialize, subject.resource, lists->columns.data(),
                   features(), static_cast<gbt_rule>(input_.Between(0, 2)));
  }

  // Exact boundaries depend on the rows alone, and not on the calls that brought them.
  bool RunPasses(Subject& subject) {
    if (!options_.exact || subject.later_pass || RowsIn(subject.taken) == 0) return false;
    const gbt_flush_options options = {.mode = FlushOptions().mode};
    const int64_t buckets = input_.Between(2, 40);
    const auto finish = [&](gbt_quantile_resource* resource) {
      for (int pass = 1;
           Flush(resource, buckets, options), gbt_quantile_resource_needs_pass(resource); ++pass) {
        EXPECT(pass < 16);
        for (const Batch* batch : subject.taken) Add(resource, batch->batch);
      }
      return Save(Snapshot(resource));
    };
    const Resource fresh = Create(features(), options_);
    for (const Batch* batch : Batches(subject.taken.rbegin(), subject.taken.rend())) {
      Add(fresh, batch->batch);
    }
    EXPECT(finish(subject.resource) == finish(fresh));
    RecordFlush(subject, options);
    return true;
  }

  Input& input_;
  gbt_quantile_options options_;
  std::vector<tensor_dtype> types_;
  std::vector<gbt_feature_spec> specs_;
  std::deque<Batch> batches_;
  std::array<Subject, 2> subjects_;
};

}  // namespace
}  // namespace gbt::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  gbt::fuzz::Input input({data, size});
  gbt::fuzz::Session(input).Run();
  return 0;
}
