// Arrow's encodings of numbers act as the plain values do. Python's tests go further.
#include "tests/unit/table_support.h"

namespace gbt::test {
namespace {

void CheckSame(const Table& table, const Table& plain) {
  for (const bool exact : {false, true}) {
    const Bucketizer expected = Fit(plain, 16, {.exact = exact});
    CHECK((Save(Fit(table, 16, {.exact = exact})) == Save(expected)));
    CHECK((Ids(expected, table) == Ids(expected, plain)));
  }
}

template <class Index, class T>
void CheckDictionary(const char* index_format, const char* format, std::vector<T> entries) {
  for (const int64_t rows : {3, 9001}) {
    INFO(std::string(format), " under ", std::string(index_format), ", rows: ", rows);
    // The first entry lies before the dictionary, and the last is null.
    std::vector<bool> valid_entries(entries.size(), true);
    valid_entries.back() = false;
    ArrowColumn dictionary = Primitive(format, entries, valid_entries);
    dictionary.offset = 1;
    std::vector<Index> indices;
    std::vector<bool> valid_indices;
    std::vector<T> values;
    std::vector<bool> valid;
    for (int64_t row = 0; row < rows; ++row) {
      const size_t index = row * row % 11 % (entries.size() - 1);
      valid_indices.push_back(row % 5 != 2);
      indices.push_back(valid_indices.back() ? index : 99);
      values.push_back(entries[index + 1]);
      valid.push_back(valid_indices.back() && valid_entries[index + 1]);
    }
    const ArrowColumn encoded =
        Encoded(Primitive(index_format, indices, valid_indices), dictionary);
    for (const size_t misalignment : {0, 1}) {
      CheckSame(ArrowTable({{"x", encoded}}, misalignment),
                ArrowTable({{"x", Primitive(format, values, valid)}}));
    }
  }
}

TEST_CASE("a dictionary of numbers is read by its values") {
  CheckDictionary<int8_t, double>("c", "g", {9, 2.5, -1, 7, NAN, 2.5, 8});
  CheckDictionary<uint8_t, float>("C", "f", {9, 2.5, -1, 7, 2.5, 8});
  CheckDictionary<int16_t, int64_t>("s", "tsu:UTC", {9, INT64_MAX, INT64_MAX - 1, 7, 8});
  CheckDictionary<uint16_t, uint64_t>("S", "L", {9, UINT64_MAX, 0, 7, 8});
  CheckDictionary<int32_t, int8_t>("i", "c", {9, 5, -128, 7, 8});
  CheckDictionary<uint32_t, bool>("I", "b", {false, true, false, true});
  CheckDictionary<int64_t, int32_t>("l", "d:9,2,32", {9, 150, -25, 7, 8});
  CheckDictionary<uint64_t, uint16_t>("L", "e", {0, 0x3C00, 0xC000, 0x0001, 0});
}

template <class T>
void CheckMisaligned(const char* format) {
  for (const int64_t rows : {2, 9001}) {
    std::vector<T> values;
    std::vector<bool> valid;
    for (int64_t row = 0; row < rows; ++row) {
      values.push_back(static_cast<T>(1 + row * 7919 % 1000));
      valid.push_back(row % 7 != 3);
    }
    const std::vector<std::pair<const char*, ArrowColumn>> columns = {
        {"x", Primitive(format, values, valid)}, {"w", Primitive("g", Doubles(rows, 0.5))}};
    Table aligned = ArrowTable(columns);
    aligned.weight_column = "w";
    for (size_t misalignment = 1; misalignment < sizeof(T); misalignment *= 2) {
      INFO(std::string(format), ", rows: ", rows, ", misalignment: ", misalignment);
      Table table = ArrowTable(columns, misalignment);
      table.weight_column = "w";
      CheckSame(table, aligned);
    }
  }
}

TEST_CASE("misaligned values and weights") {
  CheckMisaligned<int16_t>("s");
  CheckMisaligned<uint16_t>("e");
  CheckMisaligned<float>("f");
  CheckMisaligned<int32_t>("tdD");
  CheckMisaligned<double>("g");
  CheckMisaligned<uint64_t>("L");
  CheckMisaligned<int64_t>("d:18,3,64");
}

// Little-endian two's complement, of so many bits.
ArrowColumn Decimals(int precision, int scale, int bits, const Longs& unscaled) {
  Bytes bytes;
  for (const int64_t value : unscaled) {
    for (int at = 0; at < bits; at += 8) bytes.push_back(value >> std::min(at, 63));
  }
  const std::string format = "d:" + std::to_string(precision) + "," + std::to_string(scale);
  return {
      bits == 128 ? format : format + "," + std::to_string(bits), std::ssize(unscaled), {bytes}};
}

TEST_CASE("decimals of every width") {
  const Longs unscaled = {-999'999'999, -1, 0, 3, 10, 115, 999'999'999};
  const Doubles hundredths = {-9999999.99, -0.01, 0, 0.03, 0.1, 1.15, 9999999.99};
  for (const int bits : {32, 64, 128, 256}) {
    CAPTURE(bits);
    for (const size_t misalignment : {0, 3}) {
      CheckSame(ArrowTable({{"x", Decimals(9, 2, bits, unscaled)}}, misalignment),
                Table{{"x", hundredths}});
      CheckSame(ArrowTable({{"x", Decimals(9, 0, bits, unscaled)}}, misalignment),
                Table{{"x", unscaled}});
    }
  }
}

TEST_CASE("an extension type is read as its storage") {
  const Texts texts = {"0123456789abcdef", "0123456789abcdeg", std::nullopt};
  for (const ArrowColumn& storage : {Primitive("l", Longs{3, 1, 2}), ArrowText("w:16", texts)}) {
    RecordBatch arrow(3);
    arrow.Add("x", storage).fields[0].metadata =
        "\1\0\0\0\24\0\0\0ARROW:extension:name\5\0\0\0money";
    CheckSame(Table(*arrow.batch(), 3), ArrowTable({{"x", storage}}));
  }
}

// `stored` is how a type writes the weights 1, 0, 1, 1 or, if it can, 2, 0, 1, 100.
template <class T>
void CheckWeights(const char* format, tensor_dtype dtype, const std::vector<T>& stored) {
  INFO(std::string(tensor_dtype_name(dtype)));
  constexpr int64_t kRows = 9000;
  const Doubles meant = dtype == TENSOR_BOOL ? Doubles{1, 0, 1, 1} : Doubles{2, 0, 1, 100};
  std::vector<T> weights;
  Doubles reals;
  for (int64_t row = 0; row < kRows; ++row) {
    weights.push_back(stored[row % 4]);
    reals.push_back(meant[row % 4]);
  }
  const Column number("x", Eighths(kRows, 1));
  const Column text("y", SkewedTexts(kRows, 50, 2));
  const auto state = [](const gbt_batch& batch) {
    const Resource resource = Create(2);
    Add(resource, batch);
    return Save(resource);
  };
  const Bytes expected = state(Table{number, text}.SetWeights(reals));

  Column weight("w", weights);
  weight.values.dtype = dtype;
  Table table{number, text};
  table.weights = &weight.values;
  CHECK((state(table) == expected));
  table = {number, weight, text};
  table.weight_column = "w";
  CHECK((state(table) == expected));
  if (format == nullptr) return;
  table = ArrowTable(
      {{"w", dtype == TENSOR_BOOL ? Primitive(format, std::vector<bool>(reals.begin(), reals.end()))
                                  : Primitive(format, weights)},
       {"x", Primitive("g", Eighths(kRows, 1))},
       {"y", ArrowText("u", SkewedTexts(kRows, 50, 2))}});
  table.weight_column = "w";
  CHECK((state(table) == expected));
}

TEST_CASE("weights of every type, as a view or a named column") {
  CheckWeights<uint8_t>("b", TENSOR_BOOL, {1, 0, 1, 1});
  CheckWeights<int8_t>("c", TENSOR_INT8, {2, 0, 1, 100});
  CheckWeights<uint8_t>("C", TENSOR_UINT8, {2, 0, 1, 100});
  CheckWeights<int16_t>("s", TENSOR_INT16, {2, 0, 1, 100});
  CheckWeights<uint16_t>("S", TENSOR_UINT16, {2, 0, 1, 100});
  CheckWeights<int32_t>("i", TENSOR_INT32, {2, 0, 1, 100});
  CheckWeights<uint32_t>("I", TENSOR_UINT32, {2, 0, 1, 100});
  CheckWeights<int64_t>("l", TENSOR_INT64, {2, 0, 1, 100});
  CheckWeights<uint64_t>("L", TENSOR_UINT64, {2, 0, 1, 100});
  CheckWeights<uint16_t>("e", TENSOR_FLOAT16, {0x4000, 0, 0x3C00, 0x5640});
  CheckWeights<uint16_t>(nullptr, TENSOR_BFLOAT16, {0x4000, 0, 0x3F80, 0x42C8});
  CheckWeights<float>("f", TENSOR_FLOAT32, {2, 0, 1, 100});
}

TEST_CASE("weights as decimals, or in a dictionary") {
  const Doubles weights = {2.5, 0, 0.25};
  for (const ArrowColumn& column :
       {Decimals(5, 2, 128, {250, 0, 25}),
        Encoded(Primitive("C", Bytes{2, 0, 1}), Primitive("g", Doubles{0, 0.25, 2.5}))}) {
    Table table = ArrowTable({{"x", Primitive("l", Longs{1, 2, 3})}, {"w", column}});
    table.weight_column = "w";
    CheckSame(table, Table{{"x", Longs{1, 2, 3}}}.SetWeights(weights));
  }
}

}  // namespace
}  // namespace gbt::test
