// Bucketizing a dense table: a value at a time if it is small, else a tile at a time.
#include <algorithm>
#include <variant>
#include <vector>

#include "core/base/checked.h"
#include "core/base/parallel.h"
#include "core/buckets/bucketizer.h"
#include "core/buckets/category_ids.h"
#include "core/buckets/number_ids.h"
#include "core/buckets/one_id.h"
#include "core/tensor/copy.h"
#include "core/tensor/view.h"

namespace gbt {
namespace {

// Below this many rows, setting up tiles costs more than it saves.
constexpr int64_t kMinTileRows = 16;
// A transposed tile and its ids stay in the second level of cache. Contiguous columns are not
// copied, and longer runs of them suit the CPU's prefetcher.
constexpr int64_t kTransposedTileRows = 1024;
constexpr int64_t kContiguousTileRows = 1 << 16;
constexpr int64_t kValuesPerTask = 1 << 17;
// A wide table's indexes outgrow the cache, so each serves at least this many rows at a visit.
constexpr int64_t kLeastBandRows = 4 * kTransposedTileRows;

}  // namespace

void Bucketizer::Bucketize(const Table& table, const tensor_view& ids, int max_threads) const {
  CheckIds(ids, 2, "ids");
  if (ids.shape[0] != table.rows() || ids.shape[1] != features()) {
    Fail(GBT_SHAPE_MISMATCH, "ids has shape ", ShapeText(ids), ", but the batch has [",
         table.rows(), ", ", features(), "]");
  }
  table.CheckApartFrom(ids, "ids");
  if (table.sparse() != nullptr) return BucketizeToDense(*table.sparse(), ids, max_threads);
  if (table.rows() < kMinTileRows) return BucketizeEachValue(table, ids);
  BucketizeTiles(table, ids, max_threads);
}

[[gnu::flatten]] void Bucketizer::BucketizeEachValue(const Table& table,
                                                     const tensor_view& ids) const {
  VisitIds(ids, [&]<class Id>(Id* out) {
    for (int64_t feature = 0; feature < features(); ++feature) {
      const auto write = [&](int64_t row, int32_t id) {
        out[row * ids.strides[0] + feature * ids.strides[1]] = static_cast<Id>(id);
      };
      if (const TextColumn* categories = table.categories(feature)) {
        CategoryIds(*categories, table.rows(), *buckets_[feature].vocabulary, MissingId(feature))
            .ForEach(write);
        continue;
      }
      const Column column = table.column(feature);
      for (int64_t row = 0; row < table.rows(); ++row) {
        const bool is_missing = !table.is_plain() && (!table.validity(feature)[row] ||
                                                      table.missing_numbers(feature).Has(
                                                          column.From(row).data, column.dtype));
        write(row, is_missing ? MissingId(feature)
                              : IdOf(feature, column.data, column.dtype, row * column.stride));
      }
    }
  });
}

void Bucketizer::BucketizeTiles(const Table& table, const tensor_view& ids, int max_threads) const {
  const int64_t id_size = SizeOf(ids.dtype);
  const int64_t least_rows =
      RoundUp(DivideRoundingUp(kValuesPerTask, features()), Scratch::kPadding);
  const int threads = ThreadsFor(table.rows() / least_rows, max_threads);

  std::vector<std::variant<std::monostate, NumberIds, CategoryIds>> finders(features());
  ParallelFor(features(), threads, [&](int64_t i, int /*worker*/) {
    if (const TextColumn* column = table.categories(i)) {
      finders[i].emplace<CategoryIds>(*column, table.rows(), *buckets_[i].vocabulary, MissingId(i));
    } else {
      finders[i].emplace<NumberIds>(ThresholdsFor(i, table.column(i).dtype), table.rows(),
                                    MissingId(i));
    }
  });
  const auto bucketize_tile = [&](const Tile& tile, const Tile& next, IdBuffers& buffers) {
    buffers.reader.Read(table, tile);
    const int64_t offset = tile.first_row * ids.strides[0] + tile.first_feature * ids.strides[1];
    std::byte* const out = static_cast<std::byte*>(ids.data) + offset * id_size;
    // Contiguous columns of whole vectors take their ids directly, and others through a buffer.
    const bool direct = ids.strides[0] == 1 && tile.rows % Scratch::kPadding == 0;
    const int64_t pitch = direct ? ids.strides[1] : TilePitch(tile.rows, id_size);
    auto* tile_ids = direct ? out : buffers.ids.Reserve<std::byte>(tile.width * pitch * id_size);
    for (int64_t i = 0; i < tile.width; ++i) {
      const int64_t feature = tile.first_feature + i;
      Prefetch(table, next, i, tile.width);
      std::byte* const own = tile_ids + i * pitch * id_size;
      if (const auto* category = std::get_if<CategoryIds>(&finders[feature])) {
        category->Write(tile.first_row, tile.rows, id_size, own);
      } else {
        std::get<NumberIds>(finders[feature]).Write(buffers.reader, i, id_size, own);
      }
    }
    if (direct) return;
    CopyElements({out, ids.dtype, 2, {tile.rows, tile.width}, {ids.strides[0], ids.strides[1]}},
                 {tile_ids, ids.dtype, 2, {tile.rows, tile.width}, {1, pitch}});
  };

  // A task is a band of whole rows, so that no two threads write the same cache lines.
  const int64_t stride = table.column(0).stride;
  const int64_t tile_rows = stride == 0 || stride == 1 ? kContiguousTileRows : kTransposedTileRows;
  const int64_t even_rows =
      RoundUp(DivideRoundingUp(table.rows(), TasksToShare(threads)), Scratch::kPadding);
  const int64_t task_rows =
      std::min(RoundUp(std::max(least_rows, kLeastBandRows), tile_rows), even_rows);
  const int64_t tasks = DivideRoundingUp(table.rows(), task_rows);
  std::vector<IdBuffers> buffers(threads);
  ParallelFor(tasks, threads, [&](int64_t task, int worker) {
    const int64_t end = std::min(table.rows(), (task + 1) * task_rows);
    const auto tile_at = [&](int64_t row, int64_t feature) {
      return Tile{row, std::min(tile_rows, end - row), feature,
                  std::min(Tile::kMaxWidth, features() - feature)};
    };
    for (Tile tile = tile_at(task * task_rows, 0); tile.rows > 0;) {
      const int64_t row = tile.first_row + tile.rows;
      const int64_t feature = tile.first_feature + tile.width;
      const Tile next = row == end && feature < features() ? tile_at(task * task_rows, feature)
                                                           : tile_at(row, tile.first_feature);
      bucketize_tile(tile, next, buffers[worker]);
      tile = next;
    }
  });
}

}  // namespace gbt
