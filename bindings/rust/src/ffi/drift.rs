use super::*;

pub const GBT_DEFAULT_PSI_BUCKETS: usize = 10;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct gbt_weights_apart {
    pub below: f64,
    pub above: f64,
    pub unseen: f64,
    pub total: f64,
    pub error: f64,
    pub missing_rows: i64,
    pub rows: i64,
    pub reserved: [u64; 4],
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct gbt_compare_options {
    pub num_buckets: i64,
    pub reserved: [u64; 4],
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct gbt_drift {
    pub name: *const c_char,
    pub kind: gbt_feature_kind,
    pub ks: f64,
    pub ks_error: f64,
    pub psi: f64,
    pub missing_share: f64,
    pub baseline_missing_share: f64,
    pub reserved: [u64; 4],
}

fallible! {
    pub fn gbt_quantile_resource_bucket_weights(
        resource: *const gbt_quantile_resource,
        bucketizer: *const gbt_bucketizer,
        feature: i64,
        weights: *mut f64,
        num_weights: i64,
        apart: *mut gbt_weights_apart,
    );
    pub fn gbt_quantile_resource_compare(
        resource: *const gbt_quantile_resource,
        baseline: *const gbt_quantile_resource,
        options: *const gbt_compare_options,
        drifts: *mut gbt_drift,
        num_drifts: i64,
    );
}
