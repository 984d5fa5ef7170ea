#include "core/tensor/assign.h"

#include "core/base/float_mode.h"
#include "core/tensor/temporary.h"
#include "core/tensor/update.h"

namespace gbt {
namespace {

void UpdateAnyViews(const Operand& to, const Operand& from, simd::Update update,
                    CopyOptions options) {
  const tensor_view source = Conformed(to, from, options.broadcast);
  if (!MayOverlap(to, from)) return UpdateElements(to.view, source, update, options.max_threads);
  if (IsShift(to.view, source)) return UpdateFromShift(to.view, source, update);
  Temporary temporary;
  UpdateElements(to.view, temporary.CompactCopy(source, to.view, options.max_threads), update,
                 options.max_threads);
}

}  // namespace

void internal::AssignAnyViews(Operand to, Operand from, CopyOptions options) {
  UpdateAnyViews(to, from, simd::Update::kReplace, options);
}

void Add(const Operand& to, const Operand& from, CopyOptions options) {
  const DefaultFloatMode float_mode;
  UpdateAnyViews(to, from, AdditionFor(to), options);
}

}  // namespace gbt
