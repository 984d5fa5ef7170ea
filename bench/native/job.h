// The runner's side of the protocol in ../README.md, and the clock.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <span>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "buffer.h"
#include "gbtkit/gbtkit.h"

namespace bench {

// Calls a C function with an error as its last argument, and throws if it fails.
template <class Function, class... Args>
void Check(Function function, Args... args) {
  gbt_error error;
  if (function(args..., &error) != GBT_OK) throw std::runtime_error(error.message);
}

template <class Call>
double Seconds(const Call& call) {
  const auto start = std::chrono::steady_clock::now();
  call();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

class Job {
 public:
  explicit Job(const std::string& line);

  bool Has(const std::string& name) const { return fields_.contains(name); }
  const std::string& Text(const std::string& name) const;
  int64_t Count(const std::string& name) const { return std::stoll(Text(name)); }
  std::vector<int64_t> Counts(const std::string& name) const;  // With spaces between them.
  double Real(const std::string& name) const { return std::stod(Text(name)); }
  tensor_dtype Dtype(const std::string& name) const;

  // The contents of the file that a field names.
  std::vector<std::byte> Read(const std::string& name) const;
  void Write(const std::string& file, std::span<const std::byte> bytes) const;

  template <class T>
  void Reply(const std::string& name, const T& value) {
    reply_ << '\t' << name << '=' << value;
  }
  std::string reply() const { return reply_.str(); }

  // Repeats `call` until the budget is spent, and replies with its best time.
  template <class Call>
  void Time(const Call& call) {
    constexpr double kShortestSample = 1e-4;  // Quicker calls are grouped, to hide the clock.
    double best = std::numeric_limits<double>::infinity();
    double left = Real("budget");
    int64_t calls = 1;
    for (int samples = 0; samples < 2 || left > 0;) {
      const double seconds = Seconds([&] {
        for (int64_t i = 0; i < calls; ++i) call();
      });
      left -= seconds;
      if (seconds < kShortestSample) {
        calls *= 2;
      } else {
        best = std::min(best, seconds / static_cast<double>(calls));
        ++samples;
      }
    }
    Reply("seconds", best);
  }

 private:
  std::map<std::string, std::string> fields_;
  std::ostringstream reply_;
};

// Each file's jobs, by name.
using Jobs = std::map<std::string, std::function<void(Job&)>>;
Jobs TableJobs();
Jobs NamedJobs();
Jobs SparseJobs();
Jobs MemoryJobs();
Jobs SliceJobs();
Jobs EigenJobs();
Jobs YardstickJobs();

}  // namespace bench
