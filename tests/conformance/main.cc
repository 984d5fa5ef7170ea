// Runs files of conformance cases through the C API. README.md describes the cases.
#include <fstream>
#include <iostream>
#include <map>
#include <span>

#include "tests/conformance/case.h"
#include "tests/support/target.h"

namespace gbt::test {
namespace {

// Throws if the case fails.
void Run(const Json& test) {
  const std::map<std::string, void (*)(const Json&)> runners = {
      {"slice", RunSlice},         {"assign", RunAssign},      {"bucketize", RunBucketize},
      {"quantiles", RunQuantiles}, {"bins", RunBins},          {"fit", RunFit},
      {"table", RunTable},         {"add", RunUpdate},         {"gather", RunUpdate},
      {"scatter", RunUpdate},      {"scatter_add", RunUpdate}, {"export", RunExport},
      {"drift", RunDrift},
  };
  const auto runner = runners.find(test.at("op"));
  if (runner == runners.end()) throw std::logic_error("unknown op " + test.at("op").dump());
  const bool must_refuse = test.value("error", false);
  try {
    runner->second(test);
  } catch (const Refusal&) {
    if (must_refuse) return;
    throw;
  }
  if (must_refuse) throw std::logic_error("it was not refused");
}

struct Tally {
  int passed = 0;
  int failed = 0;
};

void RunFile(const char* path, Tally& tally) {
  std::ifstream file(path);
  int cases = 0;
  std::string line;
  for (int number = 1; std::getline(file, line); ++number) {
    if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
    ++cases;
    std::string name;
    try {
      const Json test = Json::parse(line);
      name = test.value("name", "");
      Run(test);
      ++tally.passed;
    } catch (const std::exception& failure) {
      std::cout << "FAILED " << name << " (" << path << ':' << number << "): " << failure.what()
                << '\n';
      ++tally.failed;
    }
  }
  if (cases > 0) return;
  std::cout << "FAILED " << path << (file.is_open() ? ": it has no cases\n" : ": cannot open it\n");
  ++tally.failed;
}

}  // namespace
}  // namespace gbt::test

int main(int argc, char** argv) {
  if (argc < 2) {
    std::cerr << "usage: conformance FILE...\n";
    return 2;
  }
  gbt::test::SkipUnlessOnRequestedTarget();
  gbt::test::Tally tally;
  for (const char* path : std::span(argv + 1, argc - 1)) gbt::test::RunFile(path, tally);
  std::cout << tally.passed << " passed, " << tally.failed << " failed\n";
  return tally.failed == 0 ? 0 : 1;
}
