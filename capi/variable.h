#pragma once

#include "core/tensor/variable.h"

struct tensor_variable : gbt::Variable {
  using Variable::Variable;
};
