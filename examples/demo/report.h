#pragma once

#include <gbtkit/gbtkit.h>

// Prints a line for each feature of a flushed resource, with its top categories or its histogram.
void PrintFeatures(const gbt_quantile_resource* resource);
