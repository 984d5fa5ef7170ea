/* The public headers are strict C99, whatever standard the library is built in. */
#include "gbtkit/gbtkit.h"
#ifdef WITH_DLPACK
#include "gbtkit/dlpack.h"
#endif

#if __STDC_VERSION__ != 199901L || !defined(__STRICT_ANSI__)
#error "this file must be compiled as strict C99"
#endif

int main(void) { return gbt_version_number() == GBT_VERSION_NUMBER ? 0 : 1; }
