use std::ops::Deref;

use crate::convert::CStrings;
use crate::{AnyView, Element, Result, Tensor, Unit, View, ffi};

/// Rows of a table, read in place in the form that you hold them.
///
/// | Form | Types |
/// |---|---|
/// | A `[rows, features]` matrix | [`View`], [`Tensor`], ndarray's arrays |
/// | One rank-1 view for each feature | a slice, array or `Vec` of [`View`]s or [`AnyView`]s |
/// | The same, with text, nulls, units or names | a slice, array or `Vec` of [`Column`](crate::Column)s |
/// | A sparse matrix | [`SparseMatrix`](crate::SparseMatrix) |
/// | Arrow | `RecordBatch` |
///
/// NaN and null are missing: counted, never ranked. Where both the columns and the features have
/// names, each feature picks its column and the others are not read. Otherwise they go by position.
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
    /// Adds weights of any real type: one for each row, of shape `[rows]` or `[rows, 1]`, or one
    /// for all rows, such as `&2.0` or `&[2.0]`. They are finite and not negative. Zero leaves a
    /// row out of the ranks.
    fn weighted<'w, W: Element>(self, weights: impl Into<View<'w, W>>) -> Weighted<'w, Self>
    where
        Self: Sized,
    {
        Weighted { batch: self, weights: weights.into().untyped() }
    }

    /// Takes the weights from the column with this name, which is then not a feature.
    ///
    /// ```
    /// use gbtkit::{Batch, Column, QuantileResource};
    ///
    /// let table = [Column::text(&["SFO", "JFK"]).name("to"), Column::new(&[3, 4]).name("seats")];
    /// let resource = QuantileResource::new(1)?;
    /// resource.add(&table.weight_column("seats"))?;
    /// assert_eq!(resource.stats(0)?.total_weight, 7.0);
    /// # Ok::<(), gbtkit::Error>(())
    /// ```
    fn weight_column<'a>(self, name: impl Into<Option<&'a str>>) -> Annotated<'a, Self>
    where
        Self: Sized,
    {
        Annotated { batch: self, annotation: Annotation::WeightColumn(name.into()) }
    }

    /// Says for each feature what its column counts, in place of the column's own unit. `None`
    /// leaves a column as it is, and an empty list leaves them all.
    fn units(self, units: impl IntoIterator<Item: Into<Option<Unit>>>) -> Annotated<'static, Self>
    where
        Self: Sized,
    {
        let units = units.into_iter().map(|unit| unit.into().map_or(0, |unit| unit as i32));
        Annotated { batch: self, annotation: Annotation::Units(units.collect()) }
    }

    /// Takes a feature as missing if no column has its name. By default that is an error.
    fn absent_features_are_missing(self, missing: bool) -> Annotated<'static, Self>
    where
        Self: Sized,
    {
        Annotated { batch: self, annotation: Annotation::AbsentFeaturesAreMissing(missing) }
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

/// A batch and one more fact about its columns, from a method of [`Batch`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Annotated<'a, B> {
    batch: B,
    annotation: Annotation<'a>,
}

#[derive(Clone, Debug)]
enum Annotation<'a> {
    WeightColumn(Option<&'a str>),
    Units(Vec<ffi::gbt_unit>),
    AbsentFeaturesAreMissing(bool),
}

// SAFETY: `self` holds the batch and the units, and `names` outlives `body`.
unsafe impl<B: Form> Form for Annotated<'_, B> {
    fn with_raw<R>(&self, body: impl FnOnce(&ffi::gbt_batch, usize) -> Result<R>) -> Result<R> {
        self.batch.with_raw(|batch, rows| {
            let (mut batch, mut names) = (*batch, CStrings::default());
            match self.annotation {
                Annotation::WeightColumn(name) => {
                    batch.weight_column = names.add(name, "the weight column")?;
                }
                Annotation::Units(ref units) if units.is_empty() => {}
                Annotation::Units(ref units) => {
                    (batch.units, batch.num_units) = (units.as_ptr(), units.len() as i64);
                }
                Annotation::AbsentFeaturesAreMissing(missing) => {
                    batch.absent_features_are_missing = missing;
                }
            }
            body(&batch, rows)
        })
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
