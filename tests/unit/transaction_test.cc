// Batches that join a resource all together, or not at all.
#include "tests/support/heap.h"
#include "tests/unit/samples.h"

namespace gbt::test {
namespace {

constexpr int64_t kRows = 30'000;

// Rows [begin, end) of one weighted table.
struct Rows {
  Rows(int64_t begin, int64_t end)
      : matrix(MatrixOf(std::span(Values()).subspan(begin * kOrders, (end - begin) * kOrders),
                        kOrders)),
        weight_view(VectorOf(std::span(Weights()).subspan(begin, end - begin))) {}

  operator gbt_batch() const { return BatchOf(matrix, &weight_view); }

  static const std::vector<float>& Values() {
    static const std::vector<float> kValues = SampleTable<float>(kRows);
    return kValues;
  }
  static const std::vector<double>& Weights() {
    static const std::vector<double> kWeights = WideWeights(kRows);
    return kWeights;
  }

  tensor_view matrix;
  tensor_view weight_view;
};

Transaction Holding(gbt_quantile_resource* resource, const gbt_batch& batch) {
  Transaction transaction = Begin(resource);
  Call(gbt_transaction_add, transaction, &batch);
  return transaction;
}

void Commit(gbt_transaction* transaction) { Call(gbt_transaction_commit, transaction); }

TEST_CASE("on an empty resource, a transaction gives the bytes that plain adds do") {
  using Ends = std::vector<int64_t>;
  for (const bool exact : {false, true}) {
    for (const Ends& ends : {Ends{}, {0}, {1}, {5, 45, 46}, {3000}, {20'000, 20'007, kRows}}) {
      INFO("exact: ", exact, ", rows: ", ends.empty() ? -1 : ends.back());
      const Resource plain = Create(kOrders, {.epsilon = 0.01, .exact = exact});
      const Resource resource = Clone(plain);
      const Bytes before = Save(resource);
      const Transaction transaction = Begin(resource);
      for (int64_t begin = 0; const int64_t end : ends) {
        const Rows rows(std::exchange(begin, end), end);
        const gbt_batch batch = rows;
        Add(plain, batch);
        Call(gbt_transaction_add, transaction, &batch);
        CHECK((Save(resource) == before));
      }
      Commit(transaction);
      CHECK((Save(resource) == Save(plain)));
    }
  }
}

TEST_CASE("a commit keeps the guarantee, with whatever was added or flushed meanwhile") {
  const Resource resource = Create(kOrders, {.epsilon = 0.01});
  Add(resource, Rows(0, 10'000));
  const Transaction large = Holding(resource, Rows(10'000, 25'000));
  const Transaction small = Holding(resource, Rows(25'000, 25'003));
  Add(resource, Rows(25'003, kRows));
  Flush(resource, 8);
  const Bytes boundaries = Save(Snapshot(resource));
  Commit(small);
  Commit(large);
  CHECK(Stats(resource).rows == kRows);
  CHECK((Save(Snapshot(resource)) == boundaries));
  CheckGuarantee(resource, TruthsOf(Rows::Values(), Rows::Weights()));
}

TEST_CASE("a transaction outlasts a reset, and its resource") {
  Resource resource = Create(kOrders);
  Add(resource, Rows(0, 100));
  const Transaction first = Holding(resource, Rows(100, 107));
  const Transaction second = Begin(resource);
  Call(gbt_quantile_resource_reset, resource);
  Commit(first);
  CHECK(Stats(resource).rows == 7);

  resource = Resource();
  const Rows rows(0, 5);
  const gbt_batch batch = rows;
  REQUIRE_OK(gbt_transaction_add(second, &batch, error));
  REQUIRE_OK(gbt_transaction_commit(second, error));
}

TEST_CASE("a refused batch is left out, and a transaction commits at most once") {
  const Resource resource = Create(kOrders);
  const Bytes before = Save(resource);
  Holding(resource, Rows(0, 100));
  CHECK((Save(resource) == before));

  const Rows rows(0, 3);
  const gbt_batch batch = rows;
  const Transaction transaction = Holding(resource, batch);
  const std::array bad_weights = {1.0, 1.0, -1.0};
  const tensor_view bad_view = VectorOf(bad_weights);
  const gbt_batch bad = BatchOf(rows.matrix, &bad_view);
  CHECK_REFUSED(gbt_transaction_add(transaction, &bad, error), GBT_INVALID_ARGUMENT, "row 2");
  CHECK((Save(resource) == before));
  Commit(transaction);
  CHECK_REFUSED(gbt_transaction_add(transaction, &batch, error), GBT_FAILED_PRECONDITION, "ended");
  CHECK_REFUSED(gbt_transaction_commit(transaction, error), GBT_FAILED_PRECONDITION, "ended");
  CHECK(Stats(resource).rows == 3);
}

TEST_CASE("a commit that its last feature refuses changes nothing, and may be tried again") {
  const std::array<int64_t, 2> integers = {1, (int64_t{1} << 53) + 1};
  const std::array<double, 2> floats = {1, 0.5};
  const Resource resource = Create(2);
  const tensor_view given = MatrixOf(floats, 2);
  const Transaction transaction = Holding(resource, BatchOf(given));
  Add(resource, MatrixOf(integers, 2));
  const Bytes before = Save(resource);
  CHECK_REFUSED(gbt_transaction_commit(transaction, error), GBT_TYPE_MISMATCH, "feature 1", "0.5",
                "9007199254740993");
  CHECK((Save(resource) == before));
  Call(gbt_quantile_resource_reset, resource);
  Commit(transaction);
  CHECK(Stats(resource, 1).max.as.real == 0.5);
}

TEST_CASE("the source of add_all may call the resource, which does not yet have its batches") {
  const Resource resource = Create(kOrders);
  const Rows rows(0, 10);
  int64_t calls = 0;
  const auto next = [&] {
    CHECK(Stats(resource).rows == calls);
    Add(resource, Rows(10, 11));
    Flush(resource, 2);
    return ++calls <= 3 ? gbt_batch(rows) : gbt_batch{};
  };
  REQUIRE_OK(AddAll(resource, next, error));
  CHECK(Stats(resource).rows == 34);
}

TEST_CASE("exact mode takes transactions in every pass, but not one from an earlier pass") {
  const Resource resource = Create(kOrders, {.exact = true});
  int passes = 0;
  do {
    const Transaction large = Holding(resource, Rows(0, 20'000));
    const Transaction small = Holding(resource, Rows(20'000, 20'002));
    const Transaction late = Holding(resource, Rows(0, 1));
    Add(resource, Rows(20'002, kRows));
    Commit(small);
    Commit(large);
    Flush(resource, 50);
    const Bytes before = Save(resource);
    CHECK_REFUSED(gbt_transaction_commit(late, error), GBT_FAILED_PRECONDITION, "pass");
    CHECK((Save(resource) == before));
    ++passes;
  } while (gbt_quantile_resource_needs_pass(resource));
  CHECK(passes > 1);
  CHECK((Save(Snapshot(resource)) == Save(Fit(Rows(0, kRows), 50, {.exact = true}))));
}

TEST_CASE("one row through add_all takes no more memory when 1,000 sketches are full") {
  constexpr int64_t kFeatures = 1000;
  const std::vector<float> values = Sample<float>(kShuffled, 3000);
  const std::vector columns(kFeatures, VectorOf(values));
  const tensor_view row = MatrixOf(std::span(values).first(kFeatures), kFeatures);
  for (const bool exact : {false, true}) {
    CAPTURE(exact);
    const auto bytes_for_a_row = [&](gbt_quantile_resource* resource) {
      const int64_t before = heap.allocated_bytes;
      const auto next = [&, left = 1] mutable { return left-- > 0 ? BatchOf(row) : gbt_batch{}; };
      REQUIRE_OK(AddAll(resource, next, error));
      return heap.allocated_bytes - before;
    };
    const Resource empty = Create(kFeatures, {.exact = exact});
    const Resource full = Clone(empty);
    Add(full, {.columns = columns.data(), .num_columns = kFeatures});
    if (!exact) Flush(full, 4);
    const int64_t before = heap.allocated_bytes;
    Clone(full);
    const int64_t copy_bytes = heap.allocated_bytes - before;

    // The first row makes room for others to wait in.
    for (gbt_quantile_resource* resource : {empty.get(), full.get()}) bytes_for_a_row(resource);
    const int64_t bytes = bytes_for_a_row(full);
    CHECK(bytes <= 2 * bytes_for_a_row(empty));
    CHECK(bytes < copy_bytes / 10);
    CHECK(Stats(full, kFeatures - 1).rows == 3002);
  }
}

}  // namespace
}  // namespace gbt::test
