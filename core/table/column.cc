#include "core/table/column.h"

#include "core/base/error.h"
#include "core/schema/domain.h"
#include "core/tensor/view.h"

namespace gbt {

void CheckValues(const tensor_view& values, int rank, std::string_view name) {
  CheckView(values, rank, name);
  if (DomainSet::Holding(values.dtype).empty()) {
    Fail(GBT_TYPE_MISMATCH, name, " is ", NameOf(values.dtype), ", which has no order");
  }
}

void CheckListedValues(const tensor_view& values, std::string_view list, int64_t feature) {
  About([=] { return Text(list, "[", feature, "]"); }, [&] { CheckValues(values, 1, ""); },
        {.feature = feature});
}

}  // namespace gbt
