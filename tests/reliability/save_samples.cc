// save_samples SMALL [LARGE] writes the samples to those folders: as fixtures, to seed the fuzzers
// and to compare between CPUs.
#include <filesystem>
#include <fstream>
#include <iostream>

#include "tests/reliability/samples.h"
#include "tests/support/target.h"

namespace {

void Write(const gbt::test::Samples& samples, const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  for (const auto& [name, bytes] : samples) {
    std::ofstream file;
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file.open(folder / (name + ".bin"), std::ios::binary);
    file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    file.close();
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2 && argc != 3) throw std::invalid_argument("usage: save_samples SMALL [LARGE]");
  gbt::test::SkipUnlessOnRequestedTarget();
  Write(gbt::test::SmallSamples(), argv[1]);
  if (argc == 3) Write(gbt::test::ResultsFrom({0, 200'000}), argv[2]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
