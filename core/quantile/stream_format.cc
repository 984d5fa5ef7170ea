// A stream's part of the saved format.
#include <utility>

#include "core/quantile/stream.h"

namespace gbt {

[[gnu::flatten]] void Stream::Save(Writer& writer) const {
  writer.Varint(holders_.bits());
  writer.Varint(rows_);
  writer.Varint(missing_rows_);
  for (const double debt : {debts_.rounding, debts_.inherited, debts_.excess}) writer.Weight(debt);

  writer.Varint(summary_.size());
  uint64_t previous = 0;
  for (const Entry& entry : summary_) {
    writer.Varint(entry.key - std::exchange(previous, entry.key));
    for (const double weight : {entry.weight, entry.gap, entry.slack}) writer.Weight(weight);
  }

  writer.Varint(waiting_keys_.size());
  for (const int64_t key : waiting_keys_) {
    domain() == Domain::kFloat32 ? writer.Fixed(static_cast<int32_t>(key)) : writer.Fixed(key);
  }
  writer.Flag(!waiting_weights_.empty());
  for (const double weight : waiting_weights_) writer.Weight(weight);
}

[[gnu::flatten]] Stream Stream::Load(Reader& reader) {
  Stream stream;
  stream.holders_ = Holders(reader.Integer(1, Holders::kAll, "a feature's types"));
  stream.rows_ = reader.Integer(0, INT64_MAX, "a row count");
  stream.missing_rows_ = reader.Integer(0, stream.rows_, "a count of missing rows");
  stream.debts_ = {reader.Weight(), reader.Weight(), reader.Weight()};
  const auto checked = [&](int64_t key) {
    Reader::Expect(HoldsKey(stream.holders_, key), "a value is not of its feature's type");
    return key;
  };
  const auto positive = [](double weight) {
    Reader::Expect(weight > 0, "a ranked value has no weight");
    return weight;
  };

  Summary& summary = stream.summary_;
  summary.resize(reader.Count(4));
  uint64_t key = 0;
  for (size_t i = 0; i < summary.size(); ++i) {
    key += reader.Varint();
    summary[i] = {checked(static_cast<int64_t>(key)), positive(reader.Weight()), reader.Weight(),
                  reader.Weight()};
    Reader::Expect(i == 0 || summary[i - 1].key < summary[i].key, "a summary is out of order");
  }
  Reader::Expect(summary.empty() || (summary[0].uncertainty() == 0 && summary.back().slack == 0),
                 "a summary's ends are uncertain");

  stream.waiting_keys_.resize(reader.Count(4));
  for (int64_t& waiting : stream.waiting_keys_) {
    waiting = checked(stream.domain() == Domain::kFloat32 ? reader.Fixed<int32_t>()
                                                          : reader.Fixed<int64_t>());
  }
  if (reader.Flag()) stream.waiting_weights_.resize(stream.waiting_keys_.size());
  for (double& weight : stream.waiting_weights_) weight = positive(reader.Weight());

  // The margin is for rounding: these sums are not taken in the order that the rows came in.
  constexpr double kMargin = 1.001;
  Reader::Expect(stream.Weight() <= kMargin * kMaxTotalWeight, "a total weight overflows");
  // Merging keeps this true, and so no uncertainty can overflow.
  Reader::Expect(WorstUncertainty(summary) <= kMargin * TotalWeight(summary),
                 "a rank is less certain than the total weight allows");
  return stream;
}

}  // namespace gbt
