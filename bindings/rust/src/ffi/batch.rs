use super::*;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct gbt_column {
    pub name: *const c_char,
    pub values: tensor_view,
    pub unit: gbt_unit,
    pub offsets: tensor_view,
    pub texts: *const gbt_text,
    pub num_texts: i64,
    pub valid: tensor_view,
    pub reserved: [u64; 8],
}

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

opaque!(ArrowArray, ArrowArrayStream, ArrowSchema);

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
    pub described_columns: *const gbt_column,
    pub units: *const gbt_unit,
    pub num_units: i64,
    pub absent_features_are_missing: bool,
    pub reserved: [u64; 4],
}

pub type gbt_batch_source = unsafe extern "C" fn(
    context: *mut c_void,
    batch: *mut gbt_batch,
    error: *mut gbt_error,
) -> gbt_status;
