// One function per `op`. It returns if the answers match, throws Refusal if the library refused and
// changed nothing, and throws anything else on a failure.
#pragma once

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#include "tests/support/call.h"

namespace gbt::test {

using Json = nlohmann::json;

void RunSlice(const Json& test);
void RunAssign(const Json& test);
void RunUpdate(const Json& test);  // add, gather, scatter and scatter_add
void RunBucketize(const Json& test);
void RunQuantiles(const Json& test);
void RunBins(const Json& test);
void RunFit(const Json& test);
void RunTable(const Json& test);
void RunExport(const Json& test);
void RunDrift(const Json& test);

// Fits a case as `table` does, and checks the model that each route gives.
void FitTable(const Json& test, void (*check)(const Json&, const Bucketizer&));

inline tensor_slice SliceOfText(const std::string& text) {
  tensor_slice slice{};
  Call(tensor_slice_parse, text.c_str(), &slice);
  return slice;
}

// Calls visit(T{}) for the type that a case's `dtype` names.
template <class Visit>
auto VisitDtype(const std::string& dtype, const Visit& visit) {
  if (dtype == "f32") return visit(float{});
  if (dtype == "f64") return visit(double{});
  if (dtype == "i8") return visit(int8_t{});
  if (dtype == "i16") return visit(int16_t{});
  if (dtype == "i32") return visit(int32_t{});
  if (dtype == "i64") return visit(int64_t{});
  if (dtype == "u8") return visit(uint8_t{});
  if (dtype == "u16") return visit(uint16_t{});
  if (dtype == "u32") return visit(uint32_t{});
  if (dtype == "u64") return visit(uint64_t{});
  throw std::logic_error("unknown dtype " + dtype);
}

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

// To 1e-9. NaN equals NaN.
inline void ExpectNear(const std::string& what, const std::vector<double>& got,
                       const std::vector<double>& wanted) {
  const auto is_near = [](double a, double b) {
    return std::abs(a - b) <= 1e-9 || (std::isnan(a) && std::isnan(b));
  };
  if (!std::ranges::equal(got, wanted, is_near)) ExpectEqual(what, got, wanted);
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
