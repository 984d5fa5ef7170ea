// A stream's part of the saved format.
#include <algorithm>
#include <utility>

#include "core/format/field.h"
#include "core/simd/ties.h"
#include "core/sketch/stream.h"

namespace gbt {
namespace {

// Load does not add weights in the order that the rows came in.
constexpr double kRoundingMargin = 1.001;

// Saves keys as their distance from the least of them.
class KeyField {
 public:
  static KeyField Save(Writer& writer, int64_t least, int64_t most) {
    const Field field = Field::Holding((static_cast<uint64_t>(most) - least) | 1);
    writer.Varint(field.width());
    writer.Fixed(least);
    return {field, static_cast<uint64_t>(least)};
  }
  static KeyField Load(Reader& reader) {
    return {Field(reader.Integer(1, 8, "a key's width")), reader.Fixed<uint64_t>()};
  }

  int64_t width() const { return field_.width(); }
  uint8_t* Put(int64_t key, uint8_t* out) const { return field_.Put(key - least_, out); }
  int64_t Get(const uint8_t* in) const { return static_cast<int64_t>(least_ + field_.Get(in)); }

 private:
  KeyField(Field field, uint64_t least) : field_(field), least_(least) {}

  Field field_;
  uint64_t least_;
};

void SaveSummary(Writer& writer, std::span<const Entry> summary) {
  writer.Varint(summary.size());
  if (summary.empty()) return;
  WeightField::Chooser weights;
  WeightField::Chooser gaps;
  WeightField::Chooser slacks;
  for (const Entry& entry : summary) {
    weights.See(entry.weight);
    gaps.See(entry.gap);
    slacks.See(entry.slack);
  }
  const KeyField key = KeyField::Save(writer, summary.front().key, summary.back().key);
  const WeightField weight = writer.FieldFor(weights);
  const WeightField gap = writer.FieldFor(gaps);
  const WeightField slack = writer.FieldFor(slacks);
  uint8_t* out =
      writer.Append(summary.size() * (key.width() + weight.width() + gap.width() + slack.width()));
  for (const Entry& entry : summary) {
    out = key.Put(entry.key, out);
    out = weight.Put(entry.weight, out);
    out = gap.Put(entry.gap, out);
    out = slack.Put(entry.slack, out);
  }
}

Summary LoadSummary(Reader& reader) {
  const int64_t size = reader.Count(2);
  if (size == 0) return {};
  const KeyField key = KeyField::Load(reader);
  const WeightField weight = reader.FieldOfWeights();
  const WeightField gap = reader.FieldOfWeights();
  const WeightField slack = reader.FieldOfWeights();
  const uint8_t* in =
      reader.Bytes(size * (key.width() + weight.width() + gap.width() + slack.width())).data();
  const auto next = [&](const auto& field) {
    return field.Get(std::exchange(in, in + field.width()));
  };
  Summary summary(size);
  for (Entry& entry : summary) entry = {next(key), next(weight), next(gap), next(slack)};
  return summary;
}

void CheckSummary(std::span<const Entry> summary, Domain domain) {
  if (summary.empty()) return;
  double total = 0;
  double worst = 0;
  for (const Entry* previous = nullptr; const Entry& entry : summary) {
    Reader::Expect(previous == nullptr || previous->key < entry.key, "a summary is out of order");
    Reader::Expect(entry.weight > 0, "a ranked value has no weight");
    Reader::Expect(entry.gap >= 0 && entry.slack >= 0, "a weight is negative or not finite");
    total += entry.gap + entry.weight;
    worst = std::max(worst, entry.uncertainty());
    previous = &entry;
  }
  CheckedSavedKey(summary.front().key, domain);
  CheckedSavedKey(summary.back().key, domain);
  Reader::Expect(summary.front().uncertainty() == 0 && summary.back().slack == 0,
                 "a summary's ends are uncertain");
  // Merging keeps this true, and so no uncertainty can overflow.
  Reader::Expect(worst <= kRoundingMargin * total,
                 "a rank is less certain than the total weight allows");
}

void SaveWaitingKeys(Writer& writer, std::span<const int64_t> keys) {
  writer.Varint(keys.size());
  if (keys.empty()) return;
  const auto [least, most] = simd::EndsOf(keys.data(), std::ssize(keys));
  const KeyField field = KeyField::Save(writer, least, most);
  uint8_t* out = writer.Append(keys.size() * field.width());
  for (const int64_t key : keys) out = field.Put(key, out);
}

std::vector<int64_t> LoadWaitingKeys(Reader& reader, Domain domain) {
  std::vector<int64_t> keys(reader.Count(1));
  if (keys.empty()) return keys;
  const KeyField field = KeyField::Load(reader);
  const uint8_t* in = reader.Bytes(keys.size() * field.width()).data();
  for (int64_t& key : keys) {
    key = CheckedSavedKey(field.Get(std::exchange(in, in + field.width())), domain);
  }
  return keys;
}

}  // namespace

void Stream::Save(Writer& writer, Workspace& /*workspace*/) const {
  writer.Varint(rows_);
  writer.Varint(missing_rows_);
  for (const double error : {carried_.rounding, carried_.inherited, carried_.excess}) {
    writer.Weight(error);
  }
  SaveSummary(writer, summary_);
  SaveWaitingKeys(writer, waiting_.keys());
  writer.Flag(!waiting_.weights().empty());
  if (!waiting_.weights().empty()) writer.Weights(waiting_.weights());
}

std::unique_ptr<Stream> Stream::Load(Reader& reader, const Budget& budget, Domain domain) {
  auto stream = std::make_unique<Stream>(budget, domain);
  stream->rows_ = reader.Integer(0, INT64_MAX, "a row count");
  stream->missing_rows_ = reader.Integer(0, stream->rows_, "a count of missing rows");
  stream->carried_ = {reader.Weight(), reader.Weight(), reader.Weight()};
  stream->summary_ = LoadSummary(reader);
  CheckSummary(stream->summary_, domain);
  std::vector<int64_t> keys = LoadWaitingKeys(reader, domain);
  std::vector<double> weights;
  if (reader.Flag()) {
    weights.resize(keys.size());
    reader.Weights(weights);
    Reader::Expect(std::ranges::count(weights, 0) == 0, "a ranked value has no weight");
  }
  stream->waiting_ = {std::move(keys), std::move(weights)};
  Reader::Expect(stream->Weight() <= kRoundingMargin * kMaxTotalWeight, "a total weight overflows");
  return stream;
}

}  // namespace gbt
