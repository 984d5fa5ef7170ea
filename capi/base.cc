#include "gbtkit/base.h"

#include <array>

#include "core/simd/target.h"

const char* gbt_status_name(gbt_status status) {
  static constexpr std::array kNames = {
      "GBT_OK",
      "GBT_INVALID_ARGUMENT",
      "GBT_TYPE_MISMATCH",
      "GBT_SHAPE_MISMATCH",
      "GBT_OUT_OF_RANGE",
      "GBT_LIMIT_EXCEEDED",
      "GBT_FAILED_PRECONDITION",
      "GBT_CORRUPT_DATA",
      "GBT_UNSUPPORTED_VERSION",
      "GBT_OUT_OF_MEMORY",
      "GBT_SOURCE_FAILED",
      "GBT_INTERNAL",
  };
  return static_cast<uint32_t>(status) < kNames.size() ? kNames[status] : "unknown";
}

void gbt_buffer_free(gbt_buffer* buffer) {
  if (buffer == nullptr) return;
  delete[] buffer->data;
  *buffer = {};
}

const char* gbt_version() { return GBT_VERSION; }

int32_t gbt_version_number() { return GBT_VERSION_NUMBER; }

const char* gbt_simd_target() { return gbt::simd::TargetName(gbt::simd::ActiveTarget()); }
