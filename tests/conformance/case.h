// One function per `op`. It returns if the answers match, throws Refusal if the library refused and
// changed nothing, and throws anything else on a failure.
#pragma once

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#include "tests/support/call.h"

namespace gbt::test {

using Json = nlohmann::json;

void RunSlice(const Json& test);
void RunAssign(const Json& test);
void RunBucketize(const Json& test);
void RunQuantiles(const Json& test);
void RunBins(const Json& test);

// Floats that JSON cannot spell come as strings.
template <class T>
std::vector<T> Numbers(const Json& list) {
  std::vector<T> numbers;
  for (const Json& item : list) {
    numbers.push_back(std::is_floating_point_v<T> && item.is_string()
                          ? static_cast<T>(std::stod(item.get<std::string>()))
                          : item.get<T>());
  }
  return numbers;
}

template <class T>
void ExpectEqual(const std::string& what, const std::vector<T>& got, const std::vector<T>& wanted) {
  if (got.size() != wanted.size()) {
    throw std::logic_error(what + " has " + std::to_string(got.size()) + " items, not " +
                           std::to_string(wanted.size()));
  }
  const auto [ours, theirs] = std::ranges::mismatch(got, wanted);
  if (ours == got.end()) return;
  throw std::logic_error(what + "[" + std::to_string(ours - got.begin()) + "] is " +
                         Json(*ours).dump() + ", not " + Json(*theirs).dump());
}

// Runs `step`, and lets a refusal through only if `state()` is as it was.
template <class State, class Step>
void AllOrNothing(const State& state, const Step& step) {
  const auto before = state();
  try {
    step();
  } catch (const Refusal& refusal) {
    if (state() == before) throw;
    throw std::logic_error(std::string("a refused call changed its handle: ") + refusal.what());
  }
}

}  // namespace gbt::test
