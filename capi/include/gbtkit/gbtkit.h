/* gbtkit: quantile sketches, bucket boundaries and strided tensors.
 *
 * This header includes the whole API but dlpack.h, which needs DLPack. Read the parts in this
 * order:
 *
 *   base.h        the rules that every call follows, and errors
 *   tensor.h      views of the caller's memory, slices and variables
 *   feature.h     a feature's name, kind, type and unit
 *   batch.h       the forms that a batch of rows can take
 *   quantile.h    streaming rows into sketches and cutting them into buckets
 *   bucketizer.h  turning values into bucket ids
 *   export.h      a bucketizer as JSON, SQL and trainers' files
 *   drift.h       weights in buckets, and the distance between two resources
 */
#ifndef GBTKIT_GBTKIT_H
#define GBTKIT_GBTKIT_H

#include "gbtkit/base.h"
#include "gbtkit/batch.h"
#include "gbtkit/bucketizer.h"
#include "gbtkit/drift.h"
#include "gbtkit/export.h"
#include "gbtkit/feature.h"
#include "gbtkit/quantile.h"
#include "gbtkit/tensor.h"

#endif
