// How much memory a resource takes. The rows are made here, as they would not fit in a file.
#include <bit>

#include "handles.h"
#include "heap.h"
#include "job.h"

namespace bench {
namespace {

// Uniform in [0, 1), from SplitMix64's finalizer.
float Noise(uint64_t i) {
  i = (i ^ (i >> 30)) * 0xbf58476d1ce4e5b9;
  i = (i ^ (i >> 27)) * 0x94d049bb133111eb;
  return static_cast<float>(static_cast<int64_t>(i >> 11)) * 0x1p-53F;
}

// Consecutive floats, so that 10^9 rising values are all distinct.
float Rising(int64_t i) { return std::bit_cast<float>(static_cast<uint32_t>(0x20000000 + i)); }

using Order = float (*)(int64_t row, int64_t rows);

Order OrderNamed(const std::string& name) {
  const std::map<std::string, Order> orders = {
      {"shuffled", [](int64_t row, int64_t) { return Noise(row); }},
      {"sorted", [](int64_t row, int64_t) { return Rising(row); }},
      {"reversed", [](int64_t row, int64_t rows) { return Rising(rows - row); }},
      {"drifting",
       [](int64_t row, int64_t rows) {
         return Noise(row) + 20 * static_cast<float>(row) / static_cast<float>(rows);
       }},
      {"constant", [](int64_t, int64_t) { return 1.0F; }},
      {"99%-zero", [](int64_t row, int64_t) { return std::max(Noise(row) - 0.99F, 0.0F); }},
  };
  return orders.at(name);
}

void Add(const Resource& resource, const std::vector<float>& values, int64_t rows) {
  const int64_t features = gbt_quantile_resource_num_features(resource.get());
  const tensor_view matrix = tensor_view_matrix(values.data(), TENSOR_FLOAT32, rows, features);
  gbt_batch batch{};
  batch.matrix = &matrix;
  Check(gbt_quantile_resource_add, resource.get(), &batch);
}

void ReplyBytes(Job& job, int64_t bytes) {
  if (bytes <= 0) throw std::runtime_error("the library's allocations went unseen");
  job.Reply("bytes", bytes);
}

// The most that one feature holds between calls. What outlives it is the thread's working memory.
void Stream(Job& job) {
  constexpr int64_t kBatchRows = 1'000'000;
  const int64_t rows = job.Count("rows");
  const Order order = OrderNamed(job.Text("order"));
  std::vector<float> values(kBatchRows);
  gbt_feature_stats stats{};
  double seconds = 0;
  int64_t most = 0;
  const HeapUse after = WatchHeap([&] {
    const Resource resource = MakeResource(1, 1);
    for (int64_t row = 0; row < rows; row += kBatchRows) {
      const int64_t count = std::min(kBatchRows, rows - row);
      for (int64_t i = 0; i < count; ++i) values[i] = order(row + i, rows);
      seconds += Seconds([&] { Add(resource, values, count); });
      most = std::max(most, HeapUseSoFar().bytes);
    }
    Check(gbt_quantile_resource_stats, resource.get(), 0, &stats);
  });
  if (stats.rows != rows) throw std::runtime_error("the sketch lost rows");
  job.Reply("seconds", seconds);
  job.Reply("certified_error", stats.certified_error);
  ReplyBytes(job, most - after.bytes);
}

// The peak while many short features are added and flushed.
void Wide(Job& job) {
  const int64_t rows = job.Count("rows");
  const int64_t features = job.Count("features");
  std::vector<float> values(rows * features);
  for (size_t i = 0; i < values.size(); ++i) values[i] = Noise(i);
  const auto fit = [&] {
    const Resource resource = MakeResource(features, 1);
    Add(resource, values, rows);
    Check(gbt_quantile_resource_flush, resource.get(), 255, nullptr);
  };
  ReplyBytes(job, WatchHeap(fit).peak_bytes);
  job.Time(fit);
}

}  // namespace

Jobs MemoryJobs() { return {{"stream", Stream}, {"wide", Wide}}; }

}  // namespace bench
