use std::ops::Deref;

use crate::{AnyView, Element, Result, Tensor, View, ffi};

/// Rows of a table, read in place in the form that you hold them.
///
/// | Form | Types |
/// |---|---|
/// | A `[rows, features]` matrix | [`View`], [`Tensor`], ndarray's arrays |
/// | One rank-1 view for each feature | a slice, array or `Vec` of [`View`]s or [`AnyView`]s |
/// | The same, with nulls and units | a slice, array or `Vec` of [`Column`](crate::Column)s |
/// | A sparse matrix | [`SparseMatrix`](crate::SparseMatrix) |
/// | Arrow | `RecordBatch` |
///
/// NaN and null are missing: counted, never ranked.
///
/// ```
/// use gbtkit::{Batch, QuantileResource, View};
///
/// let (prices, times) = ([9.5f32, 1.25], [1_700_000_000_000i64, 1_700_000_000_001]);
/// let columns = [View::from(&prices).untyped(), View::from(&times).untyped()];
/// let resource = QuantileResource::new(2)?;
/// resource.add(&columns.weighted(&[0.5, 2.0]))?;
/// assert_eq!(resource.stats(1)?.total_weight, 2.5);
/// # Ok::<(), gbtkit::Error>(())
/// ```
pub trait Batch: Form {
    /// Adds weights of `f32` or `f64`: one for each row, of shape `[rows]` or `[rows, 1]`, or one
    /// for all rows, such as `&2.0` or `&[2.0]`. They are finite and not negative. Zero leaves a
    /// row out of the ranks.
    fn weighted<'w, W: Element>(self, weights: impl Into<View<'w, W>>) -> Weighted<'w, Self>
    where
        Self: Sized,
    {
        Weighted { batch: self, weights: weights.into().untyped() }
    }
}

impl<B: Form + ?Sized> Batch for B {}

/// How a [`Batch`] shows itself to C. Other crates cannot name it.
///
/// # Safety
/// While `body` runs, all that the struct points to can be read from any thread.
pub unsafe trait Form {
    /// Lends `body` the batch as a C struct, and its number of rows: any, if C will refuse it.
    fn with_raw<R>(&self, body: impl FnOnce(&ffi::gbt_batch, usize) -> Result<R>) -> Result<R>;
}

/// A batch with weights, from [`Batch::weighted`].
#[derive(Clone, Copy, Debug)]
pub struct Weighted<'w, B> {
    batch: B,
    weights: AnyView<'w>,
}

// SAFETY: `self` holds the batch and borrows the weights.
unsafe impl<B: Form> Form for Weighted<'_, B> {
    fn with_raw<R>(&self, body: impl FnOnce(&ffi::gbt_batch, usize) -> Result<R>) -> Result<R> {
        let weights = &self.weights.layout.0;
        self.batch.with_raw(|batch, rows| body(&ffi::gbt_batch { weights, ..*batch }, rows))
    }
}

// SAFETY: the view borrows its elements.
unsafe impl<T> Form for View<'_, T> {
    #[inline]
    fn with_raw<R>(&self, body: impl FnOnce(&ffi::gbt_batch, usize) -> Result<R>) -> Result<R> {
        body(&ffi::gbt_batch { matrix: &self.layout.0, ..Default::default() }, self.layout.rows())
    }
}

// SAFETY: each view borrows its elements, and is laid out as a `tensor_view`.
unsafe impl<T> Form for [View<'_, T>] {
    fn with_raw<R>(&self, body: impl FnOnce(&ffi::gbt_batch, usize) -> Result<R>) -> Result<R> {
        let (columns, num_columns) = (self.as_ptr().cast(), self.len() as i64);
        let rows = self.first().map_or(0, |column| column.layout.rows());
        body(&ffi::gbt_batch { columns, num_columns, ..Default::default() }, rows)
    }
}

/// Makes a type a batch by way of the one that its method lends.
macro_rules! forward {
    ($method:ident: $($header:tt)*) => {
        // SAFETY: the batch that is lent makes the promise.
        unsafe $($header)* {
            #[inline]
            fn with_raw<R>(
                &self,
                body: impl FnOnce(&ffi::gbt_batch, usize) -> Result<R>,
            ) -> Result<R> {
                Self::$method(self).with_raw(body)
            }
        }
    };
}

forward!(deref: impl<B: Form + ?Sized> Form for &B);
forward!(view: impl<T: Element> Form for Tensor<T>);
forward!(as_slice: impl<C> Form for Vec<C> where [C]: Form);
forward!(as_slice: impl<C, const N: usize> Form for [C; N] where [C]: Form);
