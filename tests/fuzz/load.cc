// Any bytes at all: only those with the right size and checksum load.
#include "tests/fuzz/invariants.h"
#include "tests/support/seal.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const gbt::test::Bytes bytes(data, data + size);
  EXPECT(!gbt::fuzz::LoadAndExercise(bytes) || bytes == gbt::test::Sealed(bytes));
  return 0;
}
