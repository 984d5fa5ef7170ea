use super::*;

pub const GBT_DEFAULT_EPSILON: f64 = 0.0005;
pub const GBT_MIN_EPSILON: f64 = 1e-7;

pub type gbt_cut_mode = i32;
pub const GBT_CUT_BALANCED: gbt_cut_mode = 0;
pub const GBT_CUT_QUANTILES: gbt_cut_mode = 1;
pub const GBT_CUT_BALANCED_OBSERVED: gbt_cut_mode = 2;

opaque!(gbt_quantile_resource, gbt_transaction, gbt_summaries);

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct gbt_quantile_options {
    pub epsilon: f64,
    pub max_buckets: i64,
    pub max_threads: i32,
    pub exact: bool,
    pub has_missing_id: bool,
    pub missing_id: i32,
    pub feature_names: *const *const c_char,
    pub specs: *const gbt_feature_spec,
    pub num_specs: i64,
    pub reserved: [u64; 6],
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct gbt_flush_options {
    pub mode: gbt_cut_mode,
    pub reset_streams: bool,
    pub num_buckets_per_feature: *const i64,
    pub num_bucket_counts: i64,
    pub reserved: [u64; 7],
}

#[repr(C)]
#[derive(Clone, Copy)]
pub union gbt_value_as {
    pub real: f64,
    pub int64: i64,
    pub uint64: u64,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct gbt_value {
    pub dtype: tensor_dtype,
    pub r#as: gbt_value_as,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct gbt_feature_stats {
    pub rows: i64,
    pub missing_rows: i64,
    pub total_weight: f64,
    pub min: gbt_value,
    pub max: gbt_value,
    pub certified_error: f64,
    pub summary_size: i64,
    pub is_exact: bool,
    pub name: *const c_char,
    pub reserved: [u64; 4],
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct gbt_summary {
    pub values: tensor_view,
    pub ranks: tensor_view,
    pub rows: i64,
    pub missing_rows: i64,
    pub rounding: f64,
    pub reserved: [u64; 4],
}

unsafe extern "C" {
    pub fn gbt_quantile_resource_destroy(resource: *mut gbt_quantile_resource);
    pub fn gbt_quantile_resource_num_features(resource: *const gbt_quantile_resource) -> i64;
    pub fn gbt_quantile_resource_epsilon(resource: *const gbt_quantile_resource) -> f64;
    pub fn gbt_quantile_resource_find_feature(
        resource: *const gbt_quantile_resource,
        name: *const c_char,
    ) -> i64;
    pub fn gbt_transaction_destroy(transaction: *mut gbt_transaction);
    pub fn gbt_quantile_resource_piece_rows(resource: *const gbt_quantile_resource) -> i64;
    pub fn gbt_quantile_resource_needs_pass(resource: *const gbt_quantile_resource) -> bool;
    pub fn gbt_quantile_resource_is_ready(resource: *const gbt_quantile_resource) -> bool;
    pub fn gbt_summaries_view(
        summaries: *const gbt_summaries,
        count: *mut i64,
    ) -> *const gbt_summary;
    pub fn gbt_summaries_destroy(summaries: *mut gbt_summaries);
}

fallible! {
    pub fn gbt_quantile_resource_create(
        num_features: i64,
        options: *const gbt_quantile_options,
        resource: *mut *mut gbt_quantile_resource,
    );
    pub fn gbt_quantile_resource_clone(
        resource: *const gbt_quantile_resource,
        clone: *mut *mut gbt_quantile_resource,
    );
    pub fn gbt_quantile_resource_select(
        resource: *const gbt_quantile_resource,
        features: *const i64,
        count: i64,
        selected: *mut *mut gbt_quantile_resource,
    );
    pub fn gbt_quantile_resource_select_named(
        resource: *const gbt_quantile_resource,
        names: *const *const c_char,
        count: i64,
        selected: *mut *mut gbt_quantile_resource,
    );
    pub fn gbt_quantile_resource_reset(resource: *mut gbt_quantile_resource);
    pub fn gbt_quantile_resource_feature_spec(
        resource: *const gbt_quantile_resource,
        feature: i64,
        spec: *mut gbt_feature_spec,
    );
    pub fn gbt_quantile_resource_set_max_threads(
        resource: *mut gbt_quantile_resource,
        max_threads: i32,
    );

    pub fn gbt_quantile_resource_add(resource: *mut gbt_quantile_resource, batch: *const gbt_batch);
    pub fn gbt_quantile_resource_begin(
        resource: *mut gbt_quantile_resource,
        transaction: *mut *mut gbt_transaction,
    );
    pub fn gbt_transaction_add(transaction: *mut gbt_transaction, batch: *const gbt_batch);
    pub fn gbt_transaction_commit(transaction: *mut gbt_transaction);
    pub fn gbt_quantile_resource_add_all(
        resource: *mut gbt_quantile_resource,
        source: gbt_batch_source,
        context: *mut c_void,
    );
    pub fn gbt_quantile_resource_add_arrow_stream(
        resource: *mut gbt_quantile_resource,
        stream: *mut ArrowArrayStream,
        weight_column: *const c_char,
    );
    pub fn gbt_quantile_resource_merge(
        resource: *mut gbt_quantile_resource,
        other: *const gbt_quantile_resource,
    );

    pub fn gbt_quantile_resource_flush(
        resource: *mut gbt_quantile_resource,
        num_buckets: i64,
        options: *const gbt_flush_options,
    );
    pub fn gbt_quantile_resource_fit(
        resource: *mut gbt_quantile_resource,
        table: *const gbt_batch,
        num_buckets: i64,
        options: *const gbt_flush_options,
    );
    pub fn gbt_quantile_resource_fit_bucketizer(
        resource: *mut gbt_quantile_resource,
        table: *const gbt_batch,
        num_buckets: i64,
        options: *const gbt_flush_options,
        bucketizer: *mut *mut gbt_bucketizer,
    );
    pub fn gbt_bucketizer_fit(
        table: *const gbt_batch,
        num_buckets: i64,
        options: *const gbt_quantile_options,
        flush_options: *const gbt_flush_options,
        bucketizer: *mut *mut gbt_bucketizer,
    );
    pub fn gbt_quantile_resource_deserialize(
        resource: *mut gbt_quantile_resource,
        boundaries: *const tensor_view,
        num_features: i64,
        rule: gbt_rule,
    );
    pub fn gbt_quantile_resource_get_bucket_boundaries(
        resource: *const gbt_quantile_resource,
        boundaries: *mut *mut gbt_bucketizer,
    );
    pub fn gbt_quantile_resource_bucketize(
        resource: *const gbt_quantile_resource,
        batch: *const gbt_batch,
        ids: *const tensor_view,
    );

    pub fn gbt_quantile_resource_stats(
        resource: *const gbt_quantile_resource,
        feature: i64,
        stats: *mut gbt_feature_stats,
    );
    pub fn gbt_quantile_resource_quantiles(
        resource: *const gbt_quantile_resource,
        feature: i64,
        fractions: *const f64,
        count: i64,
        values: *mut gbt_value,
    );
    pub fn gbt_quantile_resource_ranks(
        resource: *const gbt_quantile_resource,
        feature: i64,
        values: *const tensor_view,
        ranks: *mut f64,
    );

    pub fn gbt_quantile_resource_save(
        resource: *const gbt_quantile_resource,
        bytes: *mut gbt_buffer,
    );
    pub fn gbt_quantile_resource_load(
        bytes: *const c_void,
        size: i64,
        resource: *mut *mut gbt_quantile_resource,
    );

    pub fn gbt_summary_view_matrix(matrix: *const tensor_view, summary: *mut gbt_summary);
    pub fn gbt_make_quantile_summaries(
        batch: *const gbt_batch,
        options: *const gbt_quantile_options,
        summaries: *mut *mut gbt_summaries,
    );
    pub fn gbt_quantile_resource_add_summaries(
        resource: *mut gbt_quantile_resource,
        summaries: *const gbt_summary,
        num_features: i64,
    );
    pub fn gbt_quantile_resource_flush_summaries(
        resource: *mut gbt_quantile_resource,
        summaries: *mut *mut gbt_summaries,
    );
}
