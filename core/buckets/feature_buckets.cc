#include "core/buckets/feature_buckets.h"

namespace gbt {

void FeatureBuckets::Save(Writer& writer) const {
  Vocabulary::Save(writer, vocabulary.get());
  if (vocabulary == nullptr) boundaries.Save(writer);
  writer.Flag(!shares.empty());
  if (!shares.empty()) writer.Weights(shares);
  writer.Flag(!std::isnan(missing_share));
  if (!std::isnan(missing_share)) writer.Weight(missing_share);
  writer.Optional(fitted);
}

FeatureBuckets FeatureBuckets::Load(Reader& reader, gbt_rule rule, int64_t feature) {
  FeatureBuckets loaded;
  if (reader.version() > 1) loaded.vocabulary = Vocabulary::Load(reader);
  if (loaded.vocabulary == nullptr) loaded.boundaries = Boundaries::Load(reader, feature);
  if (reader.version() == 1) return loaded;
  if (reader.Flag()) {
    loaded.shares.resize(loaded.Count(rule));
    reader.Weights(loaded.shares);
  }
  if (reader.Flag()) loaded.missing_share = reader.Weight();
  loaded.fitted = reader.Optional<KeyRange>();
  if (loaded.fitted) {
    const auto [min, max] = *loaded.fitted;
    const Domain domain = loaded.boundaries.domain();
    Reader::Expect(loaded.vocabulary == nullptr &&
                       CheckedSavedKey(min, domain) <= CheckedSavedKey(max, domain),
                   "a fitted range is empty, or is that of categories");
  }
  return loaded;
}

}  // namespace gbt
