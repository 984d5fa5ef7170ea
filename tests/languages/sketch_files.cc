// The C API's side of sketches.py, which describes the arguments.
#include <fstream>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <limits>

#include "tests/support/resource.h"

namespace gbt::test {
namespace {

Resource LoadFile(const char* path) {
  std::ifstream file(path, std::ios::binary);
  return Load(Bytes(std::istreambuf_iterator<char>(file), {}));
}

void SaveFile(const Resource& resource, const char* path) {
  std::ofstream file(path, std::ios::binary);
  for (const uint8_t byte : Save(resource)) file.put(static_cast<char>(byte));
}

void Sketch(const char* out, int64_t features) {
  const std::vector<float> values(std::istream_iterator<float>(std::cin), {});
  const Resource resource = Create(features);
  Add(resource, MatrixOf(values, features));
  SaveFile(resource, out);
}

void Merge(const char* out, int64_t buckets, std::span<char*> paths) {
  const Resource merged = LoadFile(paths.front());
  for (const char* path : paths.subspan(1)) {
    Call(gbt_quantile_resource_merge, merged, LoadFile(path));
  }
  Flush(merged, buckets);
  SaveFile(merged, out);
  std::cout << std::setprecision(std::numeric_limits<float>::max_digits10);
  for (int64_t feature = 0; feature < gbt_quantile_resource_num_features(merged); ++feature) {
    for (const float boundary : Boundaries<float>(merged, feature)) std::cout << boundary << ' ';
    std::cout << '\n';
  }
}

}  // namespace
}  // namespace gbt::test

int main(int argc, char** argv) try {
  const std::string mode = argc > 1 ? argv[1] : "";
  if (mode == "--sketch" && argc == 4) {
    gbt::test::Sketch(argv[2], std::stoll(argv[3]));
  } else if (mode == "--merge" && argc > 4) {
    gbt::test::Merge(argv[2], std::stoll(argv[3]), std::span(argv, argc).subspan(4));
  } else {
    throw std::invalid_argument("usage: --sketch OUT FEATURES, or --merge OUT BUCKETS IN...");
  }
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
