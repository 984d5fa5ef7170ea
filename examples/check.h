/* For the examples that stop at the first error: `check(call(..., &error));` */
#ifndef EXAMPLES_CHECK_H
#define EXAMPLES_CHECK_H

#include <gbtkit/base.h>
#include <stdio.h>
#include <stdlib.h>

static gbt_error error;

static void check(gbt_status status) {
  if (status == GBT_OK) return;
  fprintf(stderr, "%s: %s\n", gbt_status_name(status), error.message);
  exit(EXIT_FAILURE);
}

#endif
