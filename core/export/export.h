// A bucketizer as text. gbtkit/export.h says what each of these gives.
#pragma once

#include <cstdint>
#include <string>

#include "core/buckets/bucketizer.h"
#include "gbtkit/export.h"

namespace gbt {

std::string JsonOf(const Bucketizer& bucketizer);
std::string SqlOf(const Bucketizer& bucketizer, int64_t feature, gbt_sql_dialect dialect,
                  const char* column);
std::string LightGbmBinsOf(const Bucketizer& bucketizer);
std::string CatBoostBordersOf(const Bucketizer& bucketizer);

}  // namespace gbt
