// save_samples FOLDER writes the samples there, to compare between CPUs and to seed the fuzzers.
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
  if (argc != 2) throw std::invalid_argument("usage: save_samples FOLDER");
  gbt::test::SkipUnlessOnRequestedTarget();
  const std::filesystem::path folder = argv[1];
  Write(gbt::test::SmallSamples(), folder / "small");
  Write(gbt::test::ResultsFrom({0, 200'000}), folder / "large");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
