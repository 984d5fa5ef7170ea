use std::marker::PhantomData;
use std::ptr;

use crate::batch::Form;
use crate::sealed::Sealed;
use crate::tensor::Layout;
use crate::{Element, Result, ffi};

/// A borrowed CSR or CSC matrix, as a [`Batch`](crate::Batch). Time goes with its stored entries.
///
/// Indices need not be sorted. The call that reads the matrix refuses one that is repeated or out
/// of range, and offsets that do not rise from 0 to the number of entries.
///
/// ```
/// use gbtkit::{Bucketizer, SparseMatrix};
///
/// // [[7, 0], [0, 0], [9, -1]]
/// let matrix = SparseMatrix::csr([3, 2], &[0, 1, 1, 3], &[0, 0, 1], &[7.0f32, 9.0, -1.0]);
/// let bucketizer = Bucketizer::fit(&matrix, 255)?;
/// let ids = bucketizer.bucketize_sparse::<u8>(&matrix)?;
/// assert_eq!((ids.stored, ids.absent), (vec![1, 2, 0], vec![0, 1]));
/// # Ok::<(), gbtkit::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct SparseMatrix<'a> {
    pub(crate) raw: ffi::gbt_sparse_matrix,
    borrow: PhantomData<&'a ()>,
}

/// A type of offsets and indices: `i32`, `i64` or `usize`.
pub trait SparseIndex: Sealed {
    /// The signed type of the same size.
    #[doc(hidden)]
    type Signed: Element;
}

impl SparseIndex for i32 {
    type Signed = i32;
}

impl SparseIndex for i64 {
    type Signed = i64;
}

impl SparseIndex for usize {
    type Signed = i64;
}

impl<'a> SparseMatrix<'a> {
    /// A matrix of shape `[rows, columns]` whose `offsets` delimit rows and whose `indices` are
    /// columns.
    pub fn csr(
        shape: [usize; 2],
        offsets: &'a [impl SparseIndex],
        indices: &'a [impl SparseIndex],
        values: &'a [impl Element],
    ) -> Self {
        let raw = ffi::gbt_sparse_matrix {
            layout: ffi::GBT_CSR,
            num_rows: shape[0] as i64,
            num_columns: shape[1] as i64,
            offsets: signed(offsets),
            indices: signed(indices),
            values: Layout::vector(values).0,
            ..Default::default()
        };
        Self { raw, borrow: PhantomData }
    }

    /// A matrix of shape `[rows, columns]` whose `offsets` delimit columns and whose `indices` are
    /// rows.
    pub fn csc(
        shape: [usize; 2],
        offsets: &'a [impl SparseIndex],
        indices: &'a [impl SparseIndex],
        values: &'a [impl Element],
    ) -> Self {
        let mut matrix = Self::csr(shape, offsets, indices, values);
        matrix.raw.layout = ffi::GBT_CSC;
        matrix
    }

    /// Takes an absent entry as missing. By default it is zero.
    pub fn absent_is_missing(mut self, missing: bool) -> Self {
        self.raw.absent_is_missing = missing;
        self
    }

    /// The number of stored entries.
    pub fn num_stored(&self) -> usize {
        Layout(self.raw.values).len()
    }
}

pub fn signed<I: SparseIndex>(indices: &[I]) -> ffi::tensor_view {
    Layout::vector(ptr::from_ref(indices) as *const [I::Signed]).0
}

// SAFETY: the matrix borrows its three arrays.
unsafe impl Form for SparseMatrix<'_> {
    fn with_raw<R>(&self, body: impl FnOnce(&ffi::gbt_batch, usize) -> Result<R>) -> Result<R> {
        body(
            &ffi::gbt_batch { sparse: &self.raw, ..Default::default() },
            self.raw.num_rows as usize,
        )
    }
}
