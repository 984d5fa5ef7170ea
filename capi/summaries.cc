#include <utility>

#include "capi/arguments.h"
#include "core/tensor/view.h"
#include "gbtkit/quantile.h"

using namespace gbt;
using namespace gbt::capi;

struct gbt_summaries {
  explicit gbt_summaries(std::vector<ExportedSummary> summaries) : owned(std::move(summaries)) {
    views.reserve(owned.size());
    for (const ExportedSummary& summary : owned) views.push_back(summary.View());
  }

  std::vector<ExportedSummary> owned;
  std::vector<gbt_summary> views;
};

namespace {

void HandOver(Resource& resource, gbt_summaries*& result) {
  resource.FlushSummaries([&](std::vector<ExportedSummary> summaries) {
    result = new gbt_summaries(std::move(summaries));
  });
}

}  // namespace

gbt_status gbt_summary_view_matrix(const tensor_view* matrix, gbt_summary* summary,
                                   gbt_error* error) {
  return Call(error, [&] {
    gbt_summary& result = Required(summary, "summary");
    CheckView(Required(matrix, "matrix"), 2, "matrix");
    if (matrix->shape[1] != 4) {
      Fail(GBT_SHAPE_MISMATCH, "matrix has shape ", ShapeText(*matrix), ", but must be [n, 4]");
    }
    tensor_view ranks = *matrix;
    ranks.shape[1] = 3;
    if (ranks.shape[0] > 0) {
      ranks.data = static_cast<std::byte*>(ranks.data) + ranks.strides[1] * SizeOf(ranks.dtype);
    }
    const tensor_view values =
        VectorView(matrix->data, matrix->dtype, matrix->shape[0], matrix->strides[0]);
    result = {values, ranks, 0, 0, 0, {}};
  });
}

const gbt_summary* gbt_summaries_view(const gbt_summaries* summaries, int64_t* count) {
  if (count != nullptr) *count = summaries != nullptr ? std::ssize(summaries->views) : 0;
  return summaries != nullptr ? summaries->views.data() : nullptr;
}

void gbt_summaries_destroy(gbt_summaries* summaries) { delete summaries; }

gbt_status gbt_make_quantile_summaries(const gbt_batch* batch, const gbt_quantile_options* options,
                                       gbt_summaries** summaries, gbt_error* error) {
  return Compute(error, [&] {
    gbt_summaries*& result = Required(summaries, "summaries");
    gbt_quantile_options given = OptionsOrDefault(options);
    // Summaries have no names, which serve only to put Arrow's columns in order.
    if (CheckedBatch(batch).arrow_array == nullptr) given.feature_names = nullptr;
    const auto resource = NewResourceFor(*batch, given);
    resource->Add(*batch);
    HandOver(*resource, result);
  });
}

gbt_status gbt_quantile_resource_add_summaries(gbt_quantile_resource* resource,
                                               const gbt_summary* summaries, int64_t num_features,
                                               gbt_error* error) {
  return Compute(error, [&] {
    Core(resource).CheckFeatures(num_features, "summaries");
    const auto given = RequiredArray(summaries, num_features, "summaries");
    for (const gbt_summary& summary : given) CheckReserved(summary, "summary");
    Core(resource).AddSummaries(given);
  });
}

gbt_status gbt_quantile_resource_flush_summaries(gbt_quantile_resource* resource,
                                                 gbt_summaries** summaries, gbt_error* error) {
  return Compute(error, [&] { HandOver(Core(resource), Required(summaries, "summaries")); });
}
