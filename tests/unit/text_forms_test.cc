// Categories in every form that a column can take, against a full count. A read past the end of a
// buffer ends the program.
#include <format>
#include <limits>
#include <numeric>
#include <random>

#include "tests/unit/forms_support.h"
#include "tests/unit/table_support.h"

namespace gbt::test {
namespace {

using namespace std::string_literals;

void CheckEveryForm(const Texts& texts, int64_t buckets, const Doubles& weights = {}) {
  const Strings vocabulary = Heaviest(CountsOf(texts, weights), buckets);
  const IdList ids = IdsUnder(vocabulary, texts);
  std::optional<Bytes> first;
  for (auto& [form, table] : EveryForm(texts)) {
    INFO(form, ", rows: ", texts.size());
    if (!weights.empty()) table.SetWeights(weights);
    const Resource resource = Create();
    Add(resource, table);
    CHECK(Stats(resource).missing_rows == std::ranges::count(ids, vocabulary.size() + 1));
    const Bucketizer bucketizer = Flushed(resource, buckets);
    CHECK((Vocabulary(bucketizer) == vocabulary));
    CHECK((Ids(bucketizer, table) == ids));
    if (!first) first = Save(bucketizer);
    CHECK((Save(bucketizer) == first));
  }
}

TEST_CASE("the heaviest come first, then other, then missing") {
  for (const auto& [form, table] : EveryForm({"b", "ü", "b", std::nullopt, "", "b", "ü"})) {
    CAPTURE(form);
    const Bucketizer bucketizer = Fit(table, 8);
    CHECK(SpecOf(bucketizer).kind == GBT_CATEGORICAL);
    CHECK((Ids(bucketizer, table) == IdList{0, 1, 0, 4, 2, 0, 1}));
    CHECK((Ids(bucketizer, Table{{"x", Texts{"unused", "null"}}}) == IdList{3, 3}));
  }
}

TEST_CASE("any count of rows, with and without weights") {
  for (const int64_t rows : {1, 2, 7, 63, 64, 65, 1000, 9001}) {
    Texts texts = SkewedTexts(rows, rows < 5000 ? 50 : 3000, rows);
    Doubles weights = Eighths(rows, rows);
    texts[0] = "first";
    weights[0] = 1;
    CheckEveryForm(texts, 20);
    CheckEveryForm(texts, 300, weights);
  }
}

TEST_CASE("values of one length that differ in any one byte") {
  for (const size_t size : {1, 3, 4, 7, 8, 9, 11, 12, 13, 14, 15, 16, 17, 30, 31, 32, 33, 65}) {
    CAPTURE(size);
    Texts texts = {std::nullopt};
    for (size_t i = 0; i < size; ++i) {
      texts.insert(texts.end(), 1 + i % 3, std::string(size, 'a').replace(i, 1, "\xff"));
    }
    texts.emplace_back(std::string(size, 'a'));
    CheckEveryForm(texts, 100);
    CheckEveryForm(texts, static_cast<int64_t>(2 + size / 2));
  }
}

TEST_CASE("thousands of values that each fit in a word") {
  std::mt19937_64 random(7);
  for (const int64_t rows : {15, 16, 17, 300, 9001}) {
    Texts texts(rows);
    for (std::optional<std::string>& text : texts) {
      if (random() % 50 == 0) continue;
      for (char& byte : text.emplace(random() % 8, ' ')) byte = "\0a\x80\xff"[random() % 4];
    }
    CheckEveryForm(texts, 255);
    CheckEveryForm(texts, 10'000, Eighths(rows, rows));
  }
}

TEST_CASE("values that differ only in length, and bytes that are not UTF-8") {
  for (const char byte : {'\0', '\x0f', 'a', '\xff'}) {
    Texts texts;
    for (size_t size = 40; size-- > 0;) texts.emplace_back(std::string(size, byte));
    CheckEveryForm(texts, 100);
    CheckEveryForm(texts, 17);
  }
  CheckEveryForm({"a\0b"s, "a", "a\0"s, "\x80", "\x7f", "\xc3", "\xc3\xbc", "\xed\xa0\x80"}, 100);
}

TEST_CASE("a column of empty strings may have no bytes at all") {
  CheckEveryForm({"", "", std::nullopt}, 4);
  const Table table = ArrowTable({{"x", {"u", 2, {BytesOf(IdList{0, 0, 0}), {}}}}});
  CHECK((Ids(Fit(table, 4), table) == IdList{0, 0}));
}

TEST_CASE("a value past the size limit is other, however heavy") {
  Texts texts = {"short", std::nullopt};
  for (const int excess : {-1, 0, 0, 1, 1, 1, 9000}) {
    texts.emplace_back(std::string(GBT_MAX_CATEGORY_SIZE + excess, 'a'));
  }
  texts.emplace_back(std::string(GBT_MAX_CATEGORY_SIZE - 1, 'a') + 'b');
  CheckEveryForm(texts, 100);
  CHECK(IsNear(Shares(Fit(Table{{"x", texts}}, 100)), {2 / 9., 1 / 9., 1 / 9., 1 / 9., 4 / 9.}));
}

TEST_CASE("a batch of no rows, or of nulls alone, makes its feature categorical") {
  const Bucketizer fitted = Fit(Table{{"x", Texts{"a"}}}, 4);
  for (const Texts& texts : {Texts(), Texts(70)}) {
    for (const auto& [form, table] : EveryForm(texts)) {
      CAPTURE(form);
      const Resource resource = Create();
      Add(resource, table);
      CHECK(SpecOf(resource).kind == GBT_CATEGORICAL);
      CHECK(Stats(resource).missing_rows == table.rows);
      CHECK((Ids(fitted, table) == IdList(table.rows, 2)));
    }
  }
}

TEST_CASE("a record batch's own offset and nulls apply to its text") {
  const Texts texts = {"skipped", "a", "hidden", "b", "b"};
  for (const ArrowColumn& column :
       {ArrowText("u", texts), ArrowText("vu", texts), DictionaryText('c', "u", texts)}) {
    RecordBatch arrow(4);
    arrow.Add("x", column).SetValidRows({true, true, false, true, true});
    arrow.array.offset = 1;
    CHECK((Ids(Fit(*arrow.batch(), 8), *arrow.batch(), 4) == IdList{1, 3, 0, 0}));
  }
}

template <class T>
void CheckWholeNumbers(const char* format) {
  INFO(std::string(format));
  // The extremes of a float type are not in the range of any integer type.
  using Range = std::numeric_limits<std::conditional_t<std::is_integral_v<T>, T, int16_t>>;
  const std::array<T, 5> distinct = {Range::min(), Range::max(), 9, 10, 100};
  std::vector<T> numbers;
  Texts digits;
  for (int i = 0; i < 300; ++i) {
    numbers.push_back(distinct[i * i % 7 % 5]);
    digits.emplace_back(std::format("{}", numbers.back()));
  }
  const Table text{{"x", digits}};
  const Specs specs = {{.name = "x", .kind = GBT_CATEGORICAL}};
  const Bucketizer expected = FitWith(specs, text, 3);
  const Bucketizer of_text_alone = Fit(text, 3);
  const tensor_view matrix = MatrixOf(numbers, 1);
  std::vector<int16_t> indices(300);
  std::ranges::iota(indices, 0);
  for (const Table& table :
       {Table{{"x", numbers}}, Table(BatchOf(matrix), 300),
        ArrowTable({{"x", Primitive(format, numbers)}}),
        ArrowTable({{"x", Encoded(Primitive("s", indices), Primitive(format, numbers))}})}) {
    CHECK((Save(FitWith(specs, table, 3)) == Save(expected)));
    CHECK((Ids(expected, table) == IdsUnder(Heaviest(CountsOf(digits), 3), digits)));
    CheckRefused({GBT_TYPE_MISMATCH, {"spec"}, 0, 0}, [&] { Ids(of_text_alone, table); });
  }
}

TEST_CASE("whole numbers of a categorical feature are their decimal digits") {
  CheckWholeNumbers<int8_t>("c");
  CheckWholeNumbers<uint8_t>("C");
  CheckWholeNumbers<int16_t>("s");
  CheckWholeNumbers<uint16_t>("S");
  CheckWholeNumbers<int32_t>("i");
  CheckWholeNumbers<uint32_t>("I");
  CheckWholeNumbers<int64_t>("l");
  CheckWholeNumbers<uint64_t>("L");
  CheckWholeNumbers<float>("f");
  CheckWholeNumbers<double>("g");
}

TEST_CASE("a matrix may mix categories with numbers, unless it is sparse") {
  const Specs specs = {{}, {.kind = GBT_CATEGORICAL}};
  const Doubles cells = {0.5, 7, 0, -0.0, 0.5, NAN, 0, 7, 0, 0, 0, 7};
  const tensor_view matrix = MatrixOf(cells, 2);
  const Sparse<double> entries = {GBT_CSR, 1, 2, {0, 1}, {1}, {7}};
  const gbt_sparse_matrix sparse = entries.View();
  for (const bool exact : {false, true}) {
    const Bucketizer bucketizer = FitWith(specs, BatchOf(matrix), 8, exact);
    CHECK((Vocabulary(bucketizer, 1) == Strings{"7", "0"}));
    CHECK((Ids(bucketizer, matrix) == IdList{1, 0, 0, 1, 1, 3, 0, 0, 0, 1, 0, 0}));
    const Fault fault = {GBT_TYPE_MISMATCH, {"sparse"}, 1};
    CheckRefused(fault, [&] { FitWith(specs, BatchOf(sparse), 8, exact); });
    CheckRefused(fault, [&] { Ids(bucketizer, BatchOf(sparse), 1); });
  }
}

TEST_CASE("ids of every type and layout, on any count of threads") {
  constexpr int64_t kRows = 70'000;
  const Texts texts = SkewedTexts(kRows, 500, 1);
  const Table table = ArrowTable({{"a", ArrowText("u", texts)},
                                  {"b", Primitive("g", Eighths(kRows, 1))},
                                  {"c", DictionaryText('s', "u", texts)}});
  const Bucketizer bucketizer = Fit(table, 254);
  const IdList expected = IdsUnder(Heaviest(CountsOf(texts), 254), texts);
  const auto check = [&]<class Id>(Id, bool by_columns, int32_t threads) {
    const std::vector<Id> ids(3 * kRows);
    tensor_view view = MatrixOf(ids, 3);
    if (by_columns) view.strides[0] = 1, view.strides[1] = kRows;
    const gbt_bucketize_options options = {.max_threads = threads};
    Call(gbt_bucketizer_bucketize, bucketizer, &table, &view, &options);
    int wrong = 0;
    for (int64_t row = 0; row < kRows; ++row) {
      for (const int feature : {0, 2}) {
        wrong += ids[row * view.strides[0] + feature * view.strides[1]] != expected[row];
      }
    }
    CHECK(wrong == 0);
  };
  for (const bool by_columns : {false, true}) {
    check(uint8_t{}, by_columns, 4);
    check(uint16_t{}, by_columns, 1);
    check(int32_t{}, by_columns, 2);
  }
}

}  // namespace
}  // namespace gbt::test
