/* Compiled as MSVC would compile it, as C and as C++, and linked to the DLL. Microsoft's runtime is
 * not at hand, so it goes without one. It exits with 0 if threads have cut its values in half. */
#include <gbtkit/dlpack.h>
#include <gbtkit/gbtkit.h>

#ifndef _MSC_VER
#error "this file must be compiled in MSVC's mode"
#endif

#ifdef __cplusplus
extern "C" {
#endif

__declspec(dllimport) void ExitProcess(unsigned status);
int _fltused;

enum { kRows = 1 << 20 };
static float values[kRows];
static uint8_t ids[kRows];
static gbt_batch batch;

void Start(void) {
  for (int row = 0; row < kRows; ++row) values[row] = (float)(row % 2);
  const tensor_view input = tensor_view_matrix(values, TENSOR_FLOAT32, kRows, 1);
  const tensor_view output = tensor_view_matrix(ids, TENSOR_UINT8, kRows, 1);
  batch.matrix = &input;

  gbt_bucketizer* bucketizer = 0;
  gbt_error error;
  /* Inside the DLL a refusal is an exception, which must not get out. */
  bool ok = gbt_bucketizer_fit(&batch, -1, 0, 0, &bucketizer, &error) == GBT_INVALID_ARGUMENT &&
            gbt_bucketizer_fit(&batch, 2, 0, 0, &bucketizer, &error) == GBT_OK &&
            gbt_bucketizer_bucketize(bucketizer, &batch, &output, 0, &error) == GBT_OK;
  for (int row = 0; row < kRows; ++row) ok = ok && ids[row] == row % 2;
  gbt_bucketizer_destroy(bucketizer);
  ExitProcess(ok ? 0 : 1);
}

#ifdef __cplusplus
}
#endif
