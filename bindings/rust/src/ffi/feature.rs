use super::*;

pub const GBT_MAX_FEATURES: usize = 16777216;

pub type gbt_feature_kind = i32;
pub const GBT_NUMERIC: gbt_feature_kind = 1;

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

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct gbt_feature_spec {
    pub name: *const c_char,
    pub kind: gbt_feature_kind,
    pub dtype: tensor_dtype,
    pub unit: gbt_unit,
    pub reserved: [u64; 8],
}
