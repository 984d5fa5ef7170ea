// Highway's scalar types, without the <ostream> that comes with them. That header takes longer to
// compile than most files here do.
#pragma once

#include <cstdlib>  // Highway calls abort().

#define HWY_NO_LIBCXX
#include <hwy/base.h>
#undef HWY_NO_LIBCXX
