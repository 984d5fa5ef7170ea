// Sketching, bucketizing, merging, saving and loading one table through the C API.
#include <cmath>
#include <optional>

#include "arrow_columns.h"
#include "handles.h"
#include "heap.h"
#include "job.h"
#include "task_log.h"

namespace bench {
namespace {

// A [rows, features] matrix in the job's layout, and a view that moves down it.
class Matrix {
 public:
  Matrix(const Job& job, tensor_dtype dtype, std::vector<std::byte> bytes)
      : bytes_(std::move(bytes)),
        view_(tensor_view_matrix(bytes_.data(), dtype, job.Count("rows"), job.Count("features"))) {
    if (job.Text("layout") != "rows") {
      view_.strides[0] = 1;
      view_.strides[1] = view_.shape[0];
    }
    Check(tensor_view_check_bounds, &view_, bytes_.data(), std::ssize(bytes_));
    row_bytes_ = view_.strides[0] * tensor_dtype_size(dtype);
  }

  const tensor_view* Rows(int64_t begin, int64_t count) {
    view_.data = bytes_.data() + begin * row_bytes_;
    view_.shape[0] = count;
    return &view_;
  }
  std::span<const std::byte> bytes() const { return bytes_; }

 private:
  std::vector<std::byte> bytes_;
  tensor_view view_;
  int64_t row_bytes_ = 0;
};

Matrix MakeIds(const Job& job) {
  const tensor_dtype dtype = job.Dtype("ids_dtype");
  const int64_t size = job.Count("rows") * job.Count("features") * tensor_dtype_size(dtype);
  return {job, dtype, Buffer(size)};
}

class Table {
 public:
  explicit Table(const Job& job)
      : rows_(job.Count("rows")),
        features_(job.Count("features")),
        batch_rows_(job.Count("batch_rows")),
        buckets_(job.Count("buckets")),
        threads_(static_cast<int32_t>(job.Count("threads"))),
        epsilon_(job.Real("epsilon")),
        values_(job, job.Dtype("dtype"), job.Read("values")) {
    if (!job.Text("weights").empty()) weights_ = job.Read("weights");
    if (job.Text("layout") == "arrow") arrow_.emplace(*values_.Rows(0, rows_));
  }

  Resource Empty() const { return MakeResource(features_, threads_, epsilon_); }

  // The sketch of one of `shards` equal parts.
  Resource Sketch(int64_t shard = 0, int64_t shards = 1) {
    Resource resource = Empty();
    AddTo(resource, shard, shards);
    return resource;
  }

  Resource EmptyExact() const {
    gbt_quantile_options options{};
    options.exact = true;
    options.max_threads = threads_;
    return Make<Resource>(gbt_quantile_resource_create, features_, &options);
  }

  // Calls at_end(resource) when each pass has all of its rows.
  Resource InPasses(const gbt_flush_options& cut,
                    const std::function<void(const Resource&)>& at_end) {
    Resource resource = EmptyExact();
    do {
      AddTo(resource, 0, 1);
      at_end(resource);
      Check(gbt_quantile_resource_flush, resource.get(), buckets_, &cut);
    } while (gbt_quantile_resource_needs_pass(resource.get()));
    return resource;
  }

  // In one call, unless the table comes in batches.
  Resource Exact(const gbt_flush_options& cut) {
    if (calls() > 1) return InPasses(cut, [](const Resource&) {});
    Resource resource = EmptyExact();
    const tensor_view weights = tensor_view_vector(weights_.data(), TENSOR_FLOAT32, rows_);
    gbt_batch batch{};
    SetRows(batch, 0, rows_);
    if (!weights_.empty()) batch.weights = &weights;
    Check(gbt_quantile_resource_fit, resource.get(), &batch, buckets_, &cut);
    return resource;
  }

  void AddTo(const Resource& resource, int64_t shard, int64_t shards) {
    tensor_view weights = tensor_view_vector(nullptr, TENSOR_FLOAT32, 0);
    gbt_batch batch{};
    const int64_t end = rows_ * (shard + 1) / shards;
    for (int64_t row = rows_ * shard / shards; row < end; row += batch_rows_) {
      const int64_t count = std::min(batch_rows_, end - row);
      SetRows(batch, row, count);
      if (!weights_.empty()) {
        weights.data = weights_.data() + row * sizeof(float);
        weights.shape[0] = count;
        batch.weights = &weights;
      }
      Check(gbt_quantile_resource_add, resource.get(), &batch);
    }
  }

  Resource Flushed(Resource resource) const {
    Check(gbt_quantile_resource_flush, resource.get(), buckets_, nullptr);
    return resource;
  }

  void Bucketize(const Bucketizer& bucketizer, Matrix& ids) {
    gbt_bucketize_options options{};
    options.max_threads = threads_;
    gbt_batch batch{};
    for (int64_t row = 0; row < rows_; row += batch_rows_) {
      const int64_t count = std::min(batch_rows_, rows_ - row);
      SetRows(batch, row, count);
      Check(gbt_bucketizer_bucketize, bucketizer.get(), &batch, ids.Rows(row, count), &options);
    }
  }

  int64_t calls() const { return (rows_ + batch_rows_ - 1) / batch_rows_; }

  void WriteResults(const Job& job, const Resource& flushed) const {
    WriteBoundaries(job, Boundaries(flushed));
    WriteQuantiles(job, flushed);
  }

 private:
  void SetRows(gbt_batch& batch, int64_t begin, int64_t count) {
    if (arrow_) return arrow_->SetRows(batch, begin, count);
    batch.matrix = values_.Rows(begin, count);
  }

  void WriteQuantiles(const Job& job, const Resource& resource) const {
    std::vector<double> fractions;
    for (int64_t i = 1; i < buckets_; ++i) {
      fractions.push_back(static_cast<double>(i) / static_cast<double>(buckets_));
    }
    std::vector<gbt_value> values(fractions.size());
    std::vector<double> quantiles;
    for (int64_t feature = 0; feature < features_; ++feature) {
      Check(gbt_quantile_resource_quantiles, resource.get(), feature, fractions.data(),
            std::ssize(fractions), values.data());
      for (const gbt_value& value : values) {
        const bool is_integer = value.dtype == TENSOR_INT64;
        quantiles.push_back(is_integer ? static_cast<double>(value.as.int64) : value.as.real);
      }
    }
    job.Write("quantiles", std::as_bytes(std::span(quantiles)));
  }

  int64_t rows_, features_, batch_rows_, buckets_;
  int32_t threads_;
  double epsilon_;
  Matrix values_;
  std::optional<ArrowColumns> arrow_;
  std::vector<std::byte> weights_;
};

void Sketch(Job& job) {
  Table table(job);
  Resource resource;
  job.Time([&] {
    resource.reset();
    resource = table.Flushed(table.Sketch());
  });
  table.WriteResults(job, resource);
}

void Bucketize(Job& job) {
  Table table(job);
  Matrix ids = MakeIds(job);
  const Resource resource = table.Flushed(table.Sketch());
  const Bucketizer bucketizer = Boundaries(resource);
  const auto bucketize = [&] { table.Bucketize(bucketizer, ids); };
  job.Time(bucketize);
  const auto allocations = static_cast<double>(WatchHeap(bucketize).allocations);
  job.Reply("allocations", allocations / static_cast<double>(table.calls()));
  table.WriteResults(job, resource);
  job.Write("ids", ids.bytes());
}

void FitBucketize(Job& job) {
  Table table(job);
  Matrix ids = MakeIds(job);
  Resource resource;
  job.Time([&] {
    resource.reset();
    resource = table.Flushed(table.Sketch());
    table.Bucketize(Boundaries(resource), ids);
  });
  table.WriteResults(job, resource);
  job.Write("ids", ids.bytes());
}

void Exact(Job& job) {
  Table table(job);
  gbt_flush_options cut{};
  cut.mode = job.Text("mode") == "balanced" ? GBT_CUT_BALANCED : GBT_CUT_QUANTILES;
  Resource resource;
  job.Time([&] {
    resource.reset();
    resource = table.Exact(cut);
  });
  job.Reply("bytes", WatchHeap([&] { table.Exact(cut); }).peak_bytes);
  int passes = 0;
  int64_t most_saved = 0;
  table.InPasses(cut, [&](const Resource& state) {
    gbt_buffer bytes{};
    Check(gbt_quantile_resource_save, state.get(), &bytes);
    most_saved = std::max(most_saved, bytes.size);
    gbt_buffer_free(&bytes);
    ++passes;
  });
  job.Reply("passes", passes);
  job.Reply("saved_bytes", most_saved);
  WriteBoundaries(job, Boundaries(resource));
}

// Takes turns with one core, and replies with the least of each figure.
void WorkAndSpanOf(Job& job) {
  Table table(job);
  Matrix ids = MakeIds(job);
  Bucketizer bucketizer;
  const std::map<std::string, std::function<void()>> calls = {
      {"add", [&] { table.Sketch(); }},
      {"exact", [&] { table.Exact({}); }},
      {"bucketize", [&] { table.Bucketize(bucketizer, ids); }}};
  const auto cores = static_cast<int>(job.Count("threads"));
  MeasureWithCores(cores, [&] { bucketizer = Boundaries(table.Flushed(table.Sketch())); });
  WorkAndSpan least{INFINITY, INFINITY};
  double alone = INFINITY;
  const std::function<void()>& call = calls.at(job.Text("call"));
  for (int turn = 0; turn < 4; ++turn) {
    alone = std::min(alone, MeasureWithCores(1, call).work);
    const auto [work, span] = MeasureWithCores(cores, call);
    least = {std::min(least.work, work), std::min(least.span, span)};
  }
  job.Reply("alone", alone);
  job.Reply("work", least.work);
  job.Reply("span", least.span);
}

void Merge(Job& job) {
  constexpr int64_t kShards = 16;
  Table table(job);
  std::vector<Resource> shards(kShards);
  for (int64_t shard = 0; shard < kShards; ++shard) shards[shard] = table.Sketch(shard, kShards);
  Resource merged;
  job.Time([&] {
    merged.reset();
    merged = table.Empty();
    for (const Resource& shard : shards) {
      Check(gbt_quantile_resource_merge, merged.get(), shard.get());
    }
  });
  table.WriteResults(job, table.Flushed(std::move(merged)));
}

// Does both, so that each is checked by the other, and times the one that the job names.
void SaveAndLoad(Job& job) {
  Table table(job);
  const Resource resource = table.Sketch();
  gbt_buffer bytes{};
  const std::unique_ptr<gbt_buffer, Destroy<gbt_buffer_free>> owner(&bytes);
  Resource loaded;
  const auto save = [&] {
    gbt_buffer_free(&bytes);
    Check(gbt_quantile_resource_save, resource.get(), &bytes);
  };
  const auto load = [&] {
    loaded.reset();
    loaded = Make<Resource>(gbt_quantile_resource_load, bytes.data, bytes.size);
  };
  if (job.Text("job") == "save") {
    job.Time(save);
    load();
  } else {
    save();
    job.Time(load);
  }
  job.Reply("bytes", bytes.size);
  table.WriteResults(job, table.Flushed(std::move(loaded)));
}

}  // namespace

void WriteBoundaries(const Job& job, const Bucketizer& bucketizer) {
  const int64_t width = job.Count("buckets");
  std::vector<double> padded;
  for (int64_t feature = 0; feature < gbt_bucketizer_num_features(bucketizer.get()); ++feature) {
    gbt_feature_buckets buckets{};
    Check(gbt_bucketizer_view_feature, bucketizer.get(), feature, &buckets);
    const tensor_view& edges = buckets.boundaries;
    for (int64_t i = 0; i < std::max(width, edges.shape[0]); ++i) {
      padded.push_back(i < edges.shape[0] ? Element(edges, i) : NAN);
    }
  }
  job.Write("boundaries", std::as_bytes(std::span(padded)));
}

Jobs TableJobs() {
  return {{"sketch", Sketch}, {"bucketize", Bucketize},        {"fit-bucketize", FitBucketize},
          {"merge", Merge},   {"save", SaveAndLoad},           {"load", SaveAndLoad},
          {"exact", Exact},   {"work-and-span", WorkAndSpanOf}};
}

}  // namespace bench
