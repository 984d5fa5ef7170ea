#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include "tests/support/target.h"

int main(int argc, char** argv) {
  gbt::test::SkipUnlessOnRequestedTarget();
  return doctest::Context(argc, argv).run();
}
