//! The C API as it is, with a module for each header. The headers are its documentation.
//!
//! Later releases take new fields from `reserved`. Never name it: end a struct literal with
//! `..Default::default()`.

#![expect(missing_debug_implementations, missing_docs, non_camel_case_types)]

/// Declares structs that only C can see inside: Rust can neither make nor move one.
macro_rules! opaque {
    ($($name:ident),*) => {$(
        #[repr(C)]
        #[derive(Debug)]
        pub struct $name([u8; 0], std::marker::PhantomData<(*mut u8, std::marker::PhantomPinned)>);
    )*};
}

/// Declares C functions that can fail. Each also takes an error last, and returns a status.
macro_rules! fallible {
    ($(pub fn $name:ident($($parameter:ident: $type:ty),* $(,)?);)*) => {
        unsafe extern "C" {
            $(pub fn $name($($parameter: $type,)* error: *mut gbt_error) -> gbt_status;)*
        }
    };
}

mod base;
mod batch;
mod bucketizer;
#[cfg(feature = "dlpack")]
mod dlpack;
mod drift;
mod export;
mod feature;
mod quantile;
mod tensor;

use std::ffi::{c_char, c_void};

pub use base::*;
pub use batch::*;
pub use bucketizer::*;
#[cfg(feature = "dlpack")]
pub use dlpack::*;
pub use drift::*;
pub use export::*;
pub use feature::*;
pub use quantile::*;
pub use tensor::*;
