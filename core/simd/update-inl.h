// How to update one contiguous block: an *operation* for each Update, and a *way* for each range of
// sizes. A way touches no byte outside its block. Where two of its pieces overlap, both are
// computed before either is stored, so no lane is added to twice.
#if defined(GBT_SIMD_UPDATE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GBT_SIMD_UPDATE_INL_H
#undef GBT_SIMD_UPDATE_INL_H
#else
#define GBT_SIMD_UPDATE_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "core/simd/loop_nest.h"
#include "core/simd/update.h"

HWY_BEFORE_NAMESPACE();
namespace gbt::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// ---- Operations ----
//
// Piece<kBytes> holds that many bytes, from kLaneBytes up to a vector. Combine gives the new value
// of a piece from its old one and the source's.

template <class Lane, int64_t kBytes>
using Lanes = hn::Vec<hn::FixedTag<Lane, kBytes / sizeof(Lane)>>;

struct Replace {
  static constexpr int64_t kLaneBytes = 1;
  template <int64_t kBytes>
  using Piece = std::conditional_t<kBytes <= 8, hwy::UnsignedFromSize<std::min<size_t>(kBytes, 8)>,
                                   Lanes<uint8_t, kBytes>>;

  template <class V>
  static HWY_INLINE V Combine(V /*old*/, V value) {
    return value;
  }
};

template <class Lane>
struct AddIntegers {
  static constexpr int64_t kLaneBytes = sizeof(Lane);
  template <int64_t kBytes>
  using Piece = std::conditional_t<kBytes == kLaneBytes, Lane, Lanes<Lane, kBytes>>;

  static HWY_INLINE Lane Combine(Lane old, Lane value) { return static_cast<Lane>(old + value); }

  template <class V>
  static HWY_INLINE V Combine(V old, V value) {
    return hn::Add(old, value);
  }
};

template <class Lane>
struct AddFloats {
  static constexpr int64_t kLaneBytes = sizeof(Lane);
  template <int64_t kBytes>
  using Piece = Lanes<Lane, kBytes>;

  // Which NaN a sum gives depends on the CPU, and on the order that the compiler puts its terms in.
  template <class V>
  static HWY_INLINE V Combine(V old, V value) {
    const V sum = hn::Add(old, value);
    const V nan = hn::Set(hn::DFromV<V>(), std::numeric_limits<Lane>::quiet_NaN());
    return hn::IfThenElse(hn::IsNaN(sum), nan, sum);
  }
};

// The half types are added as float32. That has more than twice their precision, so rounding its
// sum again gives the exact sum rounded once (Figueroa, "When is double rounding innocuous?",
// 1995).
struct AddHalves {
  static constexpr int64_t kLaneBytes = 2;
  template <int64_t kBytes>
  using Piece = Lanes<uint16_t, kBytes>;
};

struct AddFloat16 : AddHalves {
  template <class V>
  static HWY_INLINE V Combine(V old, V value) {
    return WithOneNan(Sum(hn::DFromV<V>(), old, value));
  }

  template <class V>
  static HWY_INLINE V WithOneNan(V bits) {
    const hn::DFromV<V> d;
    const hn::RebindToSigned<decltype(d)> signed_d;
    const auto sum = hn::BitCast(signed_d, bits);
    const auto is_nan = hn::Gt(hn::And(sum, hn::Set(signed_d, 0x7FFF)), hn::Set(signed_d, 0x7C00));
    return hn::BitCast(d, hn::IfThenElse(is_nan, hn::Set(signed_d, 0x7E00), sum));
  }

  template <class D>
  static HWY_INLINE hn::Vec<D> Sum(D d, hn::Vec<D> a, hn::Vec<D> b) {
    if constexpr (D().MaxBytes() == HWY_MAX_BYTES) {
      const hn::Half<D> half;
      return hn::Combine(d, Sum(half, hn::UpperHalf(half, a), hn::UpperHalf(half, b)),
                         Sum(half, hn::LowerHalf(a), hn::LowerHalf(b)));
    } else {
      const hn::Rebind<hwy::float16_t, D> halves;
      return hn::BitCast(d, hn::DemoteTo(halves, hn::Add(Widened(halves, a), Widened(halves, b))));
    }
  }

  template <class D, class V>
  static HWY_INLINE auto Widened(D halves, V bits) {
    const hn::Rebind<float, D> d;
    const auto wide = hn::PromoteTo(d, hn::BitCast(halves, bits));
    if constexpr (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2) return wide;
    // Without an instruction for it, Highway reads infinities and NaNs as numbers from 2^16 up.
    const auto special = hn::Ge(hn::Abs(wide), hn::Set(d, 65536));
    return hn::Or(wide, hn::IfThenElseZero(special, hn::Inf(d)));
  }
};

struct AddBfloat16 : AddHalves {
  // A bfloat16 is the upper half of a float32, so each word holds two, and neither need move far.
  template <class V>
  static HWY_INLINE V Combine(V old, V value) {
    const hn::DFromV<V> d;
    const hn::FixedTag<uint32_t, (hn::MaxLanes(decltype(d)()) + 1) / 2> words;
    const auto a = hn::ResizeBitCast(words, old);
    const auto b = hn::ResizeBitCast(words, value);
    const auto upper_half = hn::Set(words, 0xFFFF0000);
    const auto lower = RoundedSum(hn::ShiftLeft<16>(a), hn::ShiftLeft<16>(b));
    const auto upper = RoundedSum(hn::And(a, upper_half), hn::And(b, upper_half));
    return hn::ResizeBitCast(d, hn::OrAnd(hn::ShiftRight<16>(lower), upper, upper_half));
  }

 private:
  // In the upper half of each word, with ties to even.
  template <class V>
  static HWY_INLINE V RoundedSum(V a, V b) {
    const hn::DFromV<V> d;
    const hn::RebindToFloat<decltype(d)> floats;
    const V sum =
        hn::BitCast(d, AddFloats<float>::Combine(hn::BitCast(floats, a), hn::BitCast(floats, b)));
    const V odd = hn::And(hn::ShiftRight<16>(sum), hn::Set(d, 1));
    return hn::Add(hn::Add(sum, hn::Set(d, 0x7FFF)), odd);
  }
};

// Returns visit(Operation()).
template <class Visit>
HWY_INLINE auto WithOperation(Update update, const Visit& visit) {
  switch (update) {
    case Update::kAdd8:
      return visit(AddIntegers<uint8_t>());
    case Update::kAdd16:
      return visit(AddIntegers<uint16_t>());
    case Update::kAdd32:
      return visit(AddIntegers<uint32_t>());
    case Update::kAdd64:
      return visit(AddIntegers<uint64_t>());
    case Update::kAddFloat16:
      return visit(AddFloat16());
    case Update::kAddBfloat16:
      return visit(AddBfloat16());
    case Update::kAddFloat32:
      return visit(AddFloats<float>());
    case Update::kAddFloat64:
      return visit(AddFloats<double>());
    default:
      return visit(Replace());
  }
}

// ---- Ways ----
//
// Run updates one block, whose size is kFixedBytes unless that is 0.

template <class Piece>
HWY_INLINE Piece LoadPiece(const std::byte* at) {
  if constexpr (std::is_arithmetic_v<Piece>) {
    Piece piece = 0;
    std::memcpy(&piece, at, sizeof piece);
    return piece;
  } else {
    return hn::LoadU(hn::DFromV<Piece>(), reinterpret_cast<const hn::TFromV<Piece>*>(at));
  }
}

template <class Piece>
HWY_INLINE void StorePiece(Piece piece, std::byte* at) {
  if constexpr (std::is_arithmetic_v<Piece>) {
    std::memcpy(at, &piece, sizeof piece);
  } else {
    hn::StoreU(piece, hn::DFromV<Piece>(), reinterpret_cast<hn::TFromV<Piece>*>(at));
  }
}

template <class Operation, int64_t kBytes>
HWY_INLINE auto Combined(const std::byte* out, const std::byte* in) {
  using Piece = Operation::template Piece<kBytes>;
  if constexpr (std::is_same_v<Operation, AddFloat16> && kBytes == HWY_MAX_BYTES) {
    // Loading each half takes less than splitting the whole.
    using Half = Operation::template Piece<kBytes / 2>;
    const auto sum = [&](int64_t at) HWY_ATTR {
      return Operation::Sum(hn::DFromV<Half>(), LoadPiece<Half>(out + at),
                            LoadPiece<Half>(in + at));
    };
    return Operation::WithOneNan(hn::Combine(hn::DFromV<Piece>(), sum(kBytes / 2), sum(0)));
  } else {
    return Operation::Combine(LoadPiece<Piece>(out), LoadPiece<Piece>(in));
  }
}

template <class Operation, int64_t kBytes>
struct OnePiece {
  static constexpr int64_t kFixedBytes = kBytes;

  static HWY_INLINE void Run(std::byte* out, const std::byte* in, int64_t /*block*/) {
    StorePiece(Combined<Operation, kBytes>(out, in), out);
  }
};

// A pixel, which takes longer to get into a vector than to add.
struct AddThreeBytes {
  static constexpr int64_t kFixedBytes = 3;

  static HWY_INLINE void Run(std::byte* out, const std::byte* in, int64_t /*block*/) {
    const std::array bytes = {in[0], in[1], in[2]};
    for (int i = 0; i < 3; ++i) OnePiece<AddIntegers<uint8_t>, 1>::Run(out + i, &bytes[i], 1);
  }
};

// From kBytes to twice that.
template <class Operation, int64_t kBytes>
struct TwoPieces {
  static constexpr int64_t kFixedBytes = 0;

  static HWY_INLINE void Run(std::byte* out, const std::byte* in, int64_t block) {
    const auto first = Combined<Operation, kBytes>(out, in);
    const auto last = Combined<Operation, kBytes>(out + (block - kBytes), in + (block - kBytes));
    StorePiece(first, out);
    StorePiece(last, out + (block - kBytes));
  }
};

inline constexpr int64_t kVector = HWY_MAX_BYTES;

// A long block can prefetch another as it goes, by calling prefetch(at) with an offset in each
// cache line. This one prefetches nothing.
struct NoPrefetch {
  HWY_INLINE void operator()(int64_t /*at*/) const {}
};

// Stores pairs of vectors from `begin` to `end`, which is two vectors or more from `out`.
// combined(i) is the new vector at out + i.
template <class Combine, class Prefetch = NoPrefetch>
HWY_INLINE void StorePairs(std::byte* out, int64_t begin, int64_t end, const Combine& combined,
                           const Prefetch& prefetch = {}) {
  const int64_t last_pair = end - 2 * kVector;
  const auto last_but_one = combined(last_pair);
  const auto last = combined(last_pair + kVector);
#pragma GCC unroll 1
  for (int64_t i = begin; i < last_pair; i += 2 * kVector) {
    for (int64_t line = 0; line < 2 * kVector; line += kCacheLine) prefetch(i + line);
    const auto one = combined(i);
    const auto other = combined(i + kVector);
    StorePiece(one, out + i);
    StorePiece(other, out + i + kVector);
  }
  for (int64_t line = 0; line < 2 * kVector; line += kCacheLine) prefetch(last_pair + line);
  prefetch(end - 1);
  StorePiece(last_but_one, out + last_pair);
  StorePiece(last, out + last_pair + kVector);
}

// The same with aligned stores, as far as each must start at a multiple of `period`, a power of
// two. That costs one more, which a block of kBytesToAlign repays.
inline constexpr int64_t kBytesToAlign = 512;

template <class Combine, class Prefetch = NoPrefetch>
HWY_INLINE void StoreAlignedPairs(std::byte* out, int64_t block, int64_t period,
                                  const Combine& combined, const Prefetch& prefetch = {}) {
  const auto misalignment = static_cast<int64_t>(reinterpret_cast<uintptr_t>(out) % kVector);
  const auto first = combined(0);
  prefetch(0);
  StorePairs(out, (kVector - misalignment) & -period, block, combined, prefetch);
  StorePiece(first, out);
}

// Two vectors or more.
template <class Operation, bool kAligns>
struct ManyPieces {
  static constexpr int64_t kFixedBytes = 0;

  template <class Prefetch = NoPrefetch>
  static HWY_INLINE void Run(std::byte* out, const std::byte* in, int64_t block,
                             const Prefetch& prefetch = {}) {
    const auto combined = [&](int64_t i)
                              HWY_ATTR { return Combined<Operation, kVector>(out + i, in + i); };
    kAligns ? StoreAlignedPairs(out, block, 1, combined, prefetch)
            : StorePairs(out, 0, block, combined, prefetch);
  }
};

// A vector or more, for a source that starts below the block and overlaps it.
template <class Operation>
struct Downwards {
  static constexpr int64_t kFixedBytes = 0;

  static HWY_INLINE void Run(std::byte* out, const std::byte* in, int64_t block) {
    const int64_t last_start = block - kVector;
    const auto first = Combined<Operation, kVector>(out, in);
    const auto last = Combined<Operation, kVector>(out + last_start, in + last_start);
    const auto misalignment =
        static_cast<int64_t>(reinterpret_cast<uintptr_t>(out + last_start) % kVector);
#pragma GCC unroll 4
    for (int64_t i = last_start - misalignment; i > 0; i -= kVector) {
      StorePiece(Combined<Operation, kVector>(out + i, in + i), out + i);
    }
    StorePiece(first, out);
    StorePiece(last, out + last_start);
  }
};

struct Memmove {
  static constexpr int64_t kFixedBytes = 0;
  // From this on, the C library's tuning for the cache is worth a call.
  static constexpr int64_t kLeastBytes = int64_t{8} << 10;

  static HWY_INLINE void Run(std::byte* out, const std::byte* in, int64_t block) {
    std::memmove(out, in, block);
  }
};

// Returns visit(Way()) for the way that suits blocks of this size.
template <class Operation, int64_t kBytes = Operation::kLaneBytes, class Visit>
HWY_INLINE auto WithWay(int64_t block, const Visit& visit) {
  if (block == kBytes) return visit(OnePiece<Operation, kBytes>());
  if constexpr (kBytes == kVector) {
    if (block <= 2 * kVector) return visit(TwoPieces<Operation, kVector>());
    if (block < kBytesToAlign) return visit(ManyPieces<Operation, false>());
    if constexpr (std::is_same_v<Operation, Replace>) {
      if (block >= Memmove::kLeastBytes) return visit(Memmove());
    }
    return visit(ManyPieces<Operation, true>());
  } else {
    if constexpr (kBytes == 2 && std::is_same_v<Operation, AddIntegers<uint8_t>>) {
      if (block == 3) return visit(AddThreeBytes());
    } else if constexpr (kBytes > Operation::kLaneBytes) {
      if (block < 2 * kBytes) return visit(TwoPieces<Operation, kBytes>());
    }
    return WithWay<Operation, 2 * kBytes>(block, visit);
  }
}

}  // namespace gbt::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
