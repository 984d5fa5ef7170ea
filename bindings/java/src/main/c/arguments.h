/* Java's objects as gbtkit's structs, valid until EndPiece. The Java class that makes each long[]
 * or byte[] describes it. */
#ifndef GBTKIT_JNI_ARGUMENTS_H
#define GBTKIT_JNI_ARGUMENTS_H

#include "call.h"

/* Null gives NULL. */
const int64_t* LongsOf(Call* call, jlongArray array);
const char* BytesOf(Call* call, jbyteArray array);

/* A view whose memory the call does not touch. */
tensor_view LayoutOf(JNIEnv* env, jlongArray layout);

Operand OperandOf(JNIEnv* env, jobject view);

/* Has the library check an output whose stand-in, or whose pieces, would hide a fault in it. */
void CheckOutput(Call* call, tensor_view view);

tensor_view InputOf(Call* call, jobject view);
tensor_view OutputOf(Call* call, jobject view);
const tensor_view* InputsOf(Call* call, jobjectArray views);
const tensor_slice* SliceOf(Call* call, jlongArray slice);

/* A batch, and the same without the weights that bucketizing ignores. They may pin arrays, so they
 * come last: no JNI function may be called after them, until EndPiece. */
gbt_batch BatchOf(Call* call, jobject batch);
gbt_batch UnweightedBatchOf(Call* call, jobject batch);

/* NULL if there are none. */
const gbt_feature_spec* SpecsOf(Call* call, jbyteArray specs, int64_t* count);

/* The options' limit on threads becomes the call's. */
gbt_quantile_options QuantileOptionsOf(Call* call, jlongArray options, jbyteArray specs);

gbt_flush_options CutsOf(Call* call, jlongArray cuts, int64_t* num_buckets);

#endif
