use super::*;

pub type gbt_sql_dialect = i32;
pub const GBT_SQL_DUCKDB: gbt_sql_dialect = 1;
pub const GBT_SQL_POSTGRESQL: gbt_sql_dialect = 2;
pub const GBT_SQL_SPARK: gbt_sql_dialect = 3;

fallible! {
    pub fn gbt_bucketizer_to_json(bucketizer: *const gbt_bucketizer, text: *mut gbt_buffer);
    pub fn gbt_bucketizer_to_sql(
        bucketizer: *const gbt_bucketizer,
        feature: i64,
        dialect: gbt_sql_dialect,
        column: *const c_char,
        text: *mut gbt_buffer,
    );
    pub fn gbt_bucketizer_to_lightgbm_bins(
        bucketizer: *const gbt_bucketizer,
        text: *mut gbt_buffer,
    );
    pub fn gbt_bucketizer_to_catboost_borders(
        bucketizer: *const gbt_bucketizer,
        text: *mut gbt_buffer,
    );
}
