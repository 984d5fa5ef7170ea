use std::marker::PhantomData;

use crate::batch::Form;
use crate::tensor::Layout;
use crate::{AnyView, Result, Unit, View, ffi};

/// One feature's values, with their nulls and unit. A list of them is a [`Batch`](crate::Batch).
///
/// ```
/// use gbtkit::{Bucketizer, Column, Unit};
///
/// let days = Column::new(&[19_000i32, 0, 20_000]).valid(&[true, false, true]);
/// let table = [days.unit(Unit::DateDays), Column::new(&[9.5, 1.25, 4.0])];
/// assert_eq!(*Bucketizer::fit(&table, 255)?.bucketize::<u8>(&table)?, [0, 2, 2, 0, 1, 1]);
/// # Ok::<(), gbtkit::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
#[repr(transparent)]
pub struct Column<'a> {
    raw: ffi::gbt_column,
    borrow: PhantomData<AnyView<'a>>,
}

impl<'a> Column<'a> {
    /// A column of the rank-1 `values`, which are plain numbers with no nulls.
    pub fn new<T: 'a>(values: impl Into<View<'a, T>>) -> Self {
        let raw = ffi::gbt_column { values: values.into().layout.0, ..Default::default() };
        Self { raw, borrow: PhantomData }
    }

    /// Takes the rows where `valid` is false as missing.
    pub fn valid(mut self, valid: impl Into<View<'a, bool>>) -> Self {
        self.raw.valid = valid.into().layout.0;
        self
    }

    /// Says what the values count.
    pub fn unit(mut self, unit: Unit) -> Self {
        self.raw.unit = unit as i32;
        self
    }
}

// SAFETY: each column borrows its elements, and is laid out as a `gbt_column`.
unsafe impl Form for [Column<'_>] {
    fn with_raw<R>(&self, body: impl FnOnce(&ffi::gbt_batch, usize) -> Result<R>) -> Result<R> {
        let (described_columns, num_columns) = (self.as_ptr().cast(), self.len() as i64);
        let rows = self.first().map_or(0, |column| Layout(column.raw.values).rows());
        body(&ffi::gbt_batch { described_columns, num_columns, ..Default::default() }, rows)
    }
}
