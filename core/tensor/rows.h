// Reading and writing rows by index, as callers see it. Types, shapes, broadcasting and overlap are
// as for Assign, and if a call fails, nothing has been written.
#pragma once

#include "core/tensor/operand.h"

namespace gbt {

// result[i, ...] = source[indices[i], ...], for a writable result.
void Gather(const Operand& source, const Operand& indices, const Operand& result,
            CopyOptions options);

// target[indices[i], ...] = updates[i, ...] for each i in turn, for a writable target.
void Scatter(const Operand& target, const Operand& indices, const Operand& updates,
             CopyOptions options);

// The same with +=.
void ScatterAdd(const Operand& target, const Operand& indices, const Operand& updates,
                CopyOptions options);

}  // namespace gbt
