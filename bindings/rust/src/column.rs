use std::marker::PhantomData;
use std::ptr;

use crate::batch::Form;
use crate::convert::CStrings;
use crate::sparse::signed;
use crate::tensor::Layout;
use crate::text::raw_text;
use crate::{AnyView, Result, SparseIndex, Text, Unit, View, ffi};

/// Numbers or text, with their nulls, unit and name. A list of them is a [`Batch`](crate::Batch).
///
/// ```
/// use gbtkit::{Bucketizer, Column, Unit};
///
/// let days = Column::new(&[19_000i32, 0, 20_000]).valid(&[true, false, true]);
/// let table = [days.unit(Unit::DateDays), Column::text(&["SFO", "JFK", "SFO"])];
/// assert_eq!(*Bucketizer::fit(&table, 255)?.bucketize::<u8>(&table)?, [0, 0, 2, 1, 1, 0]);
/// # Ok::<(), gbtkit::Error>(())
/// ```
///
/// It does not outlive its text:
///
/// ```compile_fail,E0502
/// let mut cities = vec![String::from("Oslo")];
/// let table = [gbtkit::Column::text(&cities)];
/// cities[0].clear();
/// gbtkit::Bucketizer::fit(&table, 2);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Column<'a> {
    /// Without the name and the texts, which are filled in for each call.
    raw: ffi::gbt_column,
    name: Option<&'a str>,
    texts: Option<Vec<ffi::gbt_text>>,
    rows: usize,
    borrow: PhantomData<AnyView<'a>>,
}

// SAFETY: its pointers are shared borrows of numbers and bytes.
unsafe impl Send for Column<'_> {}
// SAFETY: the same.
unsafe impl Sync for Column<'_> {}

impl<'a> Column<'a> {
    fn from_raw(raw: ffi::gbt_column, rows: usize) -> Self {
        Self { raw, name: None, texts: None, rows, borrow: PhantomData }
    }

    /// A column of the rank-1 `values`, which are plain numbers with no nulls.
    pub fn new<T: 'a>(values: impl Into<View<'a, T>>) -> Self {
        let values = values.into().layout;
        Self::from_raw(ffi::gbt_column { values: values.0, ..Default::default() }, values.rows())
    }

    /// A column of strings or byte strings, such as `&[&str]`, `&[String]`, `&[Option<&str>]` or a
    /// field of each of your structs. It keeps a pointer and a length for each, and copies no text.
    pub fn text<T: Text + ?Sized + 'a>(texts: impl IntoIterator<Item = &'a T>) -> Self {
        let texts: Vec<_> = texts.into_iter().map(raw_text).collect();
        let raw = ffi::gbt_column { num_texts: texts.len() as i64, ..Default::default() };
        let column = Self::from_raw(raw, texts.len());
        Self { texts: Some(texts), ..column }
    }

    /// A column of text whose row i is `bytes[offsets[i]..offsets[i + 1]]`.
    pub fn packed_text(bytes: &'a [u8], offsets: &'a [impl SparseIndex]) -> Self {
        let rows = offsets.len().saturating_sub(1);
        let (values, offsets) = (Layout::vector(bytes).0, signed(offsets));
        Self::from_raw(ffi::gbt_column { values, offsets, ..Default::default() }, rows)
    }

    /// Names the column. Every column of a batch has a name, or none has.
    pub fn name(self, name: &'a str) -> Self {
        Self { name: Some(name), ..self }
    }

    /// Takes the rows where `valid` is false as missing.
    pub fn valid(mut self, valid: impl Into<View<'a, bool>>) -> Self {
        self.raw.valid = valid.into().layout.0;
        self
    }

    /// Says what the numbers count.
    pub fn unit(mut self, unit: Unit) -> Self {
        self.raw.unit = unit as i32;
        self
    }
}

// SAFETY: each column borrows its elements, and `names` and `raw` outlive `body`.
unsafe impl Form for [Column<'_>] {
    fn with_raw<R>(&self, body: impl FnOnce(&ffi::gbt_batch, usize) -> Result<R>) -> Result<R> {
        let (mut names, mut raw) = (CStrings::default(), Vec::with_capacity(self.len()));
        for column in self {
            let name = names.add(column.name, "the column name")?;
            let texts = column.texts.as_ref().map_or(ptr::null(), Vec::as_ptr);
            raw.push(ffi::gbt_column { name, texts, ..column.raw });
        }
        let (described_columns, num_columns) = (raw.as_ptr(), raw.len() as i64);
        let rows = self.first().map_or(0, |column| column.rows);
        body(&ffi::gbt_batch { described_columns, num_columns, ..Default::default() }, rows)
    }
}
