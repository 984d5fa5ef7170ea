#include "gbtkit/dlpack.h"

#include <array>
#include <functional>

#include "tests/unit/pointers.h"
#include "tests/unit/support.h"

namespace gbt::test {
namespace {

constexpr std::array<int64_t, 2> kShape = {2, 3};

TEST_CASE("every type goes out under its DLPack code, and comes back") {
  constexpr std::array kCodes = {kDLBool,   kDLInt,   kDLInt,   kDLInt,     kDLInt,
                                 kDLUInt,   kDLUInt,  kDLUInt,  kDLUInt,    kDLFloat,
                                 kDLBfloat, kDLFloat, kDLFloat, kDLComplex, kDLComplex};
  for (tensor_dtype dtype = TENSOR_BOOL; dtype <= TENSOR_COMPLEX128; ++dtype) {
    Variable variable;
    REQUIRE_OK(tensor_variable_create(dtype, 2, kShape.data(), variable.out(), error));
    DLManagedTensorVersioned* managed = nullptr;
    REQUIRE_OK(tensor_variable_to_dlpack(variable, &managed, error));
    CHECK_EQ(managed->version.major, 1);
    CHECK_EQ(managed->flags, 0);
    CHECK_EQ(managed->dl_tensor.dtype.code, kCodes[dtype - 1]);
    CHECK_EQ(managed->dl_tensor.dtype.bits, 8 * tensor_dtype_size(dtype));
    tensor_view own;
    tensor_view back;
    REQUIRE_OK(tensor_variable_view(variable, &own, error));
    REQUIRE_OK(tensor_view_from_dlpack(&managed->dl_tensor, &back, error));
    CHECK_EQ(back.data, own.data);
    CHECK_EQ(back.dtype, dtype);
    CHECK(std::array{back.shape[0], back.shape[1], back.strides[0], back.strides[1]} ==
          std::array<int64_t, 4>{2, 3, 3, 1});
    managed->deleter(managed);
  }
}

TEST_CASE("exports outlive their variable and each other") {
  // So large that freeing it unmaps it.
  constexpr int64_t kSize = 1 << 26;
  Variable variable;
  REQUIRE_OK(tensor_variable_create(TENSOR_UINT8, 1, &kSize, variable.out(), error));
  DLManagedTensorVersioned* first = nullptr;
  DLManagedTensor* second = nullptr;
  REQUIRE_OK(tensor_variable_to_dlpack(variable, &first, error));
  REQUIRE_OK(tensor_variable_to_dlpack_unversioned(variable, &second, error));
  variable = {};
  static_cast<uint8_t*>(first->dl_tensor.data)[kSize - 1] = 7;
  first->deleter(first);
  CHECK_EQ(second->dl_tensor.shape[0], kSize);
  CHECK_EQ(static_cast<uint8_t*>(second->dl_tensor.data)[kSize - 1], 7);
  second->deleter(second);
}

TEST_CASE("a variable over borrowed memory is not exported") {
  std::array<float, 2> memory{};
  const tensor_view view = VectorOf(memory);
  Variable variable;
  REQUIRE_OK(tensor_variable_wrap(&view, variable.out(), error));
  DLManagedTensorVersioned* managed = nullptr;
  CHECK_REFUSED(tensor_variable_to_dlpack(variable, &managed, error), GBT_FAILED_PRECONDITION,
                "wraps");
  CHECK_REFUSED(tensor_variable_to_dlpack(nullptr, &managed, error), GBT_INVALID_ARGUMENT,
                "variable");
  CHECK(managed == nullptr);
}

TEST_CASE("an export refuses null and misaligned pointers") {
  Variable variable;
  REQUIRE_OK(tensor_variable_create(TENSOR_INT8, 0, nullptr, variable.out(), error));
  DLManagedTensorVersioned* versioned = nullptr;
  CheckPointers(tensor_variable_to_dlpack, variable.get(), &versioned);
  versioned->deleter(versioned);
  DLManagedTensor* unversioned = nullptr;
  CheckPointers(tensor_variable_to_dlpack_unversioned, variable.get(), &unversioned);
  unversioned->deleter(unversioned);
}

TEST_CASE("a tensor is viewed at its byte offset, and a bad one is refused") {
  std::array<float, 32> memory{};
  std::array<int64_t, 17> shape = {2, 3};
  const DLTensor good{memory.data(), {kDLCPU, 0}, 2, {kDLFloat, 32, 1}, shape.data(), nullptr, 8};
  tensor_view view;
  REQUIRE_OK(tensor_view_from_dlpack(&good, &view, error));
  CHECK_EQ(view.data, &memory[2]);
  CHECK_EQ(view.strides[0], 3);

  CheckPointers(tensor_view_from_dlpack, &good, &view);
  const auto check = [&](const std::function<void(DLTensor&)>& damage, gbt_status code,
                         const char* text) {
    DLTensor tensor = good;
    damage(tensor);
    CHECK_REFUSED(tensor_view_from_dlpack(&tensor, &view, error), code, text);
    CHECK_EQ(view.data, &memory[2]);
  };
  check([](auto& t) { t.device.device_type = kDLCUDA; }, GBT_INVALID_ARGUMENT, "device type 2");
  check([](auto& t) { t.dtype.lanes = 4; }, GBT_TYPE_MISMATCH, "4 lanes");
  check([](auto& t) { t.dtype.bits = 8; }, GBT_TYPE_MISMATCH, "8 bits");
  check([](auto& t) { t.ndim = 17; }, GBT_LIMIT_EXCEEDED, "rank 17");
  check([](auto& t) { t.ndim = -1; }, GBT_INVALID_ARGUMENT, "-1");
  check([](auto& t) { t.shape = nullptr; }, GBT_INVALID_ARGUMENT, "tensor.shape is NULL");
  check([](auto& t) { t.data = nullptr; }, GBT_INVALID_ARGUMENT, "data is NULL");
  check([](auto& t) { t.byte_offset = 2; }, GBT_INVALID_ARGUMENT, "misaligned");
  check([](auto& t) { t.byte_offset = UINT64_MAX - 3; }, GBT_OUT_OF_RANGE, "byte_offset");
}

}  // namespace
}  // namespace gbt::test
