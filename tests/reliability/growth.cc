// Work and memory at ten times a size, beside those at the size itself. Work is the basic blocks
// that run, which the build of tests/check/growth.ini reports, so no clock is read.
#include <algorithm>
#include <cstdio>
#include <random>

#include "tests/reliability/support.h"
#include "tests/support/heap.h"

namespace {
int64_t blocks = 0;
}  // namespace

// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" void __sanitizer_cov_trace_pc() { ++blocks; }

namespace gbt::test {
namespace {

// The benchmarks' reference table.
constexpr int64_t kRows = 2'000'000;
constexpr int64_t kFeatures = 16;

constexpr gbt_quantile_options kOneThread = {.max_threads = 1};

// Ten times, and half more for the logarithms of sorting, searching and the error budget.
constexpr double kMostGrowth = 15;

void CheckGrowth(const char* name, int64_t size, const auto& job) {
  const auto measure = [&](int64_t scaled) {
    const int64_t live_bytes = heap.peak_bytes = heap.live_bytes.load();
    blocks = heap.allocated_bytes = 0;
    job(scaled);
    return std::array<int64_t, 3>{blocks, heap.allocated_bytes, heap.peak_bytes - live_bytes};
  };
  const auto once = measure(size);
  const auto tenfold = measure(10 * size);
  REQUIRE(once[0] > size);
  std::array<double, 3> growth{};
  for (size_t i = 0; i < growth.size(); ++i) {
    growth[i] = static_cast<double>(tenfold[i]) / std::max<double>(once[i], 1);
  }
  std::printf("%-28s work x %5.2f, allocated x %5.2f, peak memory x %5.2f\n", name, growth[0],
              growth[1], growth[2]);
  CHECK_MESSAGE(std::ranges::max(growth) <= kMostGrowth, std::string(name));
}

// Columns that are shuffled, sorted, drifting and mostly zero, in turn.
std::vector<float> MakeCells() {
  std::vector<float> cells(10 * kRows * kFeatures);
  std::mt19937 random(1);
  for (size_t i = 0; i < cells.size(); i += 4) {
    const float noise = static_cast<float>(random()) * 0x1p-32F;
    const float progress = static_cast<float>(i) / static_cast<float>(cells.size());
    cells[i] = noise;
    cells[i + 1] = progress;
    cells[i + 2] = 30 * progress + noise;
    cells[i + 3] = noise < 0.01F ? noise : 0;
  }
  return cells;
}

std::vector<float> cells = MakeCells();  // NOLINT(bugprone-throwing-static-initialization)

// Rows that are spread evenly through the one large table, so that any number have its shape.
tensor_view Table(int64_t rows, int64_t features = kFeatures) {
  const int64_t stride = std::ssize(cells) / rows / kFeatures * kFeatures;
  return {cells.data(), TENSOR_FLOAT32, 2, {rows, features}, {stride, 1}};
}

tensor_view Part(tensor_view table, int64_t first, int64_t rows) {
  table.data = static_cast<float*>(table.data) + first * table.strides[0];
  table.shape[0] = rows;
  return table;
}

void Finish(gbt_quantile_resource* resource, int64_t buckets = 255) {
  Flush(resource, buckets);
  Load(Save(resource));
}

TEST_CASE("rows") {
  const Bytes ids(10 * kRows * kFeatures);
  CheckGrowth("one batch, and its ids", kRows, [&](int64_t rows) {
    const Resource resource = Create(kFeatures, kOneThread);
    const tensor_view table = Table(rows);
    Add(resource, table);
    Finish(resource);
    const tensor_view output = MatrixOf(std::span(ids).first(rows * kFeatures), kFeatures);
    const gbt_batch batch = BatchOf(table);
    Call(gbt_quantile_resource_bucketize, resource, &batch, &output);
  });
  CheckGrowth("small weighted batches", kRows, [](int64_t rows) {
    const Resource resource = Create(4, kOneThread);
    for (int64_t row = 0; row < rows; row += 100) {
      const tensor_view part = Part(Table(rows, 4), row, 100);
      Add(resource, part, {part.data, part.dtype, 1, {100}, {part.strides[0]}});
    }
    Finish(resource);
  });
  CheckGrowth("a chain of merges", kRows, [](int64_t rows) {
    const Resource resource = Create(4, kOneThread);
    for (int64_t row = 0; row < rows; row += 20'000) {
      const Resource shard = Create(4, kOneThread);
      Add(shard, Part(Table(rows, 4), row, 20'000));
      Call(gbt_quantile_resource_merge, resource, shard);
    }
    Finish(resource);
  });
  CheckGrowth("exact mode", kRows, [](int64_t rows) {
    const tensor_view table = Table(rows, 4);
    const gbt_batch batch = BatchOf(table);
    Call(gbt_quantile_resource_fit, Create(4, {.max_threads = 1, .exact = true}), &batch, 255,
         nullptr);
  });
}

TEST_CASE("features, buckets and entries") {
  CheckGrowth("named features", 10'000, [](int64_t features) {
    std::vector<std::string> names(features);
    std::vector<const char*> pointers(features);
    for (int64_t i = 0; i < features; ++i) pointers[i] = (names[i] = std::to_string(i)).c_str();
    const Resource resource =
        Create(features, {.max_threads = 1, .feature_names = pointers.data()});
    Add(resource, Table(100, features));
    Call(gbt_quantile_resource_merge, resource, resource);
    Finish(resource);
  });
  // Ten times this makes a summary about as large as the segments that long columns are cut into.
  CheckGrowth("buckets, as epsilon shrinks", 10'000, [](int64_t buckets) {
    const Resource resource = Create(4, {.max_buckets = buckets, .max_threads = 1});
    Add(resource, Table(50 * buckets, 4));
    Finish(resource, buckets);
  });
  CheckGrowth("a sparse diagonal", 100'000, [](int64_t size) {
    std::vector<int64_t> counting(size + 1);
    for (int64_t i = 0; i <= size; ++i) counting[i] = i;
    const tensor_view indices = VectorOf(std::span(counting).first(size));
    const gbt_sparse_matrix matrix = {GBT_CSR, false,  size, size, VectorOf(counting),
                                      indices, indices};
    const Resource resource = Create(size, kOneThread);
    Add(resource, gbt_batch{.sparse = &matrix});
    Finish(resource);
  });
}

}  // namespace
}  // namespace gbt::test
