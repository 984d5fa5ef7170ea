// Facts about element types.
#pragma once

#include <array>
#include <cstdint>

#include "gbtkit/tensor.h"

namespace gbt {

struct DtypeInfo {
  const char* name;
  int8_t size;
  int8_t alignment;
};

inline constexpr std::array<DtypeInfo, 16> kDtypes = {{
    {"unknown", 0, 1},
    {"bool", 1, 1},
    {"int8", 1, 1},
    {"int16", 2, 2},
    {"int32", 4, 4},
    {"int64", 8, 8},
    {"uint8", 1, 1},
    {"uint16", 2, 2},
    {"uint32", 4, 4},
    {"uint64", 8, 8},
    {"float16", 2, 2},
    {"bfloat16", 2, 2},
    {"float32", 4, 4},
    {"float64", 8, 8},
    {"complex64", 8, 4},
    {"complex128", 16, 8},
}};

constexpr const DtypeInfo& InfoOf(tensor_dtype dtype) {
  return kDtypes[static_cast<uint32_t>(dtype) < kDtypes.size() ? dtype : 0];
}
constexpr int64_t SizeOf(tensor_dtype dtype) { return InfoOf(dtype).size; }
constexpr const char* NameOf(tensor_dtype dtype) { return InfoOf(dtype).name; }

}  // namespace gbt
