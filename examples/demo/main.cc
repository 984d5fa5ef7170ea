// Streams a table into gbtkit, and shows what it learned about each column.
#include <array>
#include <chrono>
#include <cstdio>
#include <print>
#include <span>
#include <string_view>

#include "calls.h"
#include "report.h"
#include "table.h"

namespace {

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

constexpr int64_t kBuckets = 255;

// Its features pick their columns from a batch by name, and ignore the others.
Resource CreateResource(std::span<const char* const> names) {
  gbt_quantile_options options{};
  options.feature_names = names.data();
  Resource resource;
  Call(gbt_quantile_resource_create, std::ssize(names), &options, std::out_ptr(resource));
  return resource;
}

// The columns whose types gbtkit takes, found by offering it each one alone.
std::vector<const char*> ReadableColumns(const Table& table, const gbt_batch* batch) {
  std::vector<const char*> names;
  for (const std::string& name : table.names) {
    gbt_error error;
    const Resource trial = CreateResource(std::array{name.c_str()});
    if (gbt_quantile_resource_add(trial.get(), batch, &error) == GBT_TYPE_MISMATCH) {
      std::println(stderr, "note: {} is left out: {}", name, error.message);
    } else {
      names.push_back(name.c_str());
    }
  }
  if (names.empty()) throw std::runtime_error("no column is of a type that has buckets");
  return names;
}

void Run(Table& table, Clock::time_point start) {
  const gbt_batch* batch = table.Next();
  if (batch == nullptr) throw std::runtime_error("there are no rows");
  const Resource resource = CreateResource(ReadableColumns(table, batch));

  Milliseconds in_gbtkit{};
  const auto timed = [&](auto function, auto... args) {
    const Clock::time_point before = Clock::now();
    Call(function, resource.get(), args...);
    in_gbtkit += Clock::now() - before;
  };
  for (Clock::time_point last_report = Clock::now(); batch != nullptr; batch = table.Next()) {
    timed(gbt_quantile_resource_add, batch);
    if (Clock::now() - last_report >= std::chrono::seconds(1)) {
      std::println(stderr, "{:3.0f}% read", 100 * table.ShareRead());
      last_report = Clock::now();
    }
  }
  timed(gbt_quantile_resource_flush, kBuckets, nullptr);

  PrintFeatures(resource.get());
  std::println("Took {:.0f} ms, of which {:.1f} ms in gbtkit {} on the {} target.",
               Milliseconds(Clock::now() - start).count(), in_gbtkit.count(), gbt_version(),
               gbt_simd_target());
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc > 3 || (argc > 2 && std::string_view(argv[2]).size() != 1) ||
      (argc > 1 && argv[1][0] == '-')) {
    std::println(stderr,
                 "usage: demo [FILE [SEPARATOR]]\nFILE is CSV or Parquet. SEPARATOR is one "
                 "character, and by default is found from the file.");
    return 2;
  }
  const Clock::time_point start = Clock::now();
  const auto separator = argc > 2 ? std::optional(argv[2][0]) : std::nullopt;
  Run(*(argc > 1 ? OpenFile(argv[1], separator) : GenerateTable()), start);
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s: %s\n", argc > 1 ? argv[1] : "demo", failure.what());
  return 1;
}
