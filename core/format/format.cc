#include "core/format/format.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/crc32c.h"

namespace gbt {
namespace {

struct Header {
  std::array<char, 4> magic;
  uint16_t version;
  SavedKind kind;
  uint64_t total_size;
};
static_assert(sizeof(Header) == 16);

constexpr std::array<char, 4> kMagic = {'G', 'B', 'T', 'K'};
constexpr uint16_t kVersion = 2;
constexpr size_t kChecksumSize = sizeof(uint32_t);

const char* NameOf(SavedKind kind) {
  return kind == SavedKind::kResource ? "a quantile resource" : "a bucketizer";
}

}  // namespace

Writer::Writer(SavedKind kind) { Fixed(Header{kMagic, kVersion, kind, 0}); }

void Writer::Weights(std::span<const double> weights) {
  WeightField::Chooser chooser;
  for (const double weight : weights) chooser.See(weight);
  const WeightField field = FieldFor(chooser);
  uint8_t* out = Append(weights.size() * field.width());
  for (const double weight : weights) out = field.Put(weight, out);
}

WeightField Writer::FieldFor(const WeightField::Chooser& chooser) {
  const WeightField field = chooser.Narrowest();
  Varint(field.form());
  return field;
}

gbt_buffer Writer::Finish() && {
  const uint64_t total_size = size_ + kChecksumSize;
  std::memcpy(&bytes_[offsetof(Header, total_size)], &total_size, sizeof total_size);
  Fixed(Crc32c({bytes_.get(), size_}));
  return {bytes_.release(), static_cast<int64_t>(size_)};
}

void Writer::Grow(size_t more) {
  capacity_ = 2 * size_ + more + sizeof(uint64_t);
  auto grown = std::make_unique_for_overwrite<uint8_t[]>(capacity_);  // NOLINT(*-avoid-c-arrays)
  std::copy_n(bytes_.get(), size_, grown.get());
  bytes_ = std::move(grown);
}

Reader::Reader(std::span<const uint8_t> bytes, SavedKind kind) : rest_(bytes) {
  if (bytes.size() < sizeof(Header) + kChecksumSize) {
    Fail(GBT_CORRUPT_DATA, "the saved bytes are cut short: ", bytes.size(),
         " are too few for a header");
  }
  const auto header = Fixed<Header>();
  if (header.magic != kMagic || header.version == 0) {
    Fail(GBT_CORRUPT_DATA, "these bytes were not saved by gbtkit");
  }
  if (header.version > kVersion) {
    Fail(GBT_UNSUPPORTED_VERSION, "the saved bytes are in format version ", header.version,
         ", which is newer than this gbtkit's version ", kVersion, ": upgrade to load them");
  }
  if (header.total_size != bytes.size()) {
    Fail(GBT_CORRUPT_DATA, "the saved bytes are ",
         header.total_size > bytes.size() ? "cut short" : "too long", ": there are ", bytes.size(),
         ", but their header says ", header.total_size);
  }
  rest_ = bytes.last(kChecksumSize);
  bytes = bytes.first(bytes.size() - kChecksumSize);
  if (Fixed<uint32_t>() != Crc32c(bytes)) {
    Fail(GBT_CORRUPT_DATA, "the saved bytes are damaged: their checksum does not match");
  }
  if (header.kind != kind) {
    Fail(GBT_CORRUPT_DATA, "the saved bytes hold ", NameOf(header.kind), ", not ", NameOf(kind));
  }
  rest_ = bytes.subspan(sizeof(Header));
  version_ = header.version;
}

Reader::Reader(std::span<const uint8_t> written) : rest_(written), version_(kVersion) {}

int64_t Reader::Integer(int64_t least, int64_t most, const char* what) {
  const uint64_t value = Varint();
  if (std::cmp_less(value, least) || std::cmp_greater(value, most)) {
    Fail(GBT_CORRUPT_DATA, what, " is ", value, ", outside ", least, " to ", most);
  }
  return static_cast<int64_t>(value);
}

int64_t Reader::Count(int64_t item_size) {
  return Integer(0, std::ssize(rest_) / item_size, "a count");
}

void Reader::Weights(std::span<double> weights) {
  const WeightField field = FieldOfWeights();
  const uint8_t* in = Bytes(weights.size() * field.width()).data();
  for (double& weight : weights) {
    weight = field.Get(std::exchange(in, in + field.width()));
    Expect(std::isfinite(weight) && weight >= 0, "a weight is negative or not finite");
  }
}

double Reader::Weight() {
  double weight = 0;
  Weights({&weight, 1});
  return weight;
}

WeightField Reader::FieldOfWeights() {
  return WeightField(Integer(0, WeightField::kLastForm, "a weight's form"));
}

std::string_view Reader::String() {
  const auto bytes = Bytes(Count(1));
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

void Reader::Refuse(const char* problem) { Fail(GBT_CORRUPT_DATA, problem); }

}  // namespace gbt
