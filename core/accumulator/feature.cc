#include "core/accumulator/feature.h"

#include "core/base/parallel.h"

namespace gbt {

void ForEachFeature(std::span<const Feature> features, int max_threads,
                    FunctionRef<void(int64_t, Workspace&)> body) {
  constexpr int64_t kItemsPerThread = 1 << 13;
  int64_t items = 0;
  for (const Feature& feature : features) items += feature.accumulator->size() + 8;
  const int threads = ThreadsFor(items / kItemsPerThread, max_threads);
  std::vector<Workspace> workspaces(threads);
  ParallelFor(std::ssize(features), threads,
              [&](int64_t i, int worker) { body(i, workspaces[worker]); });
}

void SaveFeatures(Writer& writer, std::span<const Feature> features) {
  Workspace workspace;
  for (const Feature& feature : features) {
    feature.type.Save(writer);
    feature.accumulator->Save(writer, workspace);
  }
}

std::vector<Feature> LoadFeatures(
    Reader& reader, int64_t count,
    FunctionRef<std::unique_ptr<Accumulator>(int64_t, const HeldType&)> load) {
  std::vector<Feature> features;
  Workspace workspace;
  while (std::ssize(features) < count) {
    HeldType type = HeldType::Load(reader);
    std::unique_ptr<Accumulator> accumulator = load(std::ssize(features), type);
    type.SeeSaved(accumulator->Keys(workspace), reader);
    features.push_back({type, std::move(accumulator)});
  }
  return features;
}

}  // namespace gbt
