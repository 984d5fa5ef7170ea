#include <span>
#include <utility>

#include "batch.h"
#include "scalar.h"
#include "tensor.h"

namespace gbt::python {
namespace {

using Resource = Owner<gbt_quantile_resource, gbt_quantile_resource_destroy>;
using Transaction = Owner<gbt_transaction, gbt_transaction_destroy>;
using Summaries = Owner<gbt_summaries, gbt_summaries_destroy>;

Resource Create(int64_t num_features, double epsilon, int64_t max_buckets, int32_t max_threads,
                bool exact, std::optional<int32_t> missing_id, const Specs& specs) {
  const gbt_quantile_options options{.epsilon = epsilon,
                                     .max_buckets = max_buckets,
                                     .max_threads = max_threads,
                                     .exact = exact,
                                     .has_missing_id = missing_id.has_value(),
                                     .missing_id = missing_id.value_or(0),
                                     .specs = specs.data(),
                                     .num_specs = specs.size()};
  return Resource::From(gbt_quantile_resource_create, num_features, &options);
}

// The arguments of a flush.
struct Cuts {
  gbt_flush_options options() const {
    return {.mode = mode,
            .reset_streams = reset_streams,
            .num_buckets_per_feature = per_feature.empty() ? nullptr : per_feature.data(),
            .num_bucket_counts = std::ssize(per_feature)};
  }

  int64_t num_buckets;
  std::vector<int64_t> per_feature;
  gbt_cut_mode mode;
  bool reset_streams;
};

gbt_feature_spec SpecOf(const Resource& self, int64_t feature) {
  gbt_feature_spec spec;
  Run(gbt_quantile_resource_feature_spec, self.get(), feature, &spec);
  return spec;
}

nb::tuple Stats(const Resource& self, int64_t feature) {
  gbt_feature_stats stats;
  Run(gbt_quantile_resource_stats, self.get(), feature, &stats);
  const bool has_range = stats.total_weight > 0 && SpecOf(self, feature).kind != GBT_CATEGORICAL;
  return nb::make_tuple(NameObject(stats.name), stats.rows, stats.missing_rows, stats.total_weight,
                        has_range ? ObjectOf(stats.min) : nb::none(),
                        has_range ? ObjectOf(stats.max) : nb::none(), stats.certified_error,
                        stats.summary_size, stats.is_exact);
}

// Their type's name, and the values.
nb::tuple Quantiles(const Resource& self, int64_t feature, const std::vector<double>& fractions) {
  std::vector<gbt_value> values(fractions.size());
  Run(gbt_quantile_resource_quantiles, self.get(), feature, fractions.data(), std::ssize(fractions),
      values.data());
  nb::list list;
  for (const gbt_value& value : values) list.append(ObjectOf(value));
  return nb::make_tuple(tensor_dtype_name(values.empty() ? TENSOR_FLOAT64 : values[0].dtype), list);
}

nb::tuple BucketWeights(const Resource& self, const Bucketizer& bucketizer, int64_t feature,
                        const Output<double>& weights) {
  gbt_weights_apart apart;
  Run(gbt_quantile_resource_bucket_weights, self.get(), bucketizer.get(), feature, weights.data(),
      static_cast<int64_t>(weights.size()), &apart);
  return nb::make_tuple(apart.below, apart.above, apart.unseen, apart.total, apart.error,
                        apart.missing_rows, apart.rows);
}

nb::list Compare(const Resource& self, const Resource& baseline, int64_t num_buckets) {
  const gbt_compare_options options{.num_buckets = num_buckets};
  std::vector<gbt_drift> drifts(gbt_quantile_resource_num_features(self.get()));
  Run(gbt_quantile_resource_compare, self.get(), baseline.get(), &options, drifts.data(),
      std::ssize(drifts));
  nb::list list;
  for (const gbt_drift& drift : drifts) {
    list.append(nb::make_tuple(NameObject(drift.name), drift.kind, drift.ks, drift.ks_error,
                               drift.psi, drift.missing_share, drift.baseline_missing_share));
  }
  return list;
}

void AddSummaries(const Resource& self, const nb::tuple& given) {
  std::vector<gbt_summary> summaries;
  for (const nb::handle fields : given) {
    summaries.push_back({.values = *nb::cast<const View&>(fields[0]).get(),
                         .ranks = *nb::cast<const View&>(fields[1]).get(),
                         .rows = nb::cast<int64_t>(fields[2]),
                         .missing_rows = nb::cast<int64_t>(fields[3]),
                         .rounding = nb::cast<double>(fields[4])});
  }
  Run(gbt_quantile_resource_add_summaries, self.get(), summaries.data(), std::ssize(summaries));
}

nb::list FlushSummaries(const Resource& self) {
  const auto owner = Summaries::From(gbt_quantile_resource_flush_summaries, self.get());
  int64_t count = 0;
  const gbt_summary* summaries = gbt_summaries_view(owner.get(), &count);
  nb::list list;
  for (const gbt_summary& summary : std::span(summaries, count)) {
    list.append(nb::make_tuple(CopyOf(summary.values), CopyOf(summary.ranks), summary.rows,
                               summary.missing_rows, summary.rounding));
  }
  return list;
}

// Methods that take only the handle. Any may wait for another thread's call.
template <class Function>
auto Getting(Function function) {
  return [=](const Resource& self) { return WithoutGil(function, self.get()); };
}
template <class Made, class Function>
auto Making(Function function) {
  return [=](const Resource& self) { return Made::From(function, self.get()); };
}

void BindChanges(nb::class_<Resource>& resource) {
  resource
      .def("set_max_threads",
           [](const Resource& self, int32_t max_threads) {
             Run(gbt_quantile_resource_set_max_threads, self.get(), max_threads);
           })
      .def("reset", [](const Resource& self) { Run(gbt_quantile_resource_reset, self.get()); })
      .def("add",
           [](const Resource& self, const Batch& batch) {
             Run(gbt_quantile_resource_add, self.get(), &batch.batch);
           })
      .def("begin", Making<Transaction>(gbt_quantile_resource_begin))
      .def("merge",
           [](const Resource& self, const Resource& other) {
             Run(gbt_quantile_resource_merge, self.get(), other.get());
           })
      .def("flush",
           [](const Resource& self, const Cuts& cuts) {
             const gbt_flush_options options = cuts.options();
             Run(gbt_quantile_resource_flush, self.get(), cuts.num_buckets, &options);
           })
      .def("fit",
           [](const Resource& self, const Batch& batch, const Cuts& cuts) {
             const gbt_flush_options options = cuts.options();
             return Bucketizer::From(gbt_quantile_resource_fit_bucketizer, self.get(), &batch.batch,
                                     cuts.num_buckets, &options);
           })
      .def("deserialize",
           [](const Resource& self, const std::vector<const View*>& boundaries, gbt_rule rule) {
             Run(gbt_quantile_resource_deserialize, self.get(), ViewsOf(boundaries).data(),
                 std::ssize(boundaries), rule);
           })
      .def("add_summaries", AddSummaries)
      .def("flush_summaries", FlushSummaries);
}

void BindQueries(nb::class_<Resource>& resource) {
  resource.def("num_features", Getting(gbt_quantile_resource_num_features))
      .def("epsilon", Getting(gbt_quantile_resource_epsilon))
      .def("piece_rows", Getting(gbt_quantile_resource_piece_rows))
      .def("needs_pass", Getting(gbt_quantile_resource_needs_pass))
      .def("is_ready", Getting(gbt_quantile_resource_is_ready))
      .def("clone", Making<Resource>(gbt_quantile_resource_clone))
      .def("bucketizer", Making<Bucketizer>(gbt_quantile_resource_get_bucket_boundaries))
      .def("save",
           [](const Resource& self) { return BytesFrom(gbt_quantile_resource_save, self.get()); })
      .def("select",
           [](const Resource& self, const std::vector<int64_t>& features) {
             return Resource::From(gbt_quantile_resource_select, self.get(), features.data(),
                                   std::ssize(features));
           })
      .def("feature_name", [](const Resource& self,
                              int64_t feature) { return NameObject(SpecOf(self, feature).name); })
      .def("find_feature",
           [](const Resource& self, const nb::str& name) {
             return WithoutGil(gbt_quantile_resource_find_feature, self.get(), NameOf(name));
           })
      .def("feature_spec",
           [](const Resource& self, int64_t feature) { return ObjectOf(SpecOf(self, feature)); })
      .def("stats", Stats)
      .def("bucket_weights", BucketWeights)
      .def("compare", Compare)
      .def("quantiles", Quantiles)
      .def("ranks", [](const Resource& self, int64_t feature, const View& values,
                       const Output<double>& out) {
        Run(gbt_quantile_resource_ranks, self.get(), feature, values.get(), out.data());
      });
}

}  // namespace

void BindResource(nb::module_& module) {
  nb::class_<Cuts>(module, "Cuts")
      .def(nb::init<int64_t, std::vector<int64_t>, gbt_cut_mode, bool>());
  nb::class_<Transaction>(module, "Transaction")
      .def("add", [](const Transaction& self,
                     const Batch& batch) { Run(gbt_transaction_add, self.get(), &batch.batch); })
      .def("commit", [](const Transaction& self) { Run(gbt_transaction_commit, self.get()); });
  nb::class_<Resource> resource(module, "Resource");
  resource
      .def_static("create", Create, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
                  nb::arg().none(), nb::arg())
      .def_static("load", [](const nb::bytes& bytes) {
        return Resource::From(gbt_quantile_resource_load, bytes.data(), bytes.size());
      });
  BindChanges(resource);
  BindQueries(resource);
}

}  // namespace gbt::python
