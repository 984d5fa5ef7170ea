// Numbers saved in a width that many of them share, so that each takes one load or store and no
// branch. docs/format.md describes the forms.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

namespace gbt {

// An unsigned number in 0 to 8 bytes.
class Field {
 public:
  explicit Field(int64_t width)
      : width_(width), mask_(width == 0 ? 0 : ~uint64_t{0} << spare_bits()) {}

  static Field Holding(uint64_t largest) { return Field((std::bit_width(largest) + 7) / 8); }

  int64_t width() const { return width_; }
  int64_t spare_bits() const { return (64 - 8 * width_) % 64; }

  // This writes over what follows the field, up to 8 bytes in all, and returns the field's end.
  uint8_t* Put(uint64_t number, uint8_t* out) const {
    std::memcpy(out, &number, sizeof number);
    return out + width_;
  }

  // These read the 8 bytes that end where the field does. The first leaves it as the top ones.
  uint64_t GetHigh(const uint8_t* in) const {
    uint64_t word;
    std::memcpy(&word, in + width_ - sizeof word, sizeof word);
    return word & mask_;
  }
  uint64_t Get(const uint8_t* in) const { return GetHigh(in) >> spare_bits(); }

 private:
  int64_t width_;
  uint64_t mask_;
};

// A weight, as a whole number of up to 6 bytes, or as the top bytes of a float64 whose others are
// zero. Adding kBias to a whole weight makes it the low bytes of a float64, so both go one way.
class WeightField {
 public:
  static constexpr int64_t kLastWholeForm = 6;
  static constexpr int64_t kLastForm = kLastWholeForm + 8;

  class Chooser {
   public:
    // It is finite and not negative.
    void See(double weight) {
      const double biased = weight + kBias;
      bits_ |= BitsOf(weight);
      biased_bits_ |= BitsOf(biased);
      lost_bits_ |= BitsOf(weight - (biased - kBias));
    }

    // The field that holds all of them.
    WeightField Narrowest() const {
      const int64_t whole = Field::Holding(biased_bits_ ^ BitsOf(kBias)).width();
      // The shift drops the sign of a zero.
      if (lost_bits_ << 1 == 0 && whole <= kLastWholeForm) return WeightField(whole);
      return WeightField(kLastForm - std::countr_zero(bits_) / 8);
    }

   private:
    uint64_t bits_ = 0;
    uint64_t biased_bits_ = BitsOf(kBias);
    uint64_t lost_bits_ = 0;
  };

  explicit WeightField(int64_t form)
      : form_(form),
        field_(is_whole() ? form : form - kLastWholeForm),
        bias_(is_whole() ? kBias : 0) {}

  int64_t form() const { return form_; }
  int64_t width() const { return field_.width(); }

  uint8_t* Put(double weight, uint8_t* out) const {
    return field_.Put(BitsOf(weight + bias_) >> (is_whole() ? 0 : field_.spare_bits()), out);
  }

  // Unless the form is whole, this may give any float64.
  double Get(const uint8_t* in) const {
    const uint64_t bits = field_.GetHigh(in) >> (is_whole() ? field_.spare_bits() : 0);
    return std::bit_cast<double>(bits | BitsOf(bias_)) - bias_;
  }

 private:
  static constexpr double kBias = 0x1p52;
  static constexpr uint64_t BitsOf(double value) { return std::bit_cast<uint64_t>(value); }

  bool is_whole() const { return form_ <= kLastWholeForm; }

  int64_t form_;
  Field field_;
  double bias_;
};

}  // namespace gbt
