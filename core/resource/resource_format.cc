// A resource's part of the saved format.
#include <utility>

#include "core/resource/resource.h"

namespace gbt {

gbt_buffer Resource::Save() const {
  Writer writer(SavedKind::kResource);
  writer.Varint(settings_.features);
  writer.Fixed(settings_.budget.epsilon());
  writer.MissingId(settings_.missing_id);
  writer.Flag(settings_.exact);
  const auto lock = Lock();
  writer.Names(state_.names, settings_.features);
  std::visit([&](const auto& streams) { streams.Save(writer); }, state_.streams);
  writer.Flag(bucketizer_ != nullptr);
  if (bucketizer_ != nullptr) bucketizer_->Save(writer);
  return std::move(writer).Finish();
}

std::unique_ptr<Resource> Resource::Load(std::span<const uint8_t> bytes) {
  return LoadAll(bytes, SavedKind::kResource, [](Reader& reader) {
    const Settings settings{reader.Count(8), Budget(reader.Fixed<double>()), reader.MissingId(),
                            reader.Flag()};
    CheckFeatureCount(settings.features);
    auto resource = std::make_unique<Resource>(settings, reader.Names(settings.features));
    if (settings.exact) {
      resource->state_.streams = exact::Passes::Load(reader, settings.features);
    } else {
      resource->state_.streams = Sketches::Load(reader, settings.features, settings.budget);
    }
    if (reader.Flag()) {
      resource->bucketizer_ = std::make_shared<const Bucketizer>(Bucketizer::Load(reader));
      resource->CheckFeatures(resource->bucketizer_->features(), "lists of boundaries");
    }
    return resource;
  });
}

}  // namespace gbt
