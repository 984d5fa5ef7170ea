#include "core/cuts/request.h"

#include "core/base/error.h"

namespace gbt {

void CutRequest::Check() const {
  if (mode < GBT_CUT_BALANCED || mode > GBT_CUT_BALANCED_OBSERVED) {
    Fail(GBT_INVALID_ARGUMENT, "options.mode is the unknown mode ", mode);
  }
  const int64_t least = mode == GBT_CUT_QUANTILES ? 2 : 1;
  if (per_feature.empty()) return CheckBucketCount(buckets, least, "num_buckets");
  if (buckets != 0) {
    Fail(GBT_INVALID_ARGUMENT, "num_buckets is ", buckets,
         ", but must be 0 beside num_buckets_per_feature");
  }
  for (int64_t feature = 0; feature < std::ssize(per_feature); ++feature) {
    CheckBucketCount(per_feature[feature], least, "num_buckets", feature);
  }
}

void CheckBucketCount(int64_t buckets, int64_t least, const char* name, int64_t feature) {
  if (buckets >= least && buckets <= GBT_MAX_BUCKETS) return;
  const Culprit culprit{.feature = feature};
  const std::string given =
      Text(name, feature < 0 ? "" : Text(" of feature ", feature), " is ", buckets);
  if (buckets < least) Fail(GBT_INVALID_ARGUMENT, culprit, given, ", but must be at least ", least);
  Fail(GBT_LIMIT_EXCEEDED, culprit, given, ", past the limit of ", GBT_MAX_BUCKETS);
}

}  // namespace gbt
