use std::borrow::Cow;
use std::ffi::CString;
use std::{fmt, ptr};

use crate::convert::{filled, known, optional_name, saturate, take_bytes};
use crate::handle::Handle;
use crate::tensor::Layout;
use crate::{
    AnyView, Batch, BucketizerOptions, Cuts, Element, FeatureSpec, QuantileOptions, Result, Rule,
    SparseMatrix, Tensor, View, ViewMut, ffi,
};

/// All that serving needs: boundaries or a vocabulary for each feature, and the missing ids. They
/// never change, so calls from many threads never wait for each other. It prints as a table.
///
/// ```
/// let bucketizer = gbtkit::Bucketizer::new([&[18.0f32, 65.0, 120.0][..], &[0.0, 1.0]])?;
/// let mut ids = [0u8; 2];
/// bucketizer.bucketize_row(&[42.0, f64::NAN], &mut ids)?;
/// assert_eq!(ids, [1, 2]);
/// # Ok::<(), gbtkit::Error>(())
/// ```
///
/// What it lends does not outlive it:
///
/// ```compile_fail,E0505
/// let bucketizer = gbtkit::Bucketizer::new([&[1.0f32]]).unwrap();
/// let boundaries = bucketizer.boundaries::<f32>(0).unwrap();
/// drop(bucketizer);
/// boundaries.len();
/// ```
pub struct Bucketizer {
    pub(super) handle: Handle<ffi::gbt_bucketizer>,
    options: ffi::gbt_bucketize_options,
}

/// A type of bucket ids: `u8`, `u16` or `i32`.
pub trait BucketId: Element + Default {}

impl BucketId for u8 {}
impl BucketId for u16 {}
impl BucketId for i32 {}

/// One feature's buckets.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FeatureBuckets<'a> {
    /// A list of `f32`, `f64`, `i64` or `u64`. It is empty for a categorical feature.
    pub boundaries: AnyView<'a>,
    /// How the boundaries are read.
    pub rule: Rule,
    /// Values that are not missing get ids below this.
    pub num_buckets: usize,
    /// The id of NaN and null.
    pub missing_id: i32,
    /// `None` where features have no names.
    pub name: Option<Cow<'a, str>>,
    /// The share of the fitted rows that were missing, if it is known.
    pub missing_share: Option<f64>,
}

/// The ids of a sparse matrix, kept sparse.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SparseIds<I> {
    /// An id for each stored value, in their order.
    pub stored: Vec<I>,
    /// Each feature's id for an absent entry.
    pub absent: Vec<I>,
}

impl Bucketizer {
    /// Fits buckets to one table. `cuts` is a number of buckets, or [`Cuts`].
    pub fn fit<'c>(table: &(impl Batch + ?Sized), cuts: impl Into<Cuts<'c>>) -> Result<Self> {
        Self::fit_with(table, cuts, &QuantileOptions::new())
    }

    /// [`fit`](Self::fit), with options.
    pub fn fit_with<'c>(
        table: &(impl Batch + ?Sized),
        cuts: impl Into<Cuts<'c>>,
        options: &QuantileOptions,
    ) -> Result<Self> {
        let (num_buckets, flush) = cuts.into().to_raw();
        options.with_raw(|options| {
            // SAFETY: the table may be read, and the counts are borrowed for `'c`.
            table.with_raw(|table, _| unsafe {
                create!(gbt_bucketizer_fit(table, num_buckets, options, &flush))
                    .map(Self::from_handle)
            })
        })
    }

    /// Copies one list for each feature. A list may be empty or repeat a value, but may not
    /// decrease or hold NaN.
    pub fn new<'b, T: 'b>(boundaries: impl IntoIterator<Item: Into<View<'b, T>>>) -> Result<Self> {
        Self::with_options(boundaries, &BucketizerOptions::new())
    }

    /// [`new`](Self::new), with options.
    pub fn with_options<'b, T: 'b>(
        boundaries: impl IntoIterator<Item: Into<View<'b, T>>>,
        options: &BucketizerOptions,
    ) -> Result<Self> {
        let lists = raw_lists(boundaries);
        let (first, count) = (lists.as_ptr(), lists.len() as i64);
        // SAFETY: the lists are borrowed for `'b`.
        options.with_raw(|options| unsafe {
            create!(gbt_bucketizer_create(first, count, options)).map(Self::from_handle)
        })
    }

    /// Reads what [`save`](Self::save) wrote, in any language.
    pub fn load(bytes: &[u8]) -> Result<Self> {
        let (data, size) = (bytes.as_ptr().cast(), bytes.len() as i64);
        // SAFETY: this reads `bytes`.
        unsafe { create!(gbt_bucketizer_load(data, size)) }.map(Self::from_handle)
    }

    pub(super) fn from_handle(handle: Handle<ffi::gbt_bucketizer>) -> Self {
        Self { handle, options: Default::default() }
    }

    /// Versioned, checksummed bytes that every later release loads.
    pub fn save(&self) -> Result<Vec<u8>> {
        // SAFETY: the buffer is ours.
        unsafe { Ok(take_bytes(fetch!(gbt_bucketizer_save(self.handle.get()))?)) }
    }

    /// Limits the threads of later calls. The default, 0, is the cores that the process may use.
    pub fn set_max_threads(&mut self, max_threads: usize) {
        self.options.max_threads = saturate(max_threads);
    }

    /// The number of features.
    pub fn num_features(&self) -> usize {
        // SAFETY: the handle is live.
        unsafe { ffi::gbt_bucketizer_num_features(self.handle.get()) as usize }
    }

    /// The features' names, in the order of their ids, or `None` if they have none.
    pub fn feature_names(&self) -> Option<Vec<Cow<'_, str>>> {
        (0..self.num_features()).map(|feature| self.feature(feature).ok()?.name).collect()
    }

    /// The index of the feature with this name.
    pub fn find_feature(&self, name: &str) -> Option<usize> {
        let name = CString::new(name).ok()?;
        // SAFETY: `name` is a C string.
        let index = unsafe { ffi::gbt_bucketizer_find_feature(self.handle.get(), name.as_ptr()) };
        index.try_into().ok()
    }

    /// One feature's spec. Its `dtype` is that of the boundaries, and its `categories` are the
    /// vocabulary.
    pub fn feature_spec(&self, feature: usize) -> Result<FeatureSpec> {
        // SAFETY: the handle is live.
        unsafe {
            let raw = fetch!(gbt_bucketizer_feature_spec(self.handle.get(), feature as i64))?;
            Ok(FeatureSpec::from_raw(raw))
        }
    }

    /// One feature's buckets.
    pub fn feature(&self, feature: usize) -> Result<FeatureBuckets<'_>> {
        // SAFETY: the boundaries and the name never change, and live as long as the handle.
        unsafe {
            let raw = fetch!(gbt_bucketizer_view_feature(self.handle.get(), feature as i64))?;
            Ok(FeatureBuckets {
                boundaries: View::from_layout(Layout(raw.boundaries)),
                rule: raw.rule.try_into()?,
                num_buckets: raw.num_buckets as usize,
                missing_id: raw.missing_id,
                name: optional_name(raw.name),
                missing_share: known(raw.missing_share),
            })
        }
    }

    /// One feature's boundaries, if they are held as `T`: see [`feature_spec`](Self::feature_spec).
    pub fn boundaries<T: Element>(&self, feature: usize) -> Result<&[T]> {
        let list = self.feature(feature)?.boundaries.typed()?;
        Ok(list.as_slice().expect("the library keeps boundaries contiguous"))
    }

    /// A numeric feature's buckets, restated for input of type `T`: the id of a value is the count
    /// of thresholds ≤ it. They are fewer than the cuts if `T` cannot reach every id.
    ///
    /// ```
    /// let bucketizer = gbtkit::Bucketizer::new([&[17.5, 65.0, 300.0, 900.0]])?;
    /// assert_eq!(bucketizer.thresholds::<u8>(0)?, [18, 66]);
    /// # Ok::<(), gbtkit::Error>(())
    /// ```
    pub fn thresholds<T: Element>(&self, feature: usize) -> Result<Vec<T>> {
        let (handle, num_cuts) = (self.handle.get(), self.feature(feature)?.num_buckets - 1);
        // SAFETY: a call that succeeds writes as many thresholds as it counts.
        unsafe {
            filled(num_cuts, |first: *mut T| {
                let room = Layout::vector(ptr::slice_from_raw_parts(first, num_cuts));
                Ok(fetch!(gbt_bucketizer_thresholds(handle, feature as i64, &room.0))? as usize)
            })
        }
    }

    /// The id of every value, as a `[rows, features]` tensor. `I` must hold every id, the missing
    /// id included.
    pub fn bucketize<I: BucketId>(&self, batch: &(impl Batch + ?Sized)) -> Result<Tensor<I>> {
        // SAFETY: the batch may be read, and a call that succeeds writes every id.
        batch.with_raw(|batch, rows| unsafe {
            Tensor::filled(&[rows, self.num_features()], |ids| self.write_ids(batch, ids))
        })
    }

    /// Writes the id of every value to a `[rows, features]` view with any strides.
    #[inline]
    pub fn bucketize_into<'i, I: BucketId>(
        &self,
        batch: &(impl Batch + ?Sized),
        ids: impl Into<ViewMut<'i, I>>,
    ) -> Result<()> {
        let ids = ids.into();
        // SAFETY: the batch may be read, and `ids` is an exclusive borrow.
        batch.with_raw(|batch, _| unsafe { self.write_ids(batch, &ids.layout) })
    }

    /// The ids of a sparse matrix, in time and memory that go with its stored entries.
    pub fn bucketize_sparse<I: BucketId>(&self, matrix: &SparseMatrix<'_>) -> Result<SparseIds<I>> {
        let mut stored = vec![I::default(); matrix.num_stored()];
        let mut absent = vec![I::default(); self.num_features()];
        self.bucketize_sparse_into(matrix, &mut stored, &mut absent)?;
        Ok(SparseIds { stored, absent })
    }

    /// [`bucketize_sparse`](Self::bucketize_sparse), into two rank-1 views of yours.
    pub fn bucketize_sparse_into<'i, I: BucketId>(
        &self,
        matrix: &SparseMatrix<'_>,
        stored: impl Into<ViewMut<'i, I>>,
        absent: impl Into<ViewMut<'i, I>>,
    ) -> Result<()> {
        let (stored, absent) = (&stored.into().layout.0, &absent.into().layout.0);
        let (handle, options) = (self.handle.get(), &self.options);
        // SAFETY: the matrix may be read, and both views are exclusive borrows.
        unsafe {
            call!(gbt_bucketizer_bucketize_sparse(handle, &matrix.raw, stored, absent, options))
        }
    }

    /// # Safety
    /// `batch` may be read, and `ids` written.
    #[inline]
    pub(super) unsafe fn write_ids(&self, batch: &ffi::gbt_batch, ids: &Layout) -> Result<()> {
        // SAFETY: the caller's promises.
        unsafe { call!(gbt_bucketizer_bucketize(self.handle.get(), batch, &ids.0, &self.options)) }
    }
}

pub(super) fn raw_lists<'b, T: 'b>(
    lists: impl IntoIterator<Item: Into<View<'b, T>>>,
) -> Vec<ffi::tensor_view> {
    lists.into_iter().map(|list| list.into().layout.0).collect()
}

/// Shares the boundaries, and keeps the limit on threads.
impl Clone for Bucketizer {
    fn clone(&self) -> Self {
        // SAFETY: the handle is live.
        let handle = unsafe { create!(gbt_bucketizer_clone(self.handle.get())) };
        Self { handle: handle.expect("there is memory for a handle"), options: self.options }
    }
}

impl fmt::Debug for Bucketizer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bucketizer")
            .field("num_features", &self.num_features())
            .finish_non_exhaustive()
    }
}
