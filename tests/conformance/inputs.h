// A case's columns, batches, scalars and specs, as the C API's structs.
#pragma once

#include "tests/conformance/case.h"
#include "tests/support/table.h"

namespace gbt::test {

inline tensor_dtype DtypeNamed(const std::string& name) {
  return VisitDtype(name, []<class T>(T) { return kDtype<T>; });
}

// These results point into the JSON, and into `memory`.

// NULL if the field is absent.
inline const char* StringAt(const Json& object, const char* field) {
  return object.contains(field) ? object.at(field).get_ref<const std::string&>().c_str() : nullptr;
}

inline const Json& ListAt(const Json& object, const char* field) {
  static const Json kEmpty = Json::array();
  return object.contains(field) ? object.at(field) : kEmpty;
}

inline gbt_scalar ReadScalar(const Json& scalar) {
  if (scalar.is_null()) return {};
  if (scalar.is_string()) return Scalar(scalar.get_ref<const std::string&>());
  return VisitDtype(scalar.at("dtype"), [&]<class T>(T) {
    return Scalar(Numbers<T>(Json::array({scalar.at("value")}))[0], scalar.value("unit", 0));
  });
}

inline Column ReadColumn(const Json& json) {
  const auto read_texts = [&] {
    Texts texts;
    for (const Json& cell : json.at("values")) {
      texts.push_back(cell.is_null() ? std::nullopt : std::optional(cell.get<std::string>()));
    }
    return Column(nullptr, std::move(texts));
  };
  const auto read_numbers = [&]<class T>(T) {
    return Column(nullptr, Numbers<T>(json.at("values")));
  };
  const std::string dtype = json.at("dtype");
  Column column = dtype == "text" ? read_texts() : VisitDtype(dtype, read_numbers);
  column.name = StringAt(json, "name");
  column.unit = json.value("unit", 0);
  const auto valid = json.value("valid", std::vector<bool>());
  if (!valid.empty()) column.SetValid({valid.begin(), valid.end()});
  return column;
}

// One column, and perhaps its weights.
inline Table ReadShard(const Json& json) {
  Table table{ReadColumn(json)};
  auto& weights = table.memory.Keep(Numbers<double>(ListAt(json, "weights")));
  if (weights.empty()) return table;
  const auto shape = json.value("weights_shape", std::vector<int64_t>{std::ssize(weights)});
  tensor_view& view = table.memory.Keep(tensor_view{});
  Call(tensor_view_contiguous, weights.data(), TENSOR_FLOAT64, static_cast<int32_t>(shape.size()),
       shape.data(), &view);
  table.weights = &view;
  return table;
}

inline Table ReadBatch(const Json& json) {
  std::vector<Column> columns;
  for (const Json& column : json.at("columns")) columns.push_back(ReadColumn(column));
  Table table(std::move(columns));
  table.weight_column = StringAt(json, "weight_column");
  table.absent_features_are_missing = json.value("absent_features_are_missing", false);
  if (json.contains("units")) table.SetUnits(json.at("units"));
  return table;
}

inline gbt_feature_spec ReadSpec(const Json& json, Arena& memory) {
  const auto scalars = [&](const char* field) -> const std::vector<gbt_scalar>& {
    auto& list = memory.Keep(std::vector<gbt_scalar>());
    for (const Json& scalar : ListAt(json, field)) list.push_back(ReadScalar(scalar));
    return list;
  };
  const auto& forced_cuts = scalars("forced_cuts");
  const auto& missing_values = scalars("missing_values");
  auto& categories = memory.Keep(std::vector<gbt_text>());
  for (const gbt_scalar& category : scalars("categories")) categories.push_back(category.as.text);
  return {.name = StringAt(json, "name"),
          .kind = json.value("kind", 0),
          .dtype = json.contains("dtype") ? DtypeNamed(json.at("dtype")) : 0,
          .unit = json.value("unit", 0),
          .forced_cuts = forced_cuts.data(),
          .num_forced_cuts = std::ssize(forced_cuts),
          .missing_values = missing_values.data(),
          .num_missing_values = std::ssize(missing_values),
          .min_bucket_weight = json.value("min_bucket_weight", 0.0),
          .categories = categories.data(),
          .num_categories = std::ssize(categories)};
}

// Those given, or else a name for each column of the first batch but its weights.
inline std::vector<gbt_feature_spec> ReadSpecs(const Json& test, Arena& memory) {
  std::vector<gbt_feature_spec> specs;
  for (const Json& spec : ListAt(test, "specs")) specs.push_back(ReadSpec(spec, memory));
  if (!specs.empty()) return specs;
  const Json& first = test.at("batches").at(0);
  for (const Json& column : first.at("columns")) {
    if (column.at("name") == first.value("weight_column", Json())) continue;
    specs.push_back({.name = StringAt(column, "name")});
  }
  return specs;
}

}  // namespace gbt::test
