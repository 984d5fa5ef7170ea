// Fitting and bucketizing a sparse matrix of float32 values, which stays sparse.
#include "handles.h"
#include "job.h"

namespace bench {
namespace {

tensor_view ViewOf(const std::vector<std::byte>& bytes, tensor_dtype dtype) {
  return tensor_view_vector(bytes.data(), dtype, std::ssize(bytes) / tensor_dtype_size(dtype));
}

void FitBucketizeSparse(Job& job) {
  const std::vector<std::byte> offsets = job.Read("offsets");
  const std::vector<std::byte> indices = job.Read("indices");
  const std::vector<std::byte> values = job.Read("values");
  gbt_sparse_matrix matrix{};
  matrix.layout = job.Text("layout") == "rows" ? GBT_CSR : GBT_CSC;
  matrix.absent_is_missing = job.Text("absent") == "missing";
  matrix.num_rows = job.Count("rows");
  matrix.num_columns = job.Count("features");
  matrix.offsets = ViewOf(offsets, TENSOR_INT32);
  matrix.indices = ViewOf(indices, TENSOR_INT32);
  matrix.values = ViewOf(values, TENSOR_FLOAT32);
  gbt_batch batch{};
  batch.sparse = &matrix;
  gbt_bucketize_options options{};
  options.max_threads = static_cast<int32_t>(job.Count("threads"));
  const int64_t buckets = job.Count("buckets");

  std::vector<std::byte> stored_ids = Buffer(matrix.values.shape[0]);
  std::vector<std::byte> absent_ids(matrix.num_columns);
  const tensor_view stored_view = ViewOf(stored_ids, TENSOR_UINT8);
  const tensor_view absent_view = ViewOf(absent_ids, TENSOR_UINT8);
  Bucketizer bucketizer;
  job.Time([&] {
    bucketizer.reset();
    const Resource resource = MakeResource(matrix.num_columns, options.max_threads);
    Check(gbt_quantile_resource_add, resource.get(), &batch);
    Check(gbt_quantile_resource_flush, resource.get(), buckets, nullptr);
    bucketizer = Boundaries(resource);
    Check(gbt_bucketizer_bucketize_sparse, bucketizer.get(), &matrix, &stored_view, &absent_view,
          &options);
  });
  WriteBoundaries(job, bucketizer);
  job.Write("stored_ids", stored_ids);
  job.Write("absent_ids", absent_ids);
}

}  // namespace

Jobs SparseJobs() { return {{"fit-bucketize-sparse", FitBucketizeSparse}}; }

}  // namespace bench
