//! Serving one row: by position, by name, or by names that were looked up beforehand.

use std::ptr;

use crate::convert::check_length;
use crate::scalar::check_exact;
use crate::sealed::Sealed;
use crate::tensor::Layout;
use crate::{BucketId, Bucketizer, Element, Error, ErrorCode, Result, Scalar, ffi};

/// What a row whose ids are of type `I` can hold: any [`Element`], or for `i32`, [`Scalar`]s.
pub trait RowValue<I>: Sealed + Sized {
    #[doc(hidden)]
    fn bucketize(row: &[Self], bucketizer: &Bucketizer, ids: &mut [I]) -> Result<()>;
}

impl<T: Element, I: BucketId> RowValue<I> for T {
    #[inline]
    fn bucketize(row: &[T], bucketizer: &Bucketizer, ids: &mut [I]) -> Result<()> {
        let (row, ids) = (Layout::row(row), Layout::row(&raw mut *ids));
        let batch = ffi::gbt_batch { matrix: &row.0, ..Default::default() };
        // SAFETY: the layouts cover `row` and `ids`, which is an exclusive borrow.
        unsafe { bucketizer.write_ids(&batch, &ids) }
    }
}

impl Sealed for Scalar<'_> {}

impl RowValue<i32> for Scalar<'_> {
    #[inline]
    fn bucketize(row: &[Self], bucketizer: &Bucketizer, ids: &mut [i32]) -> Result<()> {
        bucketizer.write_row_ids(row, None, ids)
    }
}

/// Serving one row.
impl Bucketizer {
    /// Writes the ids of a row that has a value for each feature, in order: numbers of one type, or
    /// [`Scalar`]s. It allocates nothing.
    ///
    /// ```
    /// use gbtkit::{Bucketizer, Column, Scalar};
    ///
    /// let table = [Column::text(&["JFK", "SFO"]), Column::new(&[1.5, 9.5])];
    /// let mut ids = [0; 2];
    /// Bucketizer::fit(&table, 255)?.bucketize_row(&[Scalar::from("SFO"), 2.into()], &mut ids)?;
    /// assert_eq!(ids, [1, 0]);
    /// # Ok::<(), gbtkit::Error>(())
    /// ```
    #[inline]
    pub fn bucketize_row<I: BucketId>(
        &self,
        row: &[impl RowValue<I>],
        ids: &mut [I],
    ) -> Result<()> {
        RowValue::bucketize(row, self, ids)
    }

    /// Each feature's id, from a map or any other pairs of name and value. A feature that is not
    /// named is missing, one that is named twice takes its last value, and the value of any other
    /// name is never looked at. To allocate nothing, use a [`RowLayout`].
    ///
    /// ```
    /// use std::collections::HashMap;
    ///
    /// use gbtkit::{Bucketizer, Column};
    ///
    /// let table = [Column::new(&[20, 60]).name("age"), Column::new(&[1.5, 9.5]).name("price")];
    /// let row = HashMap::from([("price", 8.0), ("label", 1.0)]);
    /// assert_eq!(Bucketizer::fit(&table, 255)?.bucketize_named_row(&row)?, [2, 1]);
    /// # Ok::<(), gbtkit::Error>(())
    /// ```
    pub fn bucketize_named_row<'v>(
        &self,
        row: impl IntoIterator<Item = (impl AsRef<str>, impl Into<Scalar<'v>>)>,
    ) -> Result<Vec<i32>> {
        self.check_named()?;
        let mut values = vec![Scalar::MISSING; self.num_features()];
        for (name, value) in row {
            if let Some(feature) = self.find_feature(name.as_ref()) {
                values[feature] = value.into();
            }
        }
        let mut ids = vec![0; values.len()];
        self.write_row_ids(&values, None, &mut ids).map(|()| ids)
    }

    /// Looks up the names of your rows' values once, for any number of rows.
    pub fn row_layout(&self, names: impl IntoIterator<Item: AsRef<str>>) -> Result<RowLayout> {
        self.check_named()?;
        let find = |name: &str| self.find_feature(name).map_or(-1, |feature| feature as i64);
        let features = names.into_iter().map(|name| find(name.as_ref())).collect();
        Ok(RowLayout { bucketizer: self.clone(), features })
    }

    /// Without names, every value would be skipped in silence.
    fn check_named(&self) -> Result<()> {
        let message = "the features have no names, so a row must go by position";
        let refusal = || Error::new(ErrorCode::FailedPrecondition, message);
        self.feature(0)?.name.is_some().ok_or_else(refusal)
    }

    #[inline]
    fn write_row_ids(
        &self,
        row: &[Scalar<'_>],
        features: Option<&[i64]>,
        ids: &mut [i32],
    ) -> Result<()> {
        if let Some(features) = features {
            check_length("the row", row.len(), "the number of names", features.len())?;
        }
        let features = features.map_or(ptr::null(), <[i64]>::as_ptr);
        // SAFETY: a `Scalar` is laid out as a `gbt_scalar`, and each array has its length.
        let outcome = unsafe {
            call!(gbt_bucketizer_bucketize_row(
                self.handle.get(),
                row.as_ptr().cast(),
                features,
                row.len() as i64,
                ids.as_mut_ptr(),
                ids.len() as i64,
            ))
        };
        outcome.or_else(|refusal| row.iter().try_for_each(check_exact).and(Err(refusal)))
    }
}

/// A bucketizer for rows whose values come in an order of your own. It may outlive the
/// [`Bucketizer`] that made it, whose boundaries it shares.
///
/// ```
/// use gbtkit::{Bucketizer, Column};
///
/// let table = [Column::text(&["JFK", "SFO"]).name("to"), Column::new(&[1.5, 9.5]).name("price")];
/// let layout = Bucketizer::fit(&table, 255)?.row_layout(["price", "label", "to"])?;
/// let mut ids = [0; 2];
/// layout.bucketize_row(&[8.0.into(), true.into(), "JFK".into()], &mut ids)?;
/// assert_eq!(ids, [0, 1]);
/// # Ok::<(), gbtkit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct RowLayout {
    bucketizer: Bucketizer,
    /// For each name, its feature or -1.
    features: Vec<i64>,
}

impl RowLayout {
    /// [`Bucketizer::bucketize_named_row`] for a row that has a value for each name. It writes an id
    /// for each feature, and allocates nothing.
    #[inline]
    pub fn bucketize_row(&self, row: &[Scalar<'_>], ids: &mut [i32]) -> Result<()> {
        self.bucketizer.write_row_ids(row, Some(&self.features), ids)
    }
}
