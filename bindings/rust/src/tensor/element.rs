use std::fmt;

use crate::sealed::Sealed;
use crate::{convert, ffi};

/// A type that tensors can hold: `bool`, the 8- to 64-bit integers, `f32` and `f64`, and those of
/// the `half` and `num-complex` features.
///
/// The library writes a `bool` only as 0, 1 or a copy of another, so each stays valid.
pub trait Element: Sealed + Copy + Send + Sync + 'static {
    /// The same type as a value.
    const DTYPE: DType;
}

/// A type that the indices of a gather or scatter can have: `i32` or `i64`.
pub trait RowIndex: Element {}

impl RowIndex for i32 {}
impl RowIndex for i64 {}

/// Stands for an element type that is known only at run time. See [`AnyView`](crate::AnyView).
#[derive(Clone, Copy, Debug)]
pub enum Untyped {}

macro_rules! dtypes {
    ($($variant:ident = $number:ident: $(#[$feature:meta])? $element:ty;)*) => {
        c_enum! {
            /// An element type. It prints as NumPy's name, such as `float32`.
            pub enum DType {
                $(#[doc = concat!("`", stringify!($element), "`")] $variant = $number,)*
            }
        }

        $(
            $(#[$feature])?
            impl Sealed for $element {}
            $(#[$feature])?
            impl Element for $element {
                const DTYPE: DType = DType::$variant;
            }
        )*
    };
}

dtypes! {
    Bool = TENSOR_BOOL: bool;
    I8 = TENSOR_INT8: i8;
    I16 = TENSOR_INT16: i16;
    I32 = TENSOR_INT32: i32;
    I64 = TENSOR_INT64: i64;
    U8 = TENSOR_UINT8: u8;
    U16 = TENSOR_UINT16: u16;
    U32 = TENSOR_UINT32: u32;
    U64 = TENSOR_UINT64: u64;
    F16 = TENSOR_FLOAT16: #[cfg(feature = "half")] half::f16;
    BF16 = TENSOR_BFLOAT16: #[cfg(feature = "half")] half::bf16;
    F32 = TENSOR_FLOAT32: f32;
    F64 = TENSOR_FLOAT64: f64;
    Complex64 = TENSOR_COMPLEX64: #[cfg(feature = "num-complex")] num_complex::Complex<f32>;
    Complex128 = TENSOR_COMPLEX128: #[cfg(feature = "num-complex")] num_complex::Complex<f64>;
}

impl DType {
    /// The bytes in one element.
    pub fn size(self) -> usize {
        ffi::tensor_dtype_size(self as i32) as usize
    }
}

impl fmt::Display for DType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // SAFETY: the string is static.
        f.pad(unsafe { convert::static_text(ffi::tensor_dtype_name(*self as i32)) })
    }
}
