// Bucketizing a sparse matrix.
#include <algorithm>
#include <vector>

#include "core/buckets/bucketizer.h"
#include "core/buckets/number_ids.h"
#include "core/buckets/one_id.h"
#include "core/table/sparse_reader.h"
#include "core/tensor/copy.h"
#include "core/tensor/view.h"

namespace gbt {
namespace {

// Below this many entries per feature, grouping them by feature costs more than it saves.
constexpr int64_t kMinRunSize = 8;

void SetId(const tensor_view& ids, int64_t offset, int32_t id) {
  VisitIds(ids, [&]<class Id>(Id* out) { out[offset] = static_cast<Id>(id); });
}

}  // namespace

void Bucketizer::BucketizeSparse(const SparseMatrix& matrix, const tensor_view& stored_ids,
                                 const tensor_view& absent_ids, int max_threads) const {
  if (matrix.features() != features()) {
    Fail(GBT_SHAPE_MISMATCH, "the matrix has ", matrix.features(), " features, but ", features(),
         " are expected");
  }
  schema_.CheckTakesNumbers("the matrix");
  const auto check = [&](const tensor_view& ids, const char* name, int64_t size, const char* what) {
    CheckIds(ids, 1, name);
    if (ids.shape[0] != size) {
      Fail(GBT_SHAPE_MISMATCH, name, " has shape ", ShapeText(ids), ", but the matrix has ", size,
           what);
    }
    matrix.CheckApartFrom(ids, name);
  };
  check(stored_ids, "stored_ids", matrix.stored(), " entries");
  check(absent_ids, "absent_ids", features(), " features");
  if (MayOverlap(stored_ids, absent_ids)) {
    Fail(GBT_INVALID_ARGUMENT, "stored_ids overlaps absent_ids");
  }
  WriteStoredIds(matrix, stored_ids, max_threads);
  WriteAbsentIds(matrix, absent_ids);
}

void Bucketizer::BucketizeToDense(const SparseMatrix& matrix, const tensor_view& ids,
                                  int max_threads) const {
  if (matrix.rows() == 0) return;
  std::vector<std::byte> row(features() * SizeOf(ids.dtype));
  WriteAbsentIds(matrix, VectorView(row.data(), ids.dtype, features()));
  CopyElements(ids, {row.data(), ids.dtype, 2, {matrix.rows(), features()}, {0, 1}});
  WriteStoredIds(matrix, ids, max_threads);
}

int32_t Bucketizer::StoredIdOf(int64_t feature, Column values, int64_t entry) const {
  const void* const value = values.From(entry).data;
  return MissingNumbersOf(feature).Has(value, values.dtype) ? MissingId(feature)
                                                            : IdOf(feature, value, values.dtype, 0);
}

void Bucketizer::WriteAbsentIds(const SparseMatrix& matrix, const tensor_view& ids) const {
  // A zero of the matrix's own type, since that decides how it compares.
  constexpr uint64_t kZero = 0;
  for (int64_t feature = 0; feature < features(); ++feature) {
    SetId(ids, feature * ids.strides[0],
          matrix.absent_is_missing() ? MissingId(feature)
                                     : StoredIdOf(feature, {&kZero, matrix.values().dtype, 0}, 0));
  }
}

void Bucketizer::WriteStoredIds(const SparseMatrix& matrix, const tensor_view& ids,
                                int max_threads) const {
  const EntryLabel label = ids.rank == 2 ? EntryLabel::kRow : EntryLabel::kEntry;
  const int64_t down = ids.strides[0];
  const int64_t across = ids.rank == 2 ? ids.strides[1] : 0;
  const Column values = matrix.values();
  if (matrix.stored() / features() < kMinRunSize) {
    for (int64_t line = 0; line < matrix.lines(); ++line) {
      for (int64_t entry = matrix.offset(line); entry < matrix.offset(line + 1); ++entry) {
        const int64_t row = matrix.by_rows() ? line : matrix.index(entry);
        const int64_t feature = matrix.by_rows() ? matrix.index(entry) : line;
        SetId(ids, (label == EntryLabel::kRow ? row : entry) * down + feature * across,
              StoredIdOf(feature, values, entry));
      }
    }
    return;
  }

  const int threads = ThreadsFor(matrix, max_threads);
  std::vector<IdBuffers> workers(threads);
  ReadStored(matrix, label, threads, [&](const StoredRun& run, int worker) {
    IdBuffers& buffers = workers[worker];
    auto* run_ids = buffers.ids.Reserve<int32_t>(run.size);
    buffers.reader.Read(run.values, run.size, MissingNumbersOf(run.feature));
    NumberIds(ThresholdsFor(run.feature, values.dtype), run.size, MissingId(run.feature))
        .Write(buffers.reader, 0, sizeof(int32_t), run_ids);
    VisitIds(ids, [run, run_ids, down, across]<class Id>(Id* out) {
      out += run.feature * across;
      for (int64_t i = 0; i < run.size; ++i)
        out[run.labels[i] * down] = static_cast<Id>(run_ids[i]);
    });
  });
}

}  // namespace gbt
