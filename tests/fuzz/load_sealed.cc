// Forged bytes, with the right size and checksum: whatever loads must work.
#include "tests/fuzz/invariants.h"
#include "tests/support/seal.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  gbt::fuzz::LoadAndExercise(gbt::test::Sealed({data, data + size}));
  return 0;
}
