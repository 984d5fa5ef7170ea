use std::borrow::Cow;
use std::fmt;

use crate::batch::with_batch;
use crate::convert::{check_names, filled, optional_name, saturate, saved_bytes};
use crate::error::{call, fetch};
use crate::tensor::Layout;
use crate::{
    AnyView, Batch, BucketizerOptions, Element, Result, Rule, SparseMatrix, Tensor, View, ViewMut,
    ffi,
};

/// All that serving needs: boundaries, their rule and the missing ids. They never change, so calls
/// from many threads never wait for each other.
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
    handle: *mut ffi::gbt_bucketizer,
    options: ffi::gbt_bucketize_options,
}

// SAFETY: the handle belongs to no thread.
unsafe impl Send for Bucketizer {}
// SAFETY: what the handle holds never changes.
unsafe impl Sync for Bucketizer {}

/// A type of bucket ids: `u8`, `u16` or `i32`.
pub trait BucketId: Element {}

impl BucketId for u8 {}
impl BucketId for u16 {}
impl BucketId for i32 {}

/// One feature's buckets.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FeatureBuckets<'a> {
    /// A list of `f32`, `f64`, `i64` or `u64`.
    pub boundaries: AnyView<'a>,
    /// How the boundaries are read.
    pub rule: Rule,
    /// Values that are not missing get ids below this.
    pub num_buckets: usize,
    /// The id of NaN and null.
    pub missing_id: i32,
    /// `None` where features have no names.
    pub name: Option<Cow<'a, str>>,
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
        check_names(options.feature_names.as_deref(), lists.len())?;
        // SAFETY: the lists are borrowed for `'b`.
        options.with_raw(|options| unsafe {
            Self::fetch(|handle, error| {
                ffi::gbt_bucketizer_create(
                    lists.as_ptr(),
                    lists.len() as i64,
                    options,
                    handle,
                    error,
                )
            })
        })
    }

    /// Reads what [`save`](Self::save) wrote, in any language.
    pub fn load(bytes: &[u8]) -> Result<Self> {
        let (data, size) = (bytes.as_ptr().cast(), bytes.len() as i64);
        // SAFETY: this reads `bytes`.
        unsafe { Self::fetch(|handle, error| ffi::gbt_bucketizer_load(data, size, handle, error)) }
    }

    /// # Safety
    /// `make` runs a C function that gives its caller a bucketizer.
    pub(super) unsafe fn fetch(
        make: impl FnOnce(*mut *mut ffi::gbt_bucketizer, *mut ffi::gbt_error) -> ffi::gbt_status,
    ) -> Result<Self> {
        // SAFETY: the caller's promise.
        Ok(Self { handle: unsafe { fetch(make)? }, options: Default::default() })
    }

    /// Versioned, checksummed bytes that every later release loads.
    pub fn save(&self) -> Result<Vec<u8>> {
        // SAFETY: the handle is live.
        unsafe { saved_bytes(|bytes, error| ffi::gbt_bucketizer_save(self.handle, bytes, error)) }
    }

    /// Limits the threads of later calls. The default, 0, is the cores that the process may use.
    pub fn set_max_threads(&mut self, max_threads: usize) {
        self.options.max_threads = saturate(max_threads);
    }

    /// The number of features.
    pub fn num_features(&self) -> usize {
        // SAFETY: the handle is live.
        unsafe { ffi::gbt_bucketizer_num_features(self.handle) as usize }
    }

    /// One feature's buckets.
    pub fn feature(&self, feature: usize) -> Result<FeatureBuckets<'_>> {
        // SAFETY: the boundaries and the name never change, and live as long as the handle.
        unsafe {
            let raw = fetch(|buckets, error| {
                ffi::gbt_bucketizer_view_feature(self.handle, feature as i64, buckets, error)
            })?;
            Ok(FeatureBuckets {
                boundaries: View::from_layout(Layout(raw.boundaries)),
                rule: if raw.rule == ffi::GBT_LOWER_EDGE {
                    Rule::LowerEdge
                } else {
                    Rule::UpperEdge
                },
                num_buckets: raw.num_buckets as usize,
                missing_id: raw.missing_id,
                name: optional_name(raw.name),
            })
        }
    }

    /// One feature's boundaries, if they are held as `T`: the first of `f32`, `f64`, `i64` and
    /// `u64` that holds the feature's input type.
    pub fn boundaries<T: Element>(&self, feature: usize) -> Result<&[T]> {
        let list = self.feature(feature)?.boundaries.typed()?;
        Ok(list.as_slice().expect("the library keeps boundaries contiguous"))
    }

    /// The id of every value, as a `[rows, features]` tensor. `I` must hold every id, the missing
    /// id included.
    pub fn bucketize<I: BucketId>(&self, batch: &(impl Batch + ?Sized)) -> Result<Tensor<I>> {
        let shape = [batch.num_rows(), self.num_features()];
        // SAFETY: a call that succeeds writes every id.
        unsafe { Tensor::filled(&shape, |ids| self.write_ids(batch, ids)) }
    }

    /// Writes the id of every value to a `[rows, features]` view with any strides.
    #[inline]
    pub fn bucketize_into<'i, I: BucketId>(
        &self,
        batch: &(impl Batch + ?Sized),
        ids: impl Into<ViewMut<'i, I>>,
    ) -> Result<()> {
        // SAFETY: `ids` is an exclusive borrow.
        unsafe { self.write_ids(batch, &ids.into().layout) }
    }

    /// Writes the ids of one row. It allocates nothing.
    #[inline]
    pub fn bucketize_row(&self, row: &[impl Element], ids: &mut [impl BucketId]) -> Result<()> {
        // SAFETY: the layouts cover `row` and `ids`, which is an exclusive borrow.
        unsafe {
            self.write_ids(&AnyView::from_layout(Layout::row(row)), &Layout::row(&raw mut *ids))
        }
    }

    /// The ids of a sparse matrix, in time and memory that go with its stored entries.
    pub fn bucketize_sparse<I: BucketId>(&self, matrix: &SparseMatrix<'_>) -> Result<SparseIds<I>> {
        let (num_stored, num_features) = (matrix.num_stored(), self.num_features());
        let vector =
            |first: *mut I, length| Layout::vector(std::ptr::slice_from_raw_parts(first, length));
        let mut absent = Vec::new();
        // SAFETY: a call that succeeds writes every id of both lists.
        let stored = unsafe {
            filled(num_stored, |stored| {
                absent = filled(num_features, |absent| {
                    self.write_sparse_ids(
                        matrix,
                        &vector(stored, num_stored),
                        &vector(absent, num_features),
                    )
                })?;
                Ok(())
            })?
        };
        Ok(SparseIds { stored, absent })
    }

    /// [`bucketize_sparse`](Self::bucketize_sparse), into two rank-1 views of yours.
    pub fn bucketize_sparse_into<'i, I: BucketId>(
        &self,
        matrix: &SparseMatrix<'_>,
        stored: impl Into<ViewMut<'i, I>>,
        absent: impl Into<ViewMut<'i, I>>,
    ) -> Result<()> {
        // SAFETY: both are exclusive borrows.
        unsafe { self.write_sparse_ids(matrix, &stored.into().layout, &absent.into().layout) }
    }

    /// # Safety
    /// `ids` may be written.
    #[inline]
    unsafe fn write_ids(&self, batch: &(impl Batch + ?Sized), ids: &Layout) -> Result<()> {
        // SAFETY: the handle is live, the batch may be read, and the caller vouches for `ids`.
        with_batch(batch, |batch| unsafe {
            call(|error| {
                ffi::gbt_bucketizer_bucketize(self.handle, batch, &ids.0, &self.options, error)
            })
        })
    }

    /// # Safety
    /// `stored` and `absent` may be written.
    unsafe fn write_sparse_ids(
        &self,
        matrix: &SparseMatrix<'_>,
        stored: &Layout,
        absent: &Layout,
    ) -> Result<()> {
        let (handle, options) = (self.handle, &self.options);
        // SAFETY: the handle is live, the matrix may be read, and the caller vouches for the rest.
        unsafe {
            call(|error| {
                ffi::gbt_bucketizer_bucketize_sparse(
                    handle,
                    &matrix.raw,
                    &stored.0,
                    &absent.0,
                    options,
                    error,
                )
            })
        }
    }
}

pub(super) fn raw_lists<'b, T: 'b>(
    lists: impl IntoIterator<Item: Into<View<'b, T>>>,
) -> Vec<ffi::tensor_view> {
    lists.into_iter().map(|list| list.into().layout.0).collect()
}

impl Drop for Bucketizer {
    fn drop(&mut self) {
        // SAFETY: the handle is ours, and no call is borrowing it.
        unsafe { ffi::gbt_bucketizer_destroy(self.handle) }
    }
}

impl fmt::Debug for Bucketizer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bucketizer")
            .field("num_features", &self.num_features())
            .finish_non_exhaustive()
    }
}
