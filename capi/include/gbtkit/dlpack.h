/* DLPack: sharing tensors with NumPy, PyTorch and others, with no copy.
 *
 * This header needs DLPack's own, version 1.0 or later, so gbtkit.h leaves it out.
 */
#ifndef GBTKIT_DLPACK_H
#define GBTKIT_DLPACK_H

#include <dlpack/dlpack.h>

#include "gbtkit/tensor.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Views a tensor that is in CPU memory, pinned or not. The view is valid while that memory is. If
 * it came in a managed tensor, check DLPACK_FLAG_BITMASK_READ_ONLY before you write to it. */
GBT_API gbt_status tensor_view_from_dlpack(const DLTensor* tensor, tensor_view* view,
                                           gbt_error* error);

/* Shares the memory of a variable, which then lasts until the variable is destroyed and every
 * export's `deleter` has been called, in any order and on any thread. Access through the export is
 * not atomic to calls on the variable. A variable that wraps your memory is refused, as nothing
 * here could keep that alive. */
GBT_API gbt_status tensor_variable_to_dlpack(const tensor_variable* variable,
                                             DLManagedTensorVersioned** tensor, gbt_error* error);

/* The same, for a consumer that predates DLPack 1.0. */
GBT_API gbt_status tensor_variable_to_dlpack_unversioned(const tensor_variable* variable,
                                                         DLManagedTensor** tensor,
                                                         gbt_error* error);

#ifdef __cplusplus
}
#endif

#endif
