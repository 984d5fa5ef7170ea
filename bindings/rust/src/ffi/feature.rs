use super::*;

pub const GBT_MAX_FEATURES: usize = 16777216;

pub type gbt_unit = i32;
pub const GBT_UNIT_NUMBER: gbt_unit = 1;
pub const GBT_UNIT_DATE_DAYS: gbt_unit = 2;
pub const GBT_UNIT_DATE_MILLIS: gbt_unit = 3;
pub const GBT_UNIT_LOCAL_SECONDS: gbt_unit = 4;
pub const GBT_UNIT_LOCAL_MILLIS: gbt_unit = 5;
pub const GBT_UNIT_LOCAL_MICROS: gbt_unit = 6;
pub const GBT_UNIT_LOCAL_NANOS: gbt_unit = 7;
pub const GBT_UNIT_ZONED_SECONDS: gbt_unit = 8;
pub const GBT_UNIT_ZONED_MILLIS: gbt_unit = 9;
pub const GBT_UNIT_ZONED_MICROS: gbt_unit = 10;
pub const GBT_UNIT_ZONED_NANOS: gbt_unit = 11;
pub const GBT_UNIT_DURATION_SECONDS: gbt_unit = 12;
pub const GBT_UNIT_DURATION_MILLIS: gbt_unit = 13;
pub const GBT_UNIT_DURATION_MICROS: gbt_unit = 14;
pub const GBT_UNIT_DURATION_NANOS: gbt_unit = 15;
pub const GBT_UNIT_TIME_OF_DAY_SECONDS: gbt_unit = 16;
pub const GBT_UNIT_TIME_OF_DAY_MILLIS: gbt_unit = 17;
pub const GBT_UNIT_TIME_OF_DAY_MICROS: gbt_unit = 18;
pub const GBT_UNIT_TIME_OF_DAY_NANOS: gbt_unit = 19;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct gbt_text {
    pub data: *const c_char,
    pub size: i64,
}

pub type gbt_scalar_type = i32;
pub const GBT_MISSING: gbt_scalar_type = 0;
pub const GBT_FLOAT32: gbt_scalar_type = 1;
pub const GBT_FLOAT64: gbt_scalar_type = 2;
pub const GBT_INT64: gbt_scalar_type = 3;
pub const GBT_UINT64: gbt_scalar_type = 4;
pub const GBT_TEXT: gbt_scalar_type = 5;

#[repr(C)]
#[derive(Clone, Copy)]
pub union gbt_scalar_as {
    pub real: f64,
    pub int64: i64,
    pub uint64: u64,
    pub text: gbt_text,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct gbt_scalar {
    pub r#type: gbt_scalar_type,
    pub unit: gbt_unit,
    pub r#as: gbt_scalar_as,
}

pub const GBT_MAX_CATEGORY_SIZE: usize = 65536;

pub type gbt_feature_kind = i32;
pub const GBT_NUMERIC: gbt_feature_kind = 1;
pub const GBT_CATEGORICAL: gbt_feature_kind = 2;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct gbt_feature_spec {
    pub name: *const c_char,
    pub kind: gbt_feature_kind,
    pub dtype: tensor_dtype,
    pub unit: gbt_unit,
    pub forced_cuts: *const gbt_scalar,
    pub num_forced_cuts: i64,
    pub missing_values: *const gbt_scalar,
    pub num_missing_values: i64,
    pub min_bucket_weight: f64,
    pub categories: *const gbt_text,
    pub num_categories: i64,
    pub reserved: [u64; 8],
}
