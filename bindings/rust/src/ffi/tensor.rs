use super::*;

pub type tensor_dtype = i32;
pub const TENSOR_BOOL: tensor_dtype = 1;
pub const TENSOR_INT8: tensor_dtype = 2;
pub const TENSOR_INT16: tensor_dtype = 3;
pub const TENSOR_INT32: tensor_dtype = 4;
pub const TENSOR_INT64: tensor_dtype = 5;
pub const TENSOR_UINT8: tensor_dtype = 6;
pub const TENSOR_UINT16: tensor_dtype = 7;
pub const TENSOR_UINT32: tensor_dtype = 8;
pub const TENSOR_UINT64: tensor_dtype = 9;
pub const TENSOR_FLOAT16: tensor_dtype = 10;
pub const TENSOR_BFLOAT16: tensor_dtype = 11;
pub const TENSOR_FLOAT32: tensor_dtype = 12;
pub const TENSOR_FLOAT64: tensor_dtype = 13;
pub const TENSOR_COMPLEX64: tensor_dtype = 14;
pub const TENSOR_COMPLEX128: tensor_dtype = 15;

pub const TENSOR_MAX_RANK: usize = 16;
pub const TENSOR_MAX_SLICE_ENTRIES: usize = 64;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct tensor_view {
    pub data: *mut c_void,
    pub dtype: tensor_dtype,
    pub rank: i32,
    pub shape: [i64; TENSOR_MAX_RANK],
    pub strides: [i64; TENSOR_MAX_RANK],
}

// SAFETY: a view only locates its elements: whoever reads or writes them vouches for that.
unsafe impl Send for tensor_view {}
// SAFETY: as above.
unsafe impl Sync for tensor_view {}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct tensor_slice {
    pub num_entries: i64,
    pub begin_mask: u64,
    pub end_mask: u64,
    pub ellipsis_mask: u64,
    pub new_axis_mask: u64,
    pub shrink_axis_mask: u64,
    pub begin: [i64; TENSOR_MAX_SLICE_ENTRIES],
    pub end: [i64; TENSOR_MAX_SLICE_ENTRIES],
    pub strides: [i64; TENSOR_MAX_SLICE_ENTRIES],
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct tensor_copy_options {
    pub max_threads: i32,
    pub broadcast: bool,
    pub reserved: [u64; 4],
}

opaque!(tensor_variable);

unsafe extern "C" {
    pub safe fn tensor_dtype_size(dtype: tensor_dtype) -> i64;
    pub safe fn tensor_dtype_name(dtype: tensor_dtype) -> *const c_char;
    pub safe fn tensor_view_scalar(data: *const c_void, dtype: tensor_dtype) -> tensor_view;
    pub safe fn tensor_view_vector(
        data: *const c_void,
        dtype: tensor_dtype,
        size: i64,
    ) -> tensor_view;
    pub safe fn tensor_view_matrix(
        data: *const c_void,
        dtype: tensor_dtype,
        rows: i64,
        columns: i64,
    ) -> tensor_view;
    pub fn tensor_variable_destroy(variable: *mut tensor_variable);
}

fallible! {
    pub fn tensor_view_contiguous(
        data: *const c_void,
        dtype: tensor_dtype,
        rank: i32,
        shape: *const i64,
        view: *mut tensor_view,
    );
    pub fn tensor_view_check_bounds(view: *const tensor_view, buffer: *const c_void, size: i64);

    pub fn tensor_slice_parse(text: *const c_char, slice: *mut tensor_slice);
    pub fn tensor_slice_shape(
        slice: *const tensor_slice,
        rank: i32,
        shape: *const i64,
        result_rank: *mut i32,
        result_shape: *mut i64,
    );

    pub fn tensor_view_slice(
        source: *const tensor_view,
        slice: *const tensor_slice,
        result: *mut tensor_view,
    );
    pub fn tensor_view_strided_slice(
        source: *const tensor_view,
        slice: *const tensor_slice,
        result: *const tensor_view,
        options: *const tensor_copy_options,
    );
    pub fn tensor_view_strided_slice_assign(
        target: *const tensor_view,
        slice: *const tensor_slice,
        value: *const tensor_view,
        options: *const tensor_copy_options,
    );
    pub fn tensor_view_strided_slice_add(
        target: *const tensor_view,
        slice: *const tensor_slice,
        value: *const tensor_view,
        options: *const tensor_copy_options,
    );
    pub fn tensor_view_gather(
        source: *const tensor_view,
        indices: *const tensor_view,
        result: *const tensor_view,
        options: *const tensor_copy_options,
    );
    pub fn tensor_view_scatter(
        target: *const tensor_view,
        indices: *const tensor_view,
        updates: *const tensor_view,
        options: *const tensor_copy_options,
    );
    pub fn tensor_view_scatter_add(
        target: *const tensor_view,
        indices: *const tensor_view,
        updates: *const tensor_view,
        options: *const tensor_copy_options,
    );

    pub fn tensor_variable_create(
        dtype: tensor_dtype,
        rank: i32,
        shape: *const i64,
        variable: *mut *mut tensor_variable,
    );
    pub fn tensor_variable_wrap(view: *const tensor_view, variable: *mut *mut tensor_variable);
    pub fn tensor_variable_view(variable: *const tensor_variable, view: *mut tensor_view);
    pub fn tensor_strided_slice(
        variable: *const tensor_variable,
        slice: *const tensor_slice,
        result: *const tensor_view,
        options: *const tensor_copy_options,
    );
    pub fn tensor_strided_slice_assign(
        variable: *mut tensor_variable,
        slice: *const tensor_slice,
        value: *const tensor_view,
        options: *const tensor_copy_options,
    );
    pub fn tensor_strided_slice_add(
        variable: *mut tensor_variable,
        slice: *const tensor_slice,
        value: *const tensor_view,
        options: *const tensor_copy_options,
    );
    pub fn tensor_gather(
        variable: *const tensor_variable,
        indices: *const tensor_view,
        result: *const tensor_view,
        options: *const tensor_copy_options,
    );
    pub fn tensor_scatter(
        variable: *mut tensor_variable,
        indices: *const tensor_view,
        updates: *const tensor_view,
        options: *const tensor_copy_options,
    );
    pub fn tensor_scatter_add(
        variable: *mut tensor_variable,
        indices: *const tensor_view,
        updates: *const tensor_view,
        options: *const tensor_copy_options,
    );
}
