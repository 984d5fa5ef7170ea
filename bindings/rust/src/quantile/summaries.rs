use std::marker::PhantomData;
use std::{fmt, slice};

use crate::batch::with_batch;
use crate::convert::check_names;
use crate::error::{call, fetch};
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

// SAFETY: it stands for two shared views.
unsafe impl Send for Summary<'_> {}
// SAFETY: as above.
unsafe impl Sync for Summary<'_> {}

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
        let raw = unsafe {
            fetch(|summary, error| ffi::gbt_summary_view_matrix(&matrix.0, summary, error))?
        };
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
pub struct Summaries {
    handle: *mut ffi::gbt_summaries,
}

// SAFETY: the handle belongs to no thread.
unsafe impl Send for Summaries {}
// SAFETY: what the handle holds never changes.
unsafe impl Sync for Summaries {}

impl Summaries {
    /// Summarizes one batch, as a new resource with these options would. If they name the features,
    /// the summaries of an Arrow batch come in the order of those names.
    #[doc(alias = "make_quantile_summaries")]
    pub fn new(batch: &(impl Batch + ?Sized), options: &QuantileOptions) -> Result<Self> {
        let handle = options.with_raw(|raw| {
            // SAFETY: the batch may be read.
            with_batch(batch, |batch| unsafe {
                fetch(|handle, error| ffi::gbt_make_quantile_summaries(batch, raw, handle, error))
            })
        })?;
        let summaries = Self { handle };
        check_names(options.feature_names.as_deref(), summaries.as_slice().len())?;
        Ok(summaries)
    }

    /// The summaries, in the order of the features.
    pub fn as_slice(&self) -> &[Summary<'_>] {
        let mut count = 0;
        // SAFETY: a `Summary` is laid out as a `gbt_summary`. There is at least one, and they and
        // their arrays live as long as the handle.
        unsafe {
            let first = ffi::gbt_summaries_view(self.handle, &mut count);
            slice::from_raw_parts(first.cast(), count as usize)
        }
    }
}

impl Drop for Summaries {
    fn drop(&mut self) {
        // SAFETY: the handle is ours, and no summary is borrowing it.
        unsafe { ffi::gbt_summaries_destroy(self.handle) }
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
        // SAFETY: the handle is live, and a `Summary` is laid out as a `gbt_summary`.
        unsafe {
            call(|error| ffi::gbt_quantile_resource_add_summaries(self.handle, first, count, error))
        }
    }

    /// Hands the streams over and empties them. The boundaries stay.
    pub fn flush_summaries(&self) -> Result<Summaries> {
        // SAFETY: the handle is live.
        let handle = unsafe {
            fetch(|handle, error| {
                ffi::gbt_quantile_resource_flush_summaries(self.handle, handle, error)
            })?
        };
        Ok(Summaries { handle })
    }
}
