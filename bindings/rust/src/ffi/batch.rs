use std::ffi::{c_char, c_void};

use super::*;

pub const GBT_MAX_FEATURES: usize = 16777216;

pub type gbt_sparse_layout = i32;
pub const GBT_CSR: gbt_sparse_layout = 0;
pub const GBT_CSC: gbt_sparse_layout = 1;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct gbt_sparse_matrix {
    pub layout: gbt_sparse_layout,
    pub absent_is_missing: bool,
    pub num_rows: i64,
    pub num_columns: i64,
    pub offsets: tensor_view,
    pub indices: tensor_view,
    pub values: tensor_view,
    pub reserved: [u64; 4],
}

#[repr(C)]
#[derive(Debug)]
pub struct ArrowArray(Opaque);

#[repr(C)]
#[derive(Debug)]
pub struct ArrowArrayStream(Opaque);

#[repr(C)]
#[derive(Debug)]
pub struct ArrowSchema(Opaque);

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct gbt_batch {
    pub matrix: *const tensor_view,
    pub columns: *const tensor_view,
    pub num_columns: i64,
    pub sparse: *const gbt_sparse_matrix,
    pub arrow_schema: *const ArrowSchema,
    pub arrow_array: *const ArrowArray,
    pub weights: *const tensor_view,
    pub weight_column: *const c_char,
    pub reserved: [u64; 8],
}

pub type gbt_batch_source = unsafe extern "C" fn(
    context: *mut c_void,
    batch: *mut gbt_batch,
    error: *mut gbt_error,
) -> gbt_status;
