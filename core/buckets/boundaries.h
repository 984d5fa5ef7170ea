#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/format/format.h"
#include "core/schema/comparison.h"
#include "gbtkit/tensor.h"

namespace gbt {

// One feature's list of values: none is NaN, and none is below the one before.
class Boundaries {
 public:
  Boundaries() = default;
  Boundaries(Domain domain, std::span<const int64_t> keys, Rounding rounding);

  // Copies a caller's list, and refuses a bad one.
  Boundaries(const tensor_view& list, int64_t feature);

  Domain domain() const { return domain_; }
  Rounding rounding() const { return rounding_; }
  int64_t size() const { return size_; }
  int64_t key(int64_t index) const;
  tensor_view View() const;

  Comparison ComparisonWith(tensor_dtype input) const { return {input, domain_, rounding_}; }

  void Save(Writer& writer) const;
  static Boundaries Load(Reader& reader, int64_t feature);

 private:
  template <class T, class Make>
  void Fill(int64_t size, const Make& make);
  void CheckOrder(int64_t feature) const;

  Domain domain_ = Domain::kFloat32;
  Rounding rounding_ = Rounding::kFloatsToFloat32;
  int32_t size_ = 0;
  std::vector<uint8_t> values_;  // Not keys, which would lose the sign of a zero.
};

}  // namespace gbt
