#include <algorithm>
#include <utility>

#include "batch.h"
#include "scalar.h"
#include "tensor.h"

namespace gbt::python {
namespace {

Bucketizer Create(const std::vector<const View*>& boundaries, gbt_rule rule,
                  std::optional<int32_t> missing_id, const Specs& specs) {
  const gbt_bucketizer_options options{.rule = rule,
                                       .has_missing_id = missing_id.has_value(),
                                       .missing_id = missing_id.value_or(0),
                                       .specs = specs.data(),
                                       .num_specs = specs.size()};
  return Bucketizer::From(gbt_bucketizer_create, ViewsOf(boundaries).data(), std::ssize(boundaries),
                          &options);
}

int64_t NumFeatures(const Bucketizer& self) { return gbt_bucketizer_num_features(self.get()); }

gbt_feature_buckets ViewFeature(const Bucketizer& self, int64_t feature) {
  gbt_feature_buckets buckets;
  Call(gbt_bucketizer_view_feature, self.get(), feature, &buckets);
  return buckets;
}

nb::tuple Feature(const Bucketizer& self, int64_t feature) {
  const gbt_feature_buckets buckets = ViewFeature(self, feature);
  return nb::make_tuple(NameObject(buckets.name), CopyOf(buckets.boundaries), buckets.rule,
                        buckets.num_buckets, buckets.missing_id, buckets.missing_share);
}

// The least and the greatest id of any feature.
nb::tuple IdRange(const Bucketizer& self) {
  int32_t least = 0;
  int32_t greatest = 0;
  for (int64_t feature = 0; feature < NumFeatures(self); ++feature) {
    const gbt_feature_buckets buckets = ViewFeature(self, feature);
    least = std::min(least, buckets.missing_id);
    greatest = std::max({greatest, buckets.missing_id, buckets.num_buckets - 1});
  }
  return nb::make_tuple(least, greatest);
}

nb::tuple Bucket(const Bucketizer& self, int64_t feature, int32_t id) {
  gbt_bucket bucket;
  Call(gbt_bucketizer_view_bucket, self.get(), feature, id, &bucket);
  return nb::make_tuple(NameObject(bucket.label), bucket.share, ObjectOf(bucket.lower),
                        ObjectOf(bucket.upper), ObjectOf(bucket.category),
                        ObjectOf(bucket.representative));
}

nb::tuple FittedRange(const Bucketizer& self, int64_t feature) {
  gbt_scalar min;
  gbt_scalar max;
  Call(gbt_bucketizer_fitted_range, self.get(), feature, &min, &max);
  return nb::make_tuple(ObjectOf(min), ObjectOf(max));
}

// A method that takes only the handle, and gives bytes.
template <class Function>
auto Writing(Function function) {
  return [=](const Bucketizer& self) { return BytesFrom(function, self.get()); };
}

nb::bytes ToSql(const Bucketizer& self, int64_t feature, gbt_sql_dialect dialect,
                nb::handle column) {
  return BytesFrom(gbt_bucketizer_to_sql, self.get(), feature, dialect, NameOf(column));
}

nb::list Serve(const Bucketizer& self, const std::vector<gbt_scalar>& values) {
  std::vector<int32_t> ids(NumFeatures(self));
  Call(gbt_bucketizer_bucketize_row, self.get(), values.data(), nullptr, std::ssize(values),
       ids.data(), std::ssize(ids));
  return nb::list(nb::cast(ids));
}

// As ScalarOf, but an exception has the feature.
gbt_scalar FeatureValue(nb::handle value, nb::handle encode, size_t feature) {
  try {
    return ScalarOf(value, encode);
  } catch (const nb::python_error& error) {
    error.value().attr("feature") = feature;
    throw;
  }
}

// With `are_float32`, the row's floats stand for float32.
nb::list ServeInOrder(const Bucketizer& self, const nb::tuple& row, nb::handle encode,
                      bool are_float32) {
  std::vector<gbt_scalar> values(row.size());
  for (size_t i = 0; i < values.size(); ++i) {
    values[i] = FeatureValue(row[i], encode, i);
    if (are_float32 && values[i].type == GBT_FLOAT64) values[i].type = GBT_FLOAT32;
  }
  return Serve(self, values);
}

// `features` has the index of each name. Nobody else holds `row`, so its texts stay alive.
nb::list ServeByName(const Bucketizer& self, const nb::dict& row, const nb::dict& features,
                     nb::handle encode) {
  std::vector<gbt_scalar> values(NumFeatures(self));
  for (const auto [name, value] : row) {
    const nb::handle found = PyDict_GetItem(features.ptr(), nb::str(name).ptr());
    if (!found.is_valid()) continue;
    const auto feature = nb::cast<size_t>(found);
    values.at(feature) = FeatureValue(value, encode, feature);
  }
  return Serve(self, values);
}

}  // namespace

void BindBucketizer(nb::module_& module) {
  nb::class_<Bucketizer>(module, "Bucketizer")
      .def_static("create", Create, nb::arg(), nb::arg(), nb::arg().none(), nb::arg())
      .def_static("load",
                  [](const nb::bytes& bytes) {
                    return Bucketizer::From(gbt_bucketizer_load, bytes.data(), bytes.size());
                  })
      .def("save", Writing(gbt_bucketizer_save))
      .def("to_json", Writing(gbt_bucketizer_to_json))
      .def("to_lightgbm_bins", Writing(gbt_bucketizer_to_lightgbm_bins))
      .def("to_catboost_borders", Writing(gbt_bucketizer_to_catboost_borders))
      .def("to_sql", ToSql, nb::arg(), nb::arg(), nb::arg().none())
      .def("fitted_range", FittedRange)
      .def("num_features", NumFeatures)
      .def("feature_name",
           [](const Bucketizer& self, int64_t feature) {
             return NameObject(ViewFeature(self, feature).name);
           })
      .def("find_feature",
           [](const Bucketizer& self, const nb::str& name) {
             return gbt_bucketizer_find_feature(self.get(), NameOf(name));
           })
      .def("feature_spec",
           [](const Bucketizer& self, int64_t feature) {
             gbt_feature_spec spec;
             Call(gbt_bucketizer_feature_spec, self.get(), feature, &spec);
             return ObjectOf(spec);
           })
      .def("feature", Feature)
      .def("id_range", IdRange)
      .def("bucket", Bucket)
      .def("describe",
           [](const Bucketizer& self, int32_t max_buckets) {
             return BytesFrom(gbt_bucketizer_describe, self.get(), max_buckets);
           })
      .def("thresholds",
           [](const Bucketizer& self, int64_t feature, const View& thresholds) {
             int64_t count = 0;
             Run(gbt_bucketizer_thresholds, self.get(), feature, thresholds.get(), &count);
             return count;
           })
      .def("bucketize",
           [](const Bucketizer& self, const Batch& batch, const View& ids, int32_t max_threads) {
             const gbt_bucketize_options options{.max_threads = max_threads};
             Run(gbt_bucketizer_bucketize, self.get(), &batch.batch, ids.get(), &options);
           })
      .def("bucketize_sparse",
           [](const Bucketizer& self, const Batch& batch, const View& stored_ids,
              const View& absent_ids, int32_t max_threads) {
             const gbt_bucketize_options options{.max_threads = max_threads};
             Run(gbt_bucketizer_bucketize_sparse, self.get(), batch.batch.sparse, stored_ids.get(),
                 absent_ids.get(), &options);
           })
      .def("serve_in_order", ServeInOrder)
      .def("serve_by_name", ServeByName);
}

}  // namespace gbt::python
