#include "core/schema/vocabulary.h"

#include "core/base/quote.h"
#include "gbtkit/bucketizer.h"

namespace gbt {

Vocabulary::Vocabulary(std::span<const std::string_view> categories) {
  if (categories.size() >= GBT_MAX_BUCKETS) {
    Fail(GBT_LIMIT_EXCEEDED, "there are ", categories.size(), " categories, past the limit of ",
         GBT_MAX_BUCKETS - 1);
  }
  for (const std::string_view category : categories) {
    if (category.size() > GBT_MAX_CATEGORY_SIZE) {
      Fail(GBT_LIMIT_EXCEEDED, "the category ", Quoted(category), " has ", category.size(),
           " bytes, past the limit of ", GBT_MAX_CATEGORY_SIZE);
    }
    if (const int32_t id = size(); index_.Insert(category) != id) {
      Fail(GBT_INVALID_ARGUMENT, "the category ", Quoted(category), " is repeated");
    }
  }
  texts_.reserve(size());
  for (int32_t id = 0; id < size(); ++id) texts_.push_back(TextOf(index_[id]));
}

void Vocabulary::Save(Writer& writer, const Vocabulary* vocabulary) {
  writer.Flag(vocabulary != nullptr);
  if (vocabulary == nullptr) return;
  writer.Varint(vocabulary->size());
  for (const gbt_text text : vocabulary->texts()) writer.String(ViewOf(text));
}

std::shared_ptr<const Vocabulary> Vocabulary::Load(Reader& reader) {
  if (!reader.Flag()) return nullptr;
  std::vector<std::string_view> categories(reader.Count(1));
  for (std::string_view& category : categories) category = reader.String();
  return std::make_shared<const Vocabulary>(categories);
}

}  // namespace gbt
