use std::marker::PhantomData;
use std::{fmt, slice};

use crate::handle::Handle;
use crate::tensor::Layout;
use crate::{AnyView, Batch, QuantileOptions, QuantileResource, Result, View, ffi};

/// One feature's sketch as borrowed arrays, for pipelines built as TensorFlow's.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[repr(transparent)]
pub struct Summary<'a> {
    raw: ffi::gbt_summary,
    borrow: PhantomData<AnyView<'a>>,
}

impl<'a> Summary<'a> {
    /// A summary of [`values`](Self::values) and their [`ranks`](Self::ranks). The call that adds
    /// it checks it.
    pub fn new<V: 'a, R: 'a>(
        values: impl Into<View<'a, V>>,
        ranks: impl Into<View<'a, R>>,
    ) -> Self {
        let (values, ranks) = (values.into().layout.0, ranks.into().layout.0);
        Self { raw: ffi::gbt_summary { values, ranks, ..Default::default() }, borrow: PhantomData }
    }

    /// Views TensorFlow's form: an `[n, 4]` matrix of value, weight, min rank and max rank.
    pub fn from_matrix<T: 'a>(matrix: impl Into<View<'a, T>>) -> Result<Self> {
        let matrix = matrix.into().layout;
        // SAFETY: the summary's views are parts of the matrix.
        let raw = unsafe { fetch!(gbt_summary_view_matrix(&matrix.0))? };
        Ok(Self { raw, borrow: PhantomData })
    }

    /// Sets the counts of all rows and of missing ones. By default each value counts as one row.
    pub fn with_rows(mut self, rows: u64, missing_rows: u64) -> Self {
        (self.raw.rows, self.raw.missing_rows) = (rows as i64, missing_rows as i64);
        self
    }

    /// Sets how far rounding may have moved a rank.
    pub fn with_rounding(mut self, rounding: f64) -> Self {
        self.raw.rounding = rounding;
        self
    }

    /// `[n]`, strictly increasing.
    pub fn values(&self) -> AnyView<'a> {
        // SAFETY: the summary borrows its values for `'a`.
        unsafe { View::from_layout(Layout(self.raw.values)) }
    }

    /// `[n, 3]` of `f64` or `f32`. For each value: its weight, at least; the weight below it, at
    /// least; and the weight up to and including it, at most.
    pub fn ranks(&self) -> AnyView<'a> {
        // SAFETY: the summary borrows its ranks for `'a`.
        unsafe { View::from_layout(Layout(self.raw.ranks)) }
    }

    /// Every row summarized, or 0 where that is unknown.
    pub fn rows(&self) -> u64 {
        self.raw.rows as u64
    }

    /// The rows that were NaN or null.
    pub fn missing_rows(&self) -> u64 {
        self.raw.missing_rows as u64
    }

    /// How far rounding may have moved a rank.
    pub fn rounding(&self) -> f64 {
        self.raw.rounding
    }
}

/// Owns one [`Summary`] for each feature.
///
/// ```
/// use gbtkit::{QuantileOptions, QuantileResource, Summaries, View};
///
/// let batch = View::matrix(&[2.0f32, 1.0, 2.0], 3, 1)?;
/// let summaries = Summaries::new(&batch, &QuantileOptions::new())?;
/// assert_eq!(*summaries.as_slice()[0].values().typed::<f32>()?.to_tensor()?, [1.0, 2.0]);
/// QuantileResource::new(1)?.add_summaries(summaries.as_slice())?;
/// # Ok::<(), gbtkit::Error>(())
/// ```
///
/// A summary does not outlive its owner:
///
/// ```compile_fail,E0505
/// let summaries = gbtkit::QuantileResource::new(1).unwrap().flush_summaries().unwrap();
/// let first = summaries.as_slice()[0];
/// drop(summaries);
/// first.values();
/// ```
pub struct Summaries(Handle<ffi::gbt_summaries>);

impl Summaries {
    /// Summarizes one batch, as a new resource with these options would. If they name the features,
    /// the summaries of an Arrow batch come in the order of those names.
    #[doc(alias = "make_quantile_summaries")]
    pub fn new(batch: &(impl Batch + ?Sized), options: &QuantileOptions) -> Result<Self> {
        options.with_raw(|options| {
            // SAFETY: the batch may be read.
            batch.with_raw(|batch, _| unsafe {
                create!(gbt_make_quantile_summaries(batch, options)).map(Self)
            })
        })
    }

    /// The summaries, in the order of the features.
    pub fn as_slice(&self) -> &[Summary<'_>] {
        let mut count = 0;
        // SAFETY: a `Summary` is laid out as a `gbt_summary`. There is at least one, and they and
        // their arrays live as long as the handle.
        unsafe {
            let first = ffi::gbt_summaries_view(self.0.get(), &mut count);
            slice::from_raw_parts(first.cast(), count as usize)
        }
    }
}

impl fmt::Debug for Summaries {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.as_slice()).finish()
    }
}

/// Sketches as plain arrays.
impl QuantileResource {
    /// Adds one summary for each feature. An inconsistent one is refused; one that is coarser than
    /// epsilon raises the certified error.
    pub fn add_summaries(&self, summaries: &[Summary<'_>]) -> Result<()> {
        let (first, count) = (summaries.as_ptr().cast(), summaries.len() as i64);
        // SAFETY: a `Summary` is laid out as a `gbt_summary`.
        unsafe { call!(gbt_quantile_resource_add_summaries(self.0.get(), first, count)) }
    }

    /// Hands the streams over and empties them. The boundaries stay.
    pub fn flush_summaries(&self) -> Result<Summaries> {
        // SAFETY: the handle is live.
        unsafe { create!(gbt_quantile_resource_flush_summaries(self.0.get())) }.map(Summaries)
    }
}
