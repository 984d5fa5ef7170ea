#include "batch.h"

#include <utility>

#include "arrow.h"
#include "tensor.h"

namespace gbt::python {
namespace {

// The batch keeps `view` alive. None gives a zeroed view.
tensor_view Keep(Batch& self, nb::handle view) {
  self.owners.append(view);
  return ViewOrZero(nb::cast<const View*>(view));
}

void SetMatrix(Batch& self, nb::handle matrix) {
  self.owners.append(matrix);
  self.batch.matrix = nb::cast<const View&>(matrix).get();
}

void AddColumn(Batch& self, nb::handle name, nb::handle values, gbt_unit unit, nb::handle offsets,
               nb::handle valid) {
  self.owners.append(name);
  self.columns.push_back({.name = NameOf(name),
                          .values = Keep(self, values),
                          .unit = unit,
                          .offsets = Keep(self, offsets),
                          .valid = Keep(self, valid)});
  self.batch.described_columns = self.columns.data();
  self.batch.num_columns = std::ssize(self.columns);
}

void SetSparse(Batch& self, bool is_csc, int64_t rows, int64_t columns, nb::handle offsets,
               nb::handle indices, nb::handle values, bool absent_is_missing) {
  self.sparse = {.layout = is_csc ? GBT_CSC : GBT_CSR,
                 .absent_is_missing = absent_is_missing,
                 .num_rows = rows,
                 .num_columns = columns,
                 .offsets = Keep(self, offsets),
                 .indices = Keep(self, indices),
                 .values = Keep(self, values)};
  self.batch.sparse = &self.sparse;
}

void SetArrow(Batch& self, nb::handle record) {
  self.owners.append(record);
  const auto& arrow = nb::cast<const Arrow&>(record);
  self.batch.arrow_schema = &arrow.schema;
  self.batch.arrow_array = &arrow.array;
}

void SetWeights(Batch& self, nb::handle weights) {
  self.owners.append(weights);
  self.batch.weights = nb::cast<const View&>(weights).get();
}

void SetOptions(Batch& self, nb::handle weight_column, std::vector<gbt_unit> units,
                bool absent_features_are_missing) {
  self.owners.append(weight_column);
  self.units = std::move(units);
  self.batch.weight_column = NameOf(weight_column);
  self.batch.units = self.units.empty() ? nullptr : self.units.data();
  self.batch.num_units = std::ssize(self.units);
  self.batch.absent_features_are_missing = absent_features_are_missing;
}

}  // namespace

void BindBatch(nb::module_& module) {
  const auto optional = nb::arg().none();
  nb::class_<Batch>(module, "Batch")
      .def(nb::init<>())
      .def("set_matrix", SetMatrix)
      .def("add_column", AddColumn, optional, nb::arg(), nb::arg(), optional, optional)
      .def("set_sparse", SetSparse)
      .def("set_arrow", SetArrow)
      .def("set_weights", SetWeights)
      .def("set_options", SetOptions, optional, nb::arg(), nb::arg());
}

}  // namespace gbt::python
