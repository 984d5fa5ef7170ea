// Fitting and bucketizing named columns of any type, as a batch or a row at a time.
#include <string_view>
#include <unordered_map>

#include "arrow_file.h"
#include "handles.h"
#include "heap.h"

namespace bench {
namespace {

Resource Fit(const Job& job, const ArrowFile& file) {
  Resource resource = MakeResource(file.columns(), static_cast<int32_t>(job.Count("threads")));
  Check(gbt_quantile_resource_add, resource.get(), file.batch());
  Check(gbt_quantile_resource_flush, resource.get(), job.Count("buckets"), nullptr);
  return resource;
}

// One feature's buckets in the standard library's containers.
struct PlainFeature {
  PlainFeature(const Bucketizer& bucketizer, int64_t feature) {
    gbt_feature_buckets buckets{};
    Check(gbt_bucketizer_view_feature, bucketizer.get(), feature, &buckets);
    missing_id = buckets.missing_id;
    last_id = buckets.num_buckets - 1;
    for (int64_t i = 0; i < buckets.boundaries.shape[0]; ++i) {
      edges.push_back(Element(buckets.boundaries, i));
    }
    for (int32_t id = 0; id <= last_id; ++id) {
      gbt_bucket bucket{};
      Check(gbt_bucketizer_view_bucket, bucketizer.get(), feature, id, &bucket);
      shares.push_back(bucket.share);
      if (bucket.category.type != GBT_TEXT) continue;
      const std::string_view category(bucket.category.as.text.data, bucket.category.as.text.size);
      ids.emplace(category, id);
      categories.append(category).push_back('\0');
    }
  }

  int32_t Id(const gbt_scalar& value) const {
    if (value.type == GBT_MISSING) return missing_id;
    if (value.type == GBT_TEXT) {
      const auto found = ids.find({value.as.text.data, static_cast<size_t>(value.as.text.size)});
      return found == ids.end() ? last_id : found->second;
    }
    const double x = value.type == GBT_INT64 ? static_cast<double>(value.as.int64) : value.as.real;
    return std::lower_bound(edges.begin(), edges.end() - 1, x) - edges.begin();
  }

  int32_t missing_id;
  int32_t last_id;
  std::vector<double> edges;
  std::unordered_map<std::string_view, int32_t> ids;
  std::vector<double> shares;
  std::string categories;  // Each ends with a NUL.
};

// `ids` is [columns, rows].
void WriteResults(Job& job, const ArrowFile& file, const Resource& resource,
                  std::span<const uint8_t> ids) {
  const Bucketizer bucketizer = Boundaries(resource);
  for (int64_t i = 0; i < file.columns(); ++i) {
    const PlainFeature feature(bucketizer, i);
    const std::string name = file.name(i);
    job.Write(name + ".boundaries", std::as_bytes(std::span(feature.edges)));
    job.Write(name + ".categories", std::as_bytes(std::span(feature.categories)));
    job.Write(name + ".shares", std::as_bytes(std::span(feature.shares)));
    gbt_feature_stats stats{};
    Check(gbt_quantile_resource_stats, resource.get(), i, &stats);
    job.Reply(name + ".certified_error", stats.certified_error);
  }
  job.Write("ids", std::as_bytes(ids));
}

// Does both, so that each is checked, and times the one that the job names.
void CountAndIds(Job& job) {
  const ArrowFile file(job);
  std::vector<uint8_t> ids = Buffer<uint8_t>(file.rows() * file.columns());
  tensor_view view = tensor_view_matrix(ids.data(), TENSOR_UINT8, file.rows(), file.columns());
  view.strides[0] = 1;
  view.strides[1] = file.rows();
  Resource resource;
  const auto count = [&] {
    resource.reset();
    resource = Fit(job, file);
  };
  const auto bucketize = [&] {
    Check(gbt_quantile_resource_bucketize, resource.get(), file.batch(), &view);
  };
  if (job.Text("job") == "count") {
    job.Time(count);
    bucketize();
  } else {
    count();
    job.Time(bucketize);
  }
  WriteResults(job, file, resource, ids);
}

// Rows of typed fields, in another order than the features. Their names are resolved once.
class Requests {
 public:
  explicit Requests(Job& job)
      : job_(job), file_(job), resource_(Fit(job, file_)), bucketizer_(Boundaries(resource_)) {
    const auto columns = std::views::iota(int64_t{0}, file_.columns()) | std::views::reverse;
    for (const int64_t column : columns) {
      features_.push_back(gbt_bucketizer_find_feature(bucketizer_.get(), file_.name(column)));
    }
    for (int64_t row = 0; row < file_.rows(); ++row) {
      for (const int64_t column : columns) values_.push_back(file_.Cell(row, column));
    }
  }

  const Bucketizer& bucketizer() const { return bucketizer_; }
  std::span<const int64_t> features() const { return features_; }  // Of each field.

  // Times serve(values, ids) on every row.
  void Serve(const auto& serve) {
    std::vector<int32_t> ids(values_.size());
    const auto serve_all = [&] {
      for (size_t at = 0; at < ids.size(); at += features_.size()) serve(&values_[at], &ids[at]);
    };
    job_.Time(serve_all);
    const auto allocations = static_cast<double>(WatchHeap(serve_all).allocations);
    job_.Reply("allocations", allocations / static_cast<double>(file_.rows()));

    std::vector<uint8_t> by_column(ids.size());
    for (size_t i = 0; i < ids.size(); ++i) {
      by_column[i % features_.size() * file_.rows() + i / features_.size()] = ids[i];
    }
    WriteResults(job_, file_, resource_, by_column);
  }

 private:
  Job& job_;
  ArrowFile file_;
  Resource resource_;
  Bucketizer bucketizer_;
  std::vector<int64_t> features_;
  std::vector<gbt_scalar> values_;
};

void NamedRows(Job& job) {
  Requests requests(job);
  const std::span features = requests.features();
  requests.Serve([&](const gbt_scalar* values, int32_t* ids) {
    Check(gbt_bucketizer_bucketize_row, requests.bucketizer().get(), values, features.data(),
          std::ssize(features), ids, std::ssize(features));
  });
}

void NamedRowsLoop(Job& job) {
  Requests requests(job);
  const std::span features = requests.features();
  std::vector<PlainFeature> fields;
  for (const int64_t feature : features) fields.emplace_back(requests.bucketizer(), feature);
  requests.Serve([&](const gbt_scalar* values, int32_t* ids) {
    for (size_t i = 0; i < fields.size(); ++i) ids[features[i]] = fields[i].Id(values[i]);
  });
}

}  // namespace

Jobs NamedJobs() {
  return {{"count", CountAndIds},
          {"ids", CountAndIds},
          {"named-rows", NamedRows},
          {"named-rows-loop", NamedRowsLoop}};
}

}  // namespace bench
