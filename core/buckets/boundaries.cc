#include "core/buckets/boundaries.h"

#include "core/schema/held_type.h"
#include "core/table/column.h"
#include "core/tensor/view.h"
#include "gbtkit/bucketizer.h"

namespace gbt {

template <class T, class Make>
void Boundaries::Fill(int64_t size, const Make& make) {
  size_ = static_cast<int32_t>(size);
  values_.resize(size * sizeof(T));
  for (int64_t i = 0; i < size; ++i) reinterpret_cast<T*>(values_.data())[i] = make(i);
}

Boundaries::Boundaries(Domain domain, std::span<const int64_t> keys, Rounding rounding)
    : domain_(domain), rounding_(rounding) {
  simd::VisitDomain(domain, [&]<class T>(T) {
    Fill<T>(std::ssize(keys), [&](int64_t i) { return simd::ValueOf<T>(keys[i]); });
  });
}

Boundaries::Boundaries(const tensor_view& list, int64_t feature)
    : domain_(DomainFor(list.dtype)), rounding_(HeldType::Of(list.dtype).rounding()) {
  CheckListedValues(list, "boundaries", feature);
  if (list.shape[0] > GBT_MAX_BUCKETS) {
    Fail(GBT_LIMIT_EXCEEDED, Culprit{.feature = feature}, "boundaries[", feature, "] has ",
         list.shape[0], " values, past the limit of ", GBT_MAX_BUCKETS);
  }
  simd::VisitDomain(domain_, [&]<class T>(T) {
    simd::VisitRealType(list.dtype, [&]<class From>(From) {
      Fill<T>(list.shape[0], [&](int64_t i) {
        return simd::ConvertValue<T>(static_cast<const From*>(list.data)[i * list.strides[0]]);
      });
    });
  });
  CheckOrder(feature);
}

int64_t Boundaries::key(int64_t index) const {
  return simd::VisitDomain(domain_, [&]<class T>(T) -> int64_t {
    return simd::KeyOf(reinterpret_cast<const T*>(values_.data())[index]);
  });
}

tensor_view Boundaries::View() const { return VectorView(values_.data(), DtypeOf(domain_), size_); }

void Boundaries::Save(Writer& writer) const {
  writer.Varint(DtypeOf(domain_));
  writer.Varint(static_cast<uint64_t>(rounding_));
  writer.Varint(size_);
  writer.Bytes(values_.data(), values_.size());
}

Boundaries Boundaries::Load(Reader& reader, int64_t feature) {
  const auto dtype = static_cast<tensor_dtype>(reader.Integer(0, TENSOR_FLOAT64, "a type"));
  Boundaries loaded;
  loaded.domain_ = DomainFor(dtype);
  Reader::Expect(DtypeOf(loaded.domain_) == dtype, "boundaries have a type that none are held in");
  if (reader.version() > 1) {
    constexpr auto kLast = static_cast<int64_t>(Rounding::kAllToFloat32);
    loaded.rounding_ = static_cast<Rounding>(reader.Integer(0, kLast, "a kind of rounding"));
  }
  loaded.size_ = static_cast<int32_t>(reader.Integer(0, GBT_MAX_BUCKETS, "a count of boundaries"));
  const auto bytes = reader.Bytes(loaded.size_ * SizeOf(dtype));
  loaded.values_.assign(bytes.begin(), bytes.end());
  loaded.CheckOrder(feature);
  return loaded;
}

void Boundaries::CheckOrder(int64_t feature) const {
  for (int64_t i = 0; i < size_; ++i) {
    if (!IsValueKey(key(i), domain_)) {
      Fail(GBT_INVALID_ARGUMENT, Culprit{.feature = feature}, "the boundaries of feature ", feature,
           " hold NaN at index ", i);
    }
    if (i > 0 && key(i) < key(i - 1)) {
      Fail(GBT_INVALID_ARGUMENT, Culprit{.feature = feature}, "the boundaries of feature ", feature,
           " decrease at index ", i, ": ", ValueText(key(i), domain_), " after ",
           ValueText(key(i - 1), domain_));
    }
  }
}

}  // namespace gbt
