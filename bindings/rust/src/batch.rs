use crate::{AnyView, Element, Result, Tensor, View, ffi};

/// Rows of a table, read in place in the form that you hold them.
///
/// | Form | Types |
/// |---|---|
/// | A `[rows, features]` matrix | [`View`], [`Tensor`], ndarray's arrays |
/// | One rank-1 view for each feature | a slice, array or `Vec` of [`View`]s or [`AnyView`]s |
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
    /// Adds weights of `f32` or `f64`: one for each row, or a scalar such as `&2.0` for them all.
    /// They are finite and not negative. Zero leaves a row out of the ranks.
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
/// All that `describe`'s result points to can be read, from any thread, for as long as `self` and
/// `scratch` are neither moved nor changed.
pub unsafe trait Form {
    /// Room for the C structs that `self` does not hold.
    type Scratch: Default;

    fn describe(&self, scratch: &mut Self::Scratch) -> Result<ffi::gbt_batch>;

    /// Any number will do for a batch that C refuses.
    fn num_rows(&self) -> usize;
}

/// Lends `body` the batch as a C struct.
#[inline]
pub(crate) fn with_batch<B: Form + ?Sized, R>(
    batch: &B,
    body: impl FnOnce(&ffi::gbt_batch) -> Result<R>,
) -> Result<R> {
    let mut scratch = B::Scratch::default();
    body(&batch.describe(&mut scratch)?)
}

/// Describes a matrix that has no C struct of its own.
#[inline]
pub(crate) fn describe_matrix<T>(
    matrix: View<'_, T>,
    scratch: &mut Option<ffi::tensor_view>,
) -> ffi::gbt_batch {
    ffi::gbt_batch { matrix: scratch.insert(matrix.layout.0), ..Default::default() }
}

/// A batch with weights, from [`Batch::weighted`].
#[derive(Clone, Copy, Debug)]
pub struct Weighted<'w, B> {
    batch: B,
    weights: AnyView<'w>,
}

// SAFETY: `self` holds the batch and borrows the weights.
unsafe impl<B: Form> Form for Weighted<'_, B> {
    type Scratch = B::Scratch;

    fn describe(&self, scratch: &mut B::Scratch) -> Result<ffi::gbt_batch> {
        Ok(ffi::gbt_batch { weights: &self.weights.layout.0, ..self.batch.describe(scratch)? })
    }

    fn num_rows(&self) -> usize {
        self.batch.num_rows()
    }
}

// SAFETY: the reference keeps the batch still.
unsafe impl<B: Form + ?Sized> Form for &B {
    type Scratch = B::Scratch;

    #[inline]
    fn describe(&self, scratch: &mut B::Scratch) -> Result<ffi::gbt_batch> {
        B::describe(self, scratch)
    }

    fn num_rows(&self) -> usize {
        B::num_rows(self)
    }
}

// SAFETY: the view borrows its elements.
unsafe impl<T> Form for View<'_, T> {
    type Scratch = ();

    #[inline]
    fn describe(&self, _: &mut ()) -> Result<ffi::gbt_batch> {
        Ok(ffi::gbt_batch { matrix: &self.layout.0, ..Default::default() })
    }

    fn num_rows(&self) -> usize {
        self.shape().first().copied().unwrap_or(0)
    }
}

// SAFETY: the tensor owns its elements.
unsafe impl<T: Element> Form for Tensor<T> {
    type Scratch = Option<ffi::tensor_view>;

    fn describe(&self, scratch: &mut Self::Scratch) -> Result<ffi::gbt_batch> {
        Ok(describe_matrix(self.view(), scratch))
    }

    fn num_rows(&self) -> usize {
        self.view().num_rows()
    }
}

macro_rules! columns {
    ($([$($generics:tt)*] $columns:ty;)*) => {$(
        // SAFETY: each view borrows its elements, and is laid out as a `tensor_view`.
        unsafe impl<$($generics)*> Form for $columns {
            type Scratch = ();

            fn describe(&self, _: &mut ()) -> Result<ffi::gbt_batch> {
                let (columns, num_columns) = (self.as_ptr().cast(), self.len() as i64);
                Ok(ffi::gbt_batch { columns, num_columns, ..Default::default() })
            }

            fn num_rows(&self) -> usize {
                self.first().map_or(0, View::num_rows)
            }
        }
    )*};
}

columns! {
    [T] [View<'_, T>];
    [T] Vec<View<'_, T>>;
    [T, const N: usize] [View<'_, T>; N];
}
