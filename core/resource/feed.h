// Sharing the rows of a table among threads, on their way to each feature's accumulator.
#pragma once

#include <span>

#include "core/accumulator/method.h"

namespace gbt {

// The features are prepared for the table, which the method has admitted.
void Feed(const Table& table, const Method& method, std::span<Feature> features, int max_threads);

}  // namespace gbt
