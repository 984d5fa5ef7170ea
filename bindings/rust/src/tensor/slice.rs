use std::fmt;
use std::ops::{Range, RangeFrom, RangeFull, RangeTo};
use std::str::FromStr;

use crate::convert::{c_string, check_length, saturate};
use crate::ffi::TENSOR_MAX_SLICE_ENTRIES as MAX_ENTRIES;
use crate::sealed::Sealed;
use crate::{Error, MAX_RANK, Result, ffi};

/// A NumPy index. Write it with [`slice!`](crate::slice!), build it an entry at a time, parse it
/// from text, or give TensorFlow's masks. The call that applies it to a tensor checks it.
///
/// ```
/// use gbtkit::{NewAxis, Slice, slice};
///
/// let written = slice![1.., ..., NewAxis, ..;-1];
/// let built = Slice::ALL.then(1..).then_ellipsis().then(NewAxis).then_stepped(.., -1);
/// let parsed: Slice = "1:, ..., None, ::-1".parse()?;
/// for slice in [written, built, parsed] {
///     assert_eq!(slice.shape(&[4, 5, 6])?, [3, 5, 1, 6]);
/// }
/// # Ok::<(), gbtkit::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Slice(pub(super) ffi::tensor_slice);

/// Writes a [`Slice`], with Python's meaning for negative bounds and steps.
///
/// | Rust | NumPy |
/// |---|---|
/// | `2`, `-1` | `2`, `-1` |
/// | `1..5`, `1..`, `..-1`, `..` | `1:5`, `1:`, `:-1`, `:` |
/// | `..;2`, `5..1;-1` | `::2`, `5:1:-1` |
/// | `...` | `...` |
/// | [`NewAxis`] | `None` |
///
/// ```
/// let digits = gbtkit::View::from(&[0, 1, 2, 3, 4, 5]);
/// assert_eq!(*digits.slice(&gbtkit::slice![5..1;-2])?.to_tensor()?, [5, 3]);
/// # Ok::<(), gbtkit::Error>(())
/// ```
#[macro_export]
macro_rules! slice {
    (@after $slice:expr;) => { $slice };
    (@after $slice:expr; ... $(, $($rest:tt)*)?) => {
        $crate::slice!(@after $slice.then_ellipsis(); $($($rest)*)?)
    };
    (@after $slice:expr; $range:expr; $step:expr $(, $($rest:tt)*)?) => {
        $crate::slice!(@after $slice.then_stepped($range, $step); $($($rest)*)?)
    };
    (@after $slice:expr; $entry:expr $(, $($rest:tt)*)?) => {
        $crate::slice!(@after $slice.then($entry); $($($rest)*)?)
    };
    (@after $($rest:tt)*) => { compile_error!("expected an index, a range, `range;step` or `...`") };
    ($($entries:tt)*) => {{
        #[allow(clippy::reversed_empty_ranges)]
        let slice = $crate::slice!(@after $crate::Slice::ALL; $($entries)*);
        slice
    }};
}

/// TensorFlow's five masks. Bit i of each applies to entry i.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Masks {
    /// Omit the first bound.
    pub begin: u64,
    /// Omit the second bound.
    pub end: u64,
    /// The entry is `...`.
    pub ellipsis: u64,
    /// The entry is `None`.
    pub new_axis: u64,
    /// The entry is the index `begin[i]`.
    pub shrink_axis: u64,
}

impl Slice {
    /// The whole tensor: a slice with no entries.
    pub const ALL: Self = Self(ffi::tensor_slice {
        num_entries: 0,
        begin_mask: 0,
        end_mask: 0,
        ellipsis_mask: 0,
        new_axis_mask: 0,
        shrink_axis_mask: 0,
        begin: [0; MAX_ENTRIES],
        end: [0; MAX_ENTRIES],
        strides: [0; MAX_ENTRIES],
    });

    /// TensorFlow's encoding. The three lists must have one length.
    pub fn from_masks(begin: &[i64], end: &[i64], strides: &[i64], masks: Masks) -> Result<Self> {
        check_length("end", end.len(), "that of begin", begin.len())?;
        check_length("strides", strides.len(), "that of begin", begin.len())?;
        let mut slice = Self(ffi::tensor_slice {
            begin_mask: masks.begin,
            end_mask: masks.end,
            ellipsis_mask: masks.ellipsis,
            new_axis_mask: masks.new_axis,
            shrink_axis_mask: masks.shrink_axis,
            ..Self::ALL.0
        });
        for i in 0..begin.len() {
            slice.push(begin[i], end[i], strides[i]);
        }
        Ok(slice)
    }

    /// Appends an index, a range or a [`NewAxis`].
    #[inline]
    pub fn then(self, entry: impl SliceEntry) -> Self {
        entry.append_to(self)
    }

    /// Appends Python's `begin:end:step`.
    #[inline]
    pub fn then_stepped(mut self, range: impl SliceRange, step: impl SliceIndex) -> Self {
        let (begin, end) = range.bounds();
        let bit = self.push(begin.unwrap_or(0), end.unwrap_or(0), step.to_i64());
        self.0.begin_mask |= if begin.is_none() { bit } else { 0 };
        self.0.end_mask |= if end.is_none() { bit } else { 0 };
        self
    }

    /// Appends `...`.
    #[inline]
    pub fn then_ellipsis(mut self) -> Self {
        self.0.ellipsis_mask |= self.push(0, 0, 1);
        self
    }

    /// The shape of this slice of a tensor of `shape`.
    pub fn shape(&self, shape: &[usize]) -> Result<Vec<usize>> {
        let (rank, extents) = (saturate(shape.len()), shape.as_ptr().cast());
        let (mut result_rank, mut result) = (0, [0usize; MAX_RANK]);
        let result_shape = result.as_mut_ptr().cast();
        // SAFETY: this reads `rank` extents, and writes at most `MAX_RANK`.
        unsafe {
            call!(tensor_slice_shape(&self.0, rank, extents, &mut result_rank, result_shape))
        }?;
        Ok(result[..result_rank as usize].to_vec())
    }

    /// Returns the new entry's bit. An entry past the limit is only counted, for C to refuse.
    #[inline]
    fn push(&mut self, begin: i64, end: i64, stride: i64) -> u64 {
        let i = self.0.num_entries as usize;
        self.0.num_entries += 1;
        if i >= MAX_ENTRIES {
            return 0;
        }
        (self.0.begin[i], self.0.end[i], self.0.strides[i]) = (begin, end, stride);
        1 << i
    }
}

impl FromStr for Slice {
    type Err = Error;

    /// Reads what NumPy takes between brackets.
    fn from_str(text: &str) -> Result<Self> {
        let text = c_string(text, "the slice")?;
        // SAFETY: `text` is a C string.
        unsafe { fetch!(tensor_slice_parse(text.as_ptr())) }.map(Self)
    }
}

impl fmt::Debug for Slice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (raw, count) = (&self.0, MAX_ENTRIES.min(self.0.num_entries as usize));
        f.debug_struct("Slice")
            .field("begin", &&raw.begin[..count])
            .field("end", &&raw.end[..count])
            .field("strides", &&raw.strides[..count])
            .field("begin_mask", &raw.begin_mask)
            .field("end_mask", &raw.end_mask)
            .field("ellipsis_mask", &raw.ellipsis_mask)
            .field("new_axis_mask", &raw.new_axis_mask)
            .field("shrink_axis_mask", &raw.shrink_axis_mask)
            .finish()
    }
}

/// NumPy's `None`: a new axis of extent 1.
#[derive(Clone, Copy, Debug)]
pub struct NewAxis;

/// An index, a range or a [`NewAxis`].
pub trait SliceEntry: Sealed {
    #[doc(hidden)]
    fn append_to(self, slice: Slice) -> Slice;
}

/// An integer in a slice: `i32`, `i64`, `isize` or `usize`.
pub trait SliceIndex: Sealed {
    #[doc(hidden)]
    fn to_i64(self) -> i64;
}

/// `a..b`, `a..`, `..b` or `..`
pub trait SliceRange: Sealed {
    #[doc(hidden)]
    fn bounds(self) -> (Option<i64>, Option<i64>);
}

impl Sealed for NewAxis {}
impl<I> Sealed for Range<I> {}
impl<I> Sealed for RangeFrom<I> {}
impl<I> Sealed for RangeTo<I> {}
impl Sealed for RangeFull {}

impl SliceEntry for NewAxis {
    #[inline]
    fn append_to(self, mut slice: Slice) -> Slice {
        slice.0.new_axis_mask |= slice.push(0, 0, 1);
        slice
    }
}

impl<R: SliceRange> SliceEntry for R {
    #[inline]
    fn append_to(self, slice: Slice) -> Slice {
        slice.then_stepped(self, 1)
    }
}

macro_rules! indices {
    ($($integer:ty),*) => {$(
        impl SliceIndex for $integer {
            #[inline]
            fn to_i64(self) -> i64 {
                // A huge `usize` must stay past the end, and not count back from it.
                i64::try_from(self).unwrap_or(i64::MAX)
            }
        }

        impl SliceEntry for $integer {
            #[inline]
            fn append_to(self, mut slice: Slice) -> Slice {
                slice.0.shrink_axis_mask |= slice.push(self.to_i64(), 0, 1);
                slice
            }
        }
    )*};
}

indices!(i32, i64, isize, usize);

impl<I: SliceIndex> SliceRange for Range<I> {
    fn bounds(self) -> (Option<i64>, Option<i64>) {
        (Some(self.start.to_i64()), Some(self.end.to_i64()))
    }
}

impl<I: SliceIndex> SliceRange for RangeFrom<I> {
    fn bounds(self) -> (Option<i64>, Option<i64>) {
        (Some(self.start.to_i64()), None)
    }
}

impl<I: SliceIndex> SliceRange for RangeTo<I> {
    fn bounds(self) -> (Option<i64>, Option<i64>) {
        (None, Some(self.end.to_i64()))
    }
}

impl SliceRange for RangeFull {
    #[inline]
    fn bounds(self) -> (Option<i64>, Option<i64>) {
        (None, None)
    }
}
