#include "core/buckets/category_ids.h"

#include "core/simd/ids.h"

namespace gbt {

CategoryIds::CategoryIds(const TextColumn& column, int64_t rows, const Vocabulary& vocabulary,
                         int32_t missing_id)
    : column_(column), rows_(rows), vocabulary_(vocabulary), missing_id_(missing_id) {
  if (!column.HasSmallDictionary(rows)) return;
  const TextColumn entries = column.Entries();
  entry_ids_.assign(column.dictionary.size + 1, missing_id);
  CategoryIds(entries, column.dictionary.size, vocabulary, missing_id)
      .ForEach([&](int64_t entry, int32_t id) { entry_ids_[entry] = id; });
}

void CategoryIds::Write(int64_t first, int64_t count, int64_t id_size, std::byte* out) const {
  TextChunk chunk;
  alignas(64) std::array<int32_t, TextChunk::kMaxSize> ids{};
  for (int64_t done = 0; done < count; done += TextChunk::kMaxSize) {
    const int64_t size = std::min(count - done, TextChunk::kMaxSize);
    const uint64_t* present = nullptr;
    if (entry_ids_.empty()) {
      chunk.Read(column_, first + done, size);
      chunk.Find(vocabulary_.index(), vocabulary_.size(), ids.data());
      present = chunk.present();
    } else {
      const int32_t* const indices = column_.ReadIndices(first + done, size, ids.data());
      const int32_t* const entry_ids = entry_ids_.data();
#pragma GCC unroll 8
      for (int64_t i = 0; i < size; ++i) ids[i] = entry_ids[indices[i]];
    }
    simd::MakeIds(ids.data(), size, 0, present, missing_id_, id_size, out + done * id_size);
  }
}

}  // namespace gbt
