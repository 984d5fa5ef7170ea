//! The C API as it is, with a module for each header. The headers are its documentation.
//!
//! Later releases take new fields from `reserved`. Never name it: end a struct literal with
//! `..Default::default()`.

#![allow(missing_debug_implementations, missing_docs, non_camel_case_types)]

mod base;
mod batch;
mod bucketizer;
#[cfg(feature = "dlpack")]
mod dlpack;
mod quantile;
mod tensor;

pub use base::*;
pub use batch::*;
pub use bucketizer::*;
#[cfg(feature = "dlpack")]
pub use dlpack::*;
pub use quantile::*;
pub use tensor::*;

/// The contents of a struct that only C can see: Rust can neither make nor move one.
#[repr(C)]
#[derive(Debug)]
struct Opaque([u8; 0], std::marker::PhantomData<(*mut u8, std::marker::PhantomPinned)>);
