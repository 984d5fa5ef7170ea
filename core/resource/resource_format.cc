// A resource's part of the saved format.
#include <utility>

#include "core/exact/passes.h"
#include "core/resource/resource.h"
#include "core/sketch/sketching.h"

namespace gbt {

gbt_buffer Resource::Save() const {
  Writer writer(SavedKind::kResource);
  writer.Varint(settings_.features);
  writer.Fixed(settings_.budget.epsilon());
  writer.Optional(settings_.missing_id);
  writer.Flag(settings_.exact);
  const auto lock = Lock();
  driver_.schema().Save(writer);
  driver_.method().Save(writer, driver_.features(), driver_.schema());
  SaveFeatures(writer, driver_.features());
  writer.Flag(bucketizer_ != nullptr);
  if (bucketizer_ != nullptr) bucketizer_->Save(writer);
  return std::move(writer).Finish();
}

std::shared_ptr<Resource> Resource::Load(std::span<const uint8_t> bytes) {
  return LoadAll(bytes, SavedKind::kResource, [](Reader& reader) {
    constexpr int64_t kLeastFeatureSize = 7;
    const Settings settings{reader.Count(kLeastFeatureSize), Budget(reader.Fixed<double>()),
                            reader.Optional<int32_t>(), reader.Flag()};
    CheckFeatureCount(settings.features);
    const Schema schema = Schema::Load(reader, settings.features);
    Driver driver{schema, settings.exact ? exact::Passes::Load(reader, schema)
                                         : Sketching::Load(reader, schema, settings.budget)};
    auto resource = std::make_shared<Resource>(settings, std::move(driver));
    if (reader.Flag()) {
      resource->bucketizer_ = std::make_shared<const Bucketizer>(Bucketizer::Load(reader));
      resource->CheckFeatures(resource->bucketizer_->features(), "lists of boundaries");
    }
    return resource;
  });
}

}  // namespace gbt
