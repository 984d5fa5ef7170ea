// The checksum, the forms of a weight, and what load asks of a stream's fields.
#include "core/format/format.h"

#include <cfloat>

#include "core/base/crc32c.h"
#include "tests/unit/samples.h"

namespace gbt::test {
namespace {

Bytes Finished(Writer writer) {
  gbt_buffer buffer = std::move(writer).Finish();
  Bytes bytes(buffer.data, buffer.data + buffer.size);
  gbt_buffer_free(&buffer);
  return bytes;
}

TEST_CASE("the checksum is CRC-32C at every size") {
  const Bytes digits = {'1', '2', '3', '4', '5', '6', '7', '8', '9'};
  CHECK(Crc32c(digits) == 0xE3069283);

  std::mt19937_64 random(1);
  Bytes bytes;
  uint32_t bit_by_bit = ~0U;
  while (bytes.size() < 1000) {
    REQUIRE(Crc32c(bytes) == ~bit_by_bit);
    bit_by_bit ^= bytes.emplace_back(random());
    for (int bit = 0; bit < 8; ++bit) bit_by_bit = bit_by_bit >> 1 ^ (bit_by_bit & 1) * 0x82F63B78;
  }
}

TEST_CASE("weights load as they were, from the least width that holds them all") {
  const std::vector<std::pair<std::vector<double>, size_t>> cases = {
      {{0, -0.0}, 0},      {{1, 255}, 1},        {{0, 256}, 2},       {{0x1p48 - 1}, 6},
      {{0x1p48}, 2},       {{0x1p52 - 1, 1}, 8}, {{0x1p53, 3}, 2},    {{0.5, -0.0, 3}, 2},
      {{0.1F, 7}, 5},      {{0.1, 0}, 8},        {{DBL_TRUE_MIN}, 8}, {{DBL_MAX, 1}, 8},
      {{0x1p-1007, 0}, 1}, {{0x1p-60, 1}, 2},    {{0x1p1009}, 1}};
  const size_t envelope = Finished(Writer(SavedKind::kResource)).size();
  for (const auto& [weights, width] : cases) {
    const double first = weights[0];
    CAPTURE(first);
    Writer writer(SavedKind::kResource);
    writer.Weights(weights);
    const Bytes bytes = Finished(std::move(writer));
    CHECK(bytes.size() == envelope + 1 + weights.size() * width);
    std::vector<double> loaded(weights.size());
    Reader(bytes, SavedKind::kResource).Weights(loaded);
    CHECK((loaded == weights));
  }
}

// A resource of one float32 feature, written field by field as docs/format.md says.
struct Forgery {
  using Fields = std::array<double, 4>;  // Key, weight, gap, slack.

  int lossless_types = 3;
  int input_kinds = 1;
  int key_width = 8;
  int form = 14;
  std::vector<Fields> entries = {{0, 1, 0, 0}, {0x3F800000, 1, 2, 1}, {0x40000000, 1, 2, 0}};
  std::vector<std::pair<int64_t, double>> waiting = {{0x40400000, 0.5}, {0x40800000, 1}, {0, 1}};

  gbt_status Load(gbt_error* error) const {
    Writer writer(SavedKind::kResource);
    const auto write = [&](std::initializer_list<int64_t> varints) {
      for (const int64_t varint : varints) writer.Varint(varint);
    };
    write({1});
    writer.Fixed(0.1);
    write({0, 0, 0, 0, 1, 0});
    write({lossless_types, lossless_types, input_kinds, 0});
    write({10, 0, 0, 0, 0, std::ssize(entries), key_width});
    writer.Fixed(int64_t{0});
    write({form, form, form});
    for (const Fields& entry : entries) {
      writer.Fixed(static_cast<int64_t>(entry[0]));
      writer.Fixed(std::array{entry[1], entry[2], entry[3]});
    }
    write({std::ssize(waiting), key_width});
    writer.Fixed(int64_t{0});
    for (const auto& row : waiting) writer.Fixed(row.first);
    write({1, form});
    for (const auto& row : waiting) writer.Fixed(row.second);
    write({0});
    const Bytes bytes = Finished(std::move(writer));
    Resource resource;
    return gbt_quantile_resource_load(bytes.data(), std::ssize(bytes), resource.out(), error);
  }
};

#define CHECK_MALFORMED(change, problem)                          \
  do {                                                            \
    Forgery forged;                                               \
    change;                                                       \
    CHECK_REFUSED(forged.Load(error), GBT_CORRUPT_DATA, problem); \
  } while (false)

TEST_CASE("load checks every field of a stream") {
  REQUIRE_OK(Forgery().Load(error));
  CHECK_MALFORMED(forged.key_width = 0, "width");
  CHECK_MALFORMED(forged.key_width = 9, "width");
  CHECK_MALFORMED(forged.form = 15, "form");
  CHECK_MALFORMED(forged.entries[1][0] = 0, "out of order");
  CHECK_MALFORMED(forged.entries[0][0] = -0x7F800001, "type");
  CHECK_MALFORMED(forged.entries[2][0] = 0x7F800001, "type");
  CHECK_MALFORMED(forged.waiting[1].first = 0x7F800001, "type");
  CHECK_MALFORMED(forged.entries[1][1] = 0, "no weight");
  CHECK_MALFORMED(forged.waiting[1].second = 0, "no weight");
  CHECK_MALFORMED(forged.entries[0][2] = 1, "ends are uncertain");
  CHECK_MALFORMED(forged.entries[2][3] = 1, "ends are uncertain");
  CHECK_MALFORMED(forged.entries[1][1] = DBL_MAX, "overflows");
  CHECK_MALFORMED(forged.waiting[1].second = DBL_MAX, "overflows");
  for (const double bad : {-1.0, double{NAN}, double{INFINITY}}) {
    CAPTURE(bad);
    for (const int field : {1, 2, 3}) CHECK_MALFORMED(forged.entries[1][field] = bad, "weight");
    CHECK_MALFORMED(forged.waiting[1].second = bad, "weight");
  }
}

TEST_CASE("load refuses a fraction among integers that are held as floats") {
  Forgery integers{.lossless_types = 15, .input_kinds = 4};
  REQUIRE_OK(integers.Load(error));
  Forgery forged = integers;
  ++forged.entries[1][0];
  CHECK_REFUSED(forged.Load(error), GBT_CORRUPT_DATA, "type");
  ++integers.waiting[0].first;
  CHECK_REFUSED(integers.Load(error), GBT_CORRUPT_DATA, "type");
}

}  // namespace
}  // namespace gbt::test
