//! Streams weighted rows into quantile sketches, cuts each feature into buckets, and turns values
//! into bucket ids: the step before every gradient-boosted tree.
//!
//! ```
//! use gbtkit::{Bucketizer, Tensor, View};
//!
//! let values = [1.0f32, 40.0, 2.0, 30.0, 3.0, 20.0, 4.0, f32::NAN];
//! let table = View::matrix(&values, 4, 2)?;
//! let ids: Tensor<u8> = Bucketizer::fit(&table, 255)?.bucketize(&table)?;
//! assert_eq!(*ids, [0, 2, 1, 1, 2, 0, 3, 3]);
//! # Ok::<(), gbtkit::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Fit one table, and serve bucket ids | [`Bucketizer`] |
//! | Fit rows that come in batches or shards | [`QuantileResource`] |
//! | Pass rows in the form that you hold them | [`Batch`] |
//! | Name features, and give rules for their cuts | [`FeatureSpec`] |
//! | Serve one row of numbers, text and times | [`Scalar`], [`RowLayout`] |
//! | Export a model as SQL, or find the features that moved | [`SqlDialect`], [`Drift`] |
//! | Read and write strided slices | [`View`], [`ViewMut`], [`Variable`], [`slice!`] |
//!
//! Data is read in place, and every handle can be shared between threads. A call that is refused
//! changes nothing.
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `arrow` | `RecordBatch` as a [`Batch`] |
//! | `dlpack` | Views of DLPack tensors, and a [`Variable`] as a `ManagedTensor` |
//! | `half` | `f16` and `bf16` as [`Element`]s |
//! | `ndarray` | Arrays as views and batches, and a [`Tensor`] as an array |
//! | `num-complex` | `Complex32` and `Complex64` as [`Element`]s |
//! | `serde` | `Serialize` and `Deserialize` for [`QuantileResource`] and [`Bucketizer`] |

// Sizes cross as they are: C sees a `usize` past `i64::MAX` as negative, and refuses it.
#[cfg(not(target_pointer_width = "64"))]
compile_error!("gbtkit needs a 64-bit target");

#[macro_use]
mod macros;

pub mod ffi;

mod batch;
mod column;
mod convert;
mod error;
mod feature;
mod handle;
mod interop;
mod quantile;
mod scalar;
mod sparse;
mod tensor;
mod text;

pub use batch::{Annotated, Batch, Weighted};
pub use column::Column;
pub use error::{Error, ErrorCode, Result};
pub use feature::{FeatureKind, FeatureSpec, Unit};
#[cfg(feature = "arrow")]
pub use interop::arrow::WeightColumn;
#[cfg(feature = "dlpack")]
pub use interop::dlpack::{Managed, ManagedTensor};
pub use quantile::*;
pub use scalar::{OwnedScalar, Scalar};
pub use sparse::{SparseIndex, SparseMatrix};
pub use tensor::*;
pub use text::Text;

/// The most axes that a tensor can have.
pub const MAX_RANK: usize = ffi::TENSOR_MAX_RANK;

/// The version of the C library that is running.
pub fn version() -> &'static str {
    // SAFETY: the string is static.
    unsafe { convert::static_text(ffi::gbt_version()) }
}

/// The same version as a number: 10000 × major + 100 × minor + patch.
pub fn version_number() -> u32 {
    ffi::gbt_version_number() as u32
}

/// The instruction set that the kernels run on, such as `"avx2"`. The environment variable
/// `GBTKIT_SIMD` can restrict it.
pub fn simd_target() -> &'static str {
    // SAFETY: the string is static.
    unsafe { convert::static_text(ffi::gbt_simd_target()) }
}

mod sealed {
    /// Keeps other crates from implementing a trait that unsafe code relies on, or that may grow.
    pub trait Sealed {}

    impl Sealed for isize {}
    impl Sealed for usize {}
}
