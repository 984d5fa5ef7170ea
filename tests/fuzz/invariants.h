// What holds of every handle, wherever its state came from.
#pragma once

#include "core/schema/comparison.h"
#include "tests/fuzz/expect.h"
#include "tests/fuzz/input.h"
#include "tests/support/resource.h"

namespace gbt::fuzz {

Number NumberOf(const gbt_value& value);

// How each feature compares, which only the saved bytes say.
std::vector<Rounding> RoundingsOf(const gbt_bucketizer* bucketizer);

// Checks the ids of one column for each feature against a count of the boundaries below each value.
void CheckIds(const gbt_bucketizer* bucketizer, std::span<const tensor_view> columns);

// It is saved and loaded without change, and its boundaries are in order and give the right ids.
// So do its thresholds and categories, and it can be printed and exported.
void CheckBucketizer(const gbt_bucketizer* bucketizer);

// It is saved and loaded without change, and its answers agree with each other.
void CheckResource(const gbt_quantile_resource* resource);

// CheckResource, after each of several calls on a copy.
void Exercise(const gbt_quantile_resource* resource);

// Loads the bytes as either kind of handle, and exercises what loads. Returns whether one did.
bool LoadAndExercise(std::span<const uint8_t> bytes);

}  // namespace gbt::fuzz
