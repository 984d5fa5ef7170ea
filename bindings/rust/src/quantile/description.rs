use std::ffi::CStr;
use std::fmt;
use std::mem::MaybeUninit;

use crate::convert::{known, saturate, take_text};
use crate::{Bucketizer, Result, Scalar, ffi};

/// What one bucket holds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bucket<'a> {
    /// The lower end of its range, in the feature's unit, if it has one. The feature's
    /// [`Rule`](crate::Rule) says which end belongs to the bucket.
    pub lower: Option<Scalar<'a>>,
    /// The upper end, if it has one.
    pub upper: Option<Scalar<'a>>,
    /// Its category, which need not be UTF-8. `None` for "other" and for a range.
    pub category: Option<&'a [u8]>,
    /// A value to stand for it: its category, or the middle of its range, where the fitted range
    /// closes the outer ones. `None` for "other", and where the feature has no boundaries.
    pub representative: Option<Scalar<'a>>,
    /// Its share of the feature's fitted weight, of which missing rows have none. `None` if the
    /// bucketizer was not fitted, or was saved in format 1.
    pub share: Option<f64>,
    /// For people, such as `(2.5, 7]`, `"JFK"` or `other`. It may be shortened.
    pub label: String,
}

/// A model describes itself.
impl Bucketizer {
    /// One bucket of one feature. `id` is below its [`num_buckets`](crate::FeatureBuckets).
    ///
    /// ```
    /// use gbtkit::{Bucketizer, Column};
    ///
    /// let bucketizer = Bucketizer::fit(&[Column::text(&["SFO", "JFK", "SFO", "SFO"])], 255)?;
    /// let first = bucketizer.bucket(0, 0)?;
    /// assert_eq!((first.category, first.share), (Some(&b"SFO"[..]), Some(0.75)));
    /// # Ok::<(), gbtkit::Error>(())
    /// ```
    pub fn bucket(&self, feature: usize, id: usize) -> Result<Bucket<'_>> {
        let handle = self.handle.get();
        // SAFETY: the category lives as long as the handle, and the label ends with a NUL.
        unsafe {
            let raw = fetch!(gbt_bucketizer_view_bucket(handle, feature as i64, saturate(id)))?;
            Ok(Bucket {
                lower: present(raw.lower),
                upper: present(raw.upper),
                category: Scalar::from_raw(raw.category).text(),
                representative: present(raw.representative),
                share: known(raw.share),
                label: CStr::from_ptr(raw.label.as_ptr()).to_string_lossy().into(),
            })
        }
    }

    /// Every bucket of one feature, by id.
    pub fn buckets(&self, feature: usize) -> Result<Vec<Bucket<'_>>> {
        (0..self.feature(feature)?.num_buckets).map(|id| self.bucket(feature, id)).collect()
    }

    /// The least and the greatest value that a numeric feature was fitted on, in its unit, if it
    /// had any. Boundaries that were given, or saved in format 1, have no least, and have as
    /// greatest their last upper edge, if that is their rule.
    pub fn fitted_range(&self, feature: usize) -> Result<[Option<Scalar<'static>>; 2]> {
        let mut min = MaybeUninit::zeroed();
        // SAFETY: a call that succeeds writes both ends, and neither is text.
        unsafe {
            let handle = self.handle.get();
            let max =
                fetch!(gbt_bucketizer_fitted_range(handle, feature as i64, min.as_mut_ptr()))?;
            Ok([present(min.assume_init()), present(max)])
        }
    }

    /// A table for a person to review: each feature, and its buckets with their ids, labels and
    /// shares. It lists at most `max_buckets` of a feature's, or all if that is 0.
    pub fn describe(&self, max_buckets: usize) -> Result<String> {
        let (handle, max_buckets) = (self.handle.get(), saturate(max_buckets));
        // SAFETY: the buffer is ours.
        unsafe { Ok(take_text(fetch!(gbt_bucketizer_describe(handle, max_buckets))?)) }
    }
}

/// # Safety
/// As for [`Scalar::from_raw`].
unsafe fn present<'a>(raw: ffi::gbt_scalar) -> Option<Scalar<'a>> {
    // SAFETY: the caller's promise.
    (raw.r#type != ffi::GBT_MISSING).then(|| unsafe { Scalar::from_raw(raw) })
}

/// Prints [`describe(16)`](Bucketizer::describe).
impl fmt::Display for Bucketizer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(16).map_err(|_| fmt::Error)?)
    }
}
