// Measures how well the library shares its work among more threads than this machine has cores.
#pragma once

#include <functional>

namespace bench {

// In seconds of CPU time.
struct WorkAndSpan {
  double work;  // Of all threads.
  double span;  // Of the longest chain of steps that each wait for the one before.
};

// During the call, the library takes the machine to have so many cores.
WorkAndSpan MeasureWithCores(int cores, const std::function<void()>& call);

}  // namespace bench
