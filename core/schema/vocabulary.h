// The categories that have ids of their own, in the order of those ids. It never changes.
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "core/format/format.h"
#include "core/schema/text_index.h"

namespace gbt {

class Vocabulary {
 public:
  // Copies them. Refuses one that is repeated or too long, and too many.
  explicit Vocabulary(std::span<const std::string_view> categories);
  Vocabulary(const Vocabulary&) = delete;
  Vocabulary& operator=(const Vocabulary&) = delete;

  int32_t size() const { return index_.size(); }
  const TextIndex& index() const { return index_; }
  std::span<const gbt_text> texts() const { return texts_; }

  // For one that may be null.
  static void Save(Writer& writer, const Vocabulary* vocabulary);
  static std::shared_ptr<const Vocabulary> Load(Reader& reader);

 private:
  TextIndex index_;
  std::vector<gbt_text> texts_;  // They point into the index.
};

}  // namespace gbt
