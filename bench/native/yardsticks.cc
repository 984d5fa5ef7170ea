// What plain C++ does with a column-major float32 table, without gbtkit.
#include <array>
#include <cmath>
#include <cstring>
#include <thread>

#include "job.h"

namespace bench {
namespace {

// Keeps the compiler from dropping writes that nothing reads.
void Keep(const void* memory) { asm volatile("" : : "r"(memory) : "memory"); }

template <class T>
std::vector<T> ReadAs(const Job& job, const std::string& name) {
  const std::vector<std::byte> bytes = job.Read(name);
  std::vector<T> items = Buffer<T>(bytes.size() / sizeof(T));
  std::memcpy(items.data(), bytes.data(), items.size() * sizeof(T));
  return items;
}

std::vector<std::vector<float>> ReadBoundaries(const Job& job) {
  const std::vector<double> padded = ReadAs<double>(job, "boundaries");
  const int64_t buckets = job.Count("buckets");
  std::vector<std::vector<float>> lists(job.Count("features"));
  for (int64_t i = 0; i < std::ssize(padded); ++i) {
    if (!std::isnan(padded[i])) lists[i / buckets].push_back(static_cast<float>(padded[i]));
  }
  return lists;
}

void Memcpy(Job& job) {
  const std::vector<std::byte> from = job.Read("values");
  std::vector<std::byte> to = Buffer(from.size());
  const size_t threads = job.Count("threads");
  const auto copy_part = [&](size_t part) {
    const size_t begin = from.size() * part / threads;
    std::memcpy(&to[begin], &from[begin], from.size() * (part + 1) / threads - begin);
    Keep(to.data());
  };
  job.Time([&] {
    std::vector<std::thread> others;
    for (size_t part = 1; part < threads; ++part) others.emplace_back(copy_part, part);
    copy_part(0);
    for (std::thread& other : others) other.join();
  });
}

// A column at a time, in eight unrolled halvings.
void ScalarSearch(Job& job) {
  const std::vector<float> values = ReadAs<float>(job, "values");
  const std::vector<std::vector<float>> lists = ReadBoundaries(job);
  const size_t rows = job.Count("rows");
  std::vector<uint8_t> ids = Buffer<uint8_t>(values.size());
  job.Time([&] {
    const float* value = values.data();
    uint8_t* id = ids.data();
    for (const std::span<const float> edges : lists) {
      std::array<float, 256> padded;
      padded.fill(INFINITY);
      std::ranges::copy(edges.first(std::min(edges.size(), padded.size())), padded.begin());
      for (size_t row = 0; row < rows; ++row, ++value) {
        size_t below = 0;
#pragma GCC unroll 8
        for (size_t step = padded.size() / 2; step > 0; step /= 2) {
          below += static_cast<size_t>(padded[below + step - 1] < *value) * step;
        }
        *id++ = static_cast<uint8_t>(below);
      }
    }
    Keep(ids.data());
  });
}

// A row at a time, as a server would.
void LowerBound(Job& job) {
  const std::vector<float> columns = ReadAs<float>(job, "values");
  const std::vector<std::vector<float>> lists = ReadBoundaries(job);
  const size_t rows = job.Count("rows");
  std::vector<float> values(columns.size());
  for (size_t i = 0; i < values.size(); ++i) {
    values[i] = columns[i % lists.size() * rows + i / lists.size()];
  }
  std::vector<uint8_t> ids = Buffer<uint8_t>(values.size());
  job.Time([&] {
    const float* value = values.data();
    uint8_t* id = ids.data();
    for (size_t row = 0; row < rows; ++row) {
      for (const std::span<const float> edges : lists) {
        const auto edge = std::lower_bound(edges.begin(), edges.end() - 1, *value++);
        *id++ = static_cast<uint8_t>(edge - edges.begin());
      }
    }
    Keep(ids.data());
  });
}

}  // namespace

Jobs YardstickJobs() {
  return {{"memcpy", Memcpy}, {"scalar-search", ScalarSearch}, {"lower-bound", LowerBound}};
}

}  // namespace bench
