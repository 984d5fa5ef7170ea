use super::*;

pub const GBT_MAX_BUCKETS: usize = 16777216;

pub type gbt_rule = i32;
pub const GBT_UPPER_EDGE: gbt_rule = 0;
pub const GBT_LOWER_EDGE: gbt_rule = 1;

opaque!(gbt_bucketizer);

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct gbt_bucketizer_options {
    pub rule: gbt_rule,
    pub has_missing_id: bool,
    pub missing_id: i32,
    pub feature_names: *const *const c_char,
    pub specs: *const gbt_feature_spec,
    pub num_specs: i64,
    pub reserved: [u64; 6],
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct gbt_feature_buckets {
    pub boundaries: tensor_view,
    pub rule: gbt_rule,
    pub num_buckets: i32,
    pub missing_id: i32,
    pub name: *const c_char,
    pub missing_share: f64,
    pub reserved: [u64; 3],
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct gbt_bucket {
    pub lower: gbt_scalar,
    pub upper: gbt_scalar,
    pub category: gbt_scalar,
    pub representative: gbt_scalar,
    pub share: f64,
    pub label: [c_char; 160],
    pub reserved: [u64; 4],
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct gbt_bucketize_options {
    pub max_threads: i32,
    pub reserved: [u64; 4],
}

unsafe extern "C" {
    pub fn gbt_bucketizer_destroy(bucketizer: *mut gbt_bucketizer);
    pub fn gbt_bucketizer_num_features(bucketizer: *const gbt_bucketizer) -> i64;
    pub fn gbt_bucketizer_find_feature(
        bucketizer: *const gbt_bucketizer,
        name: *const c_char,
    ) -> i64;
}

fallible! {
    pub fn gbt_bucketizer_create(
        boundaries: *const tensor_view,
        num_features: i64,
        options: *const gbt_bucketizer_options,
        bucketizer: *mut *mut gbt_bucketizer,
    );
    pub fn gbt_bucketizer_clone(bucketizer: *const gbt_bucketizer, clone: *mut *mut gbt_bucketizer);
    pub fn gbt_bucketizer_save(bucketizer: *const gbt_bucketizer, bytes: *mut gbt_buffer);
    pub fn gbt_bucketizer_load(
        bytes: *const c_void,
        size: i64,
        bucketizer: *mut *mut gbt_bucketizer,
    );

    pub fn gbt_bucketizer_feature_spec(
        bucketizer: *const gbt_bucketizer,
        feature: i64,
        spec: *mut gbt_feature_spec,
    );
    pub fn gbt_bucketizer_view_feature(
        bucketizer: *const gbt_bucketizer,
        feature: i64,
        buckets: *mut gbt_feature_buckets,
    );
    pub fn gbt_bucketizer_fitted_range(
        bucketizer: *const gbt_bucketizer,
        feature: i64,
        min: *mut gbt_scalar,
        max: *mut gbt_scalar,
    );
    pub fn gbt_bucketizer_view_bucket(
        bucketizer: *const gbt_bucketizer,
        feature: i64,
        id: i32,
        bucket: *mut gbt_bucket,
    );
    pub fn gbt_bucketizer_describe(
        bucketizer: *const gbt_bucketizer,
        max_buckets: i32,
        text: *mut gbt_buffer,
    );
    pub fn gbt_bucketizer_thresholds(
        bucketizer: *const gbt_bucketizer,
        feature: i64,
        thresholds: *const tensor_view,
        count: *mut i64,
    );

    pub fn gbt_bucketizer_bucketize(
        bucketizer: *const gbt_bucketizer,
        batch: *const gbt_batch,
        ids: *const tensor_view,
        options: *const gbt_bucketize_options,
    );
    pub fn gbt_bucketizer_bucketize_row(
        bucketizer: *const gbt_bucketizer,
        values: *const gbt_scalar,
        features: *const i64,
        num_values: i64,
        ids: *mut i32,
        num_ids: i64,
    );
    pub fn gbt_bucketizer_bucketize_sparse(
        bucketizer: *const gbt_bucketizer,
        matrix: *const gbt_sparse_matrix,
        stored_ids: *const tensor_view,
        absent_ids: *const tensor_view,
        options: *const gbt_bucketize_options,
    );
}
