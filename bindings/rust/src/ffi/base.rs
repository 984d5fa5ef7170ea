use super::*;

pub type gbt_status = i32;
pub const GBT_OK: gbt_status = 0;
pub const GBT_INVALID_ARGUMENT: gbt_status = 1;
pub const GBT_TYPE_MISMATCH: gbt_status = 2;
pub const GBT_SHAPE_MISMATCH: gbt_status = 3;
pub const GBT_OUT_OF_RANGE: gbt_status = 4;
pub const GBT_LIMIT_EXCEEDED: gbt_status = 5;
pub const GBT_FAILED_PRECONDITION: gbt_status = 6;
pub const GBT_CORRUPT_DATA: gbt_status = 7;
pub const GBT_UNSUPPORTED_VERSION: gbt_status = 8;
pub const GBT_OUT_OF_MEMORY: gbt_status = 9;
pub const GBT_SOURCE_FAILED: gbt_status = 10;
pub const GBT_INTERNAL: gbt_status = 11;

pub const GBT_VERSION: &str = "0.2.0";
pub const GBT_VERSION_MAJOR: i32 = 0;
pub const GBT_VERSION_MINOR: i32 = 2;
pub const GBT_VERSION_PATCH: i32 = 0;
pub const GBT_VERSION_NUMBER: i32 = 200;

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct gbt_error {
    pub code: gbt_status,
    pub message: [c_char; 492],
    pub row: i64,
    pub feature: i64,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct gbt_buffer {
    pub data: *mut u8,
    pub size: i64,
}

unsafe extern "C" {
    pub safe fn gbt_status_name(status: gbt_status) -> *const c_char;
    pub fn gbt_buffer_free(buffer: *mut gbt_buffer);
    pub safe fn gbt_version() -> *const c_char;
    pub safe fn gbt_version_number() -> i32;
    pub safe fn gbt_simd_target() -> *const c_char;
}
