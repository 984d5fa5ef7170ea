/* gbtkit/base.h */
#include "call.h"

NATIVE(jlong, version) { return Address(gbt_version()); }

NATIVE(jint, versionNumber) { return gbt_version_number(); }

NATIVE(jlong, simdTarget) { return Address(gbt_simd_target()); }
