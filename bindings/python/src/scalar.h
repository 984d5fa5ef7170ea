// Single values, and the specs that hold them.
#pragma once

#include <deque>
#include <vector>

#include "call.h"

namespace gbt::python {

// Reads None, int, float, str and bytes itself, and borrows the text of the last two. For any other
// value it calls `encode`, which gives a number's type, unit and value.
gbt_scalar ScalarOf(nb::handle value, nb::handle encode);

// Text is a str where it is UTF-8, and bytes otherwise. A number is as `encode` gives it.
nb::object ObjectOf(const gbt_scalar& scalar);
nb::object ObjectOf(const gbt_value& value);

// The fields of a spec, in order.
nb::tuple ObjectOf(const gbt_feature_spec& spec);

// The reverse, for a tuple of specs whose lists are tuples too, so that no text can be freed.
class Specs {
 public:
  Specs(nb::tuple specs, nb::handle encode);
  Specs(const Specs&) = delete;
  Specs& operator=(const Specs&) = delete;

  const gbt_feature_spec* data() const { return specs_.empty() ? nullptr : specs_.data(); }
  int64_t size() const { return std::ssize(specs_); }

 private:
  nb::tuple owner_;
  std::vector<gbt_feature_spec> specs_;
  std::deque<std::vector<gbt_scalar>> scalars_;
  std::deque<std::vector<gbt_text>> texts_;
};

}  // namespace gbt::python
