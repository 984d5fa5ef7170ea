// One feature's state, and what is done to all of a resource's alike.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/accumulator/accumulator.h"
#include "core/base/function_ref.h"
#include "core/schema/held_type.h"

namespace gbt {

struct Feature {
  Feature Clone() const { return {type, accumulator->Clone()}; }
  Feature Blank() const { return {type, accumulator->Blank()}; }

  // The accumulator, whose class the caller knows.
  template <class Class>
  Class& As() const {
    return static_cast<Class&>(*accumulator);
  }

  HeldType type;  // Of a numeric feature.
  std::unique_ptr<Accumulator> accumulator;
};

// Runs body(i, workspace) for each feature, on as many threads as their sizes are worth.
void ForEachFeature(std::span<const Feature> features, int max_threads,
                    FunctionRef<void(int64_t, Workspace&)> body);

void SaveFeatures(Writer& writer, std::span<const Feature> features);

// Reads each feature's type, and calls load(index, type) to read its accumulator.
std::vector<Feature> LoadFeatures(
    Reader& reader, int64_t count,
    FunctionRef<std::unique_ptr<Accumulator>(int64_t, const HeldType&)> load);

}  // namespace gbt
