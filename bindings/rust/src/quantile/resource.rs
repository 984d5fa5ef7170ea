use std::fmt;

use super::bucketizer::raw_lists;
use crate::batch::with_batch;
use crate::convert::{check_names, saturate, saved_bytes};
use crate::error::{call, fetch};
use crate::tensor::Layout;
use crate::{
    Batch, BucketId, Bucketizer, Cuts, QuantileOptions, Result, Rule, Tensor, View, ViewMut, ffi,
};

/// One weighted sketch for each feature, and the boundaries cut from them.
///
/// Rank error is at most epsilon × total weight, for any row order, batch size, weights and shape
/// of merge tree. Calls take `&self`, so threads can share a resource, or each fill one and merge:
///
/// ```
/// use gbtkit::{QuantileResource, View};
///
/// let (ours, theirs) = (QuantileResource::new(1)?, QuantileResource::new(1)?);
/// ours.add(&View::matrix(&[1.0f32, 4.0], 2, 1)?)?;
/// theirs.add(&View::matrix(&[2.0f32, 3.0], 2, 1)?)?;
/// ours.merge(&QuantileResource::load(&theirs.save()?)?)?;
/// ours.flush(2)?;
/// assert_eq!(ours.bucketizer()?.boundaries::<f32>(0)?, [2.0, 4.0]);
/// # Ok::<(), gbtkit::Error>(())
/// ```
pub struct QuantileResource {
    pub(crate) handle: *mut ffi::gbt_quantile_resource,
}

// SAFETY: the handle belongs to no thread.
unsafe impl Send for QuantileResource {}
// SAFETY: the library locks the handle, and nothing that `&self` returns borrows from it.
unsafe impl Sync for QuantileResource {}

impl QuantileResource {
    /// An empty resource with the default options.
    pub fn new(num_features: usize) -> Result<Self> {
        Self::with_options(num_features, &QuantileOptions::new())
    }

    /// An empty resource.
    pub fn with_options(num_features: usize, options: &QuantileOptions) -> Result<Self> {
        check_names(options.feature_names.as_deref(), num_features)?;
        // SAFETY: this reads the options.
        let handle = options.with_raw(|options| unsafe {
            fetch(|handle, error| {
                ffi::gbt_quantile_resource_create(num_features as i64, options, handle, error)
            })
        })?;
        Ok(Self { handle })
    }

    /// Reads what [`save`](Self::save) wrote, in any language, and carries on from there.
    pub fn load(bytes: &[u8]) -> Result<Self> {
        let (data, size) = (bytes.as_ptr().cast(), bytes.len() as i64);
        // SAFETY: this reads `bytes`.
        let handle = unsafe {
            fetch(|handle, error| ffi::gbt_quantile_resource_load(data, size, handle, error))?
        };
        Ok(Self { handle })
    }

    /// The whole state, as versioned, checksummed bytes that every later release loads.
    pub fn save(&self) -> Result<Vec<u8>> {
        // SAFETY: the handle is live.
        unsafe {
            saved_bytes(|bytes, error| ffi::gbt_quantile_resource_save(self.handle, bytes, error))
        }
    }

    /// The number of features.
    pub fn num_features(&self) -> usize {
        // SAFETY: the handle is live.
        unsafe { ffi::gbt_quantile_resource_num_features(self.handle) as usize }
    }

    /// The rank error that the sketches stay within.
    pub fn epsilon(&self) -> f64 {
        // SAFETY: the handle is live.
        unsafe { ffi::gbt_quantile_resource_epsilon(self.handle) }
    }

    /// Limits the threads of later calls. The default, 0, is the cores that the process may use.
    pub fn set_max_threads(&self, max_threads: usize) -> Result<()> {
        let max_threads = saturate(max_threads);
        // SAFETY: the handle is live.
        unsafe {
            call(|error| {
                ffi::gbt_quantile_resource_set_max_threads(self.handle, max_threads, error)
            })
        }
    }

    /// Adds rows to the sketches.
    pub fn add(&self, batch: &(impl Batch + ?Sized)) -> Result<()> {
        // SAFETY: the handle is live, and the batch may be read.
        with_batch(batch, |batch| unsafe {
            call(|error| ffi::gbt_quantile_resource_add(self.handle, batch, error))
        })
    }

    /// Cutting a dense batch after every multiple of this many rows changes no byte of the result.
    pub fn piece_rows(&self) -> usize {
        // SAFETY: the handle is live.
        unsafe { ffi::gbt_quantile_resource_piece_rows(self.handle) as usize }
    }

    /// Adds the streams of `other`, which has the same features and epsilon.
    pub fn merge(&self, other: &Self) -> Result<()> {
        // SAFETY: both handles are live, and they may be the same.
        unsafe { call(|error| ffi::gbt_quantile_resource_merge(self.handle, other.handle, error)) }
    }

    /// Cuts the streams into buckets, and makes the resource ready. `cuts` is a number of buckets,
    /// or [`Cuts`]. In exact mode this ends a pass: see [`needs_pass`](Self::needs_pass).
    pub fn flush<'c>(&self, cuts: impl Into<Cuts<'c>>) -> Result<()> {
        let (num_buckets, options) = cuts.into().to_raw(self.num_features())?;
        // SAFETY: the handle is live, and any counts are as many as the features.
        unsafe {
            call(|error| {
                ffi::gbt_quantile_resource_flush(self.handle, num_buckets, &options, error)
            })
        }
    }

    /// Whether exact mode needs all of the rows again, in any order, and then the same flush.
    ///
    /// ```
    /// use gbtkit::{QuantileOptions, QuantileResource, View};
    ///
    /// let resource = QuantileResource::with_options(1, &QuantileOptions::new().exact(true))?;
    /// loop {
    ///     resource.add(&View::matrix(&[4.0f32, 1.0], 2, 1)?)?;
    ///     resource.add(&View::matrix(&[3.0f32, 2.0], 2, 1)?)?;
    ///     resource.flush(2)?;
    ///     if !resource.needs_pass() {
    ///         break;
    ///     }
    /// }
    /// assert_eq!(resource.bucketizer()?.boundaries::<f32>(0)?, [2.0, 4.0]);
    /// # Ok::<(), gbtkit::Error>(())
    /// ```
    pub fn needs_pass(&self) -> bool {
        // SAFETY: the handle is live.
        unsafe { ffi::gbt_quantile_resource_needs_pass(self.handle) }
    }

    /// Replaces the streams and boundaries with those of one table, in as many passes as it takes.
    /// Returns the resource's [`bucketizer`](Self::bucketizer).
    pub fn fit<'c>(
        &self,
        table: &(impl Batch + ?Sized),
        cuts: impl Into<Cuts<'c>>,
    ) -> Result<Bucketizer> {
        let (num_buckets, options) = cuts.into().to_raw(self.num_features())?;
        // SAFETY: as in `add` and `flush`.
        with_batch(table, |table| unsafe {
            call(|error| {
                ffi::gbt_quantile_resource_fit(self.handle, table, num_buckets, &options, error)
            })
        })?;
        self.bucketizer()
    }

    /// Installs lists made elsewhere, as [`Bucketizer::new`] takes them, and makes the resource
    /// ready. The streams stay. This is the C API's and TensorFlow's `deserialize`.
    #[doc(alias = "deserialize")]
    pub fn set_boundaries<'b, T: 'b>(
        &self,
        boundaries: impl IntoIterator<Item: Into<View<'b, T>>>,
        rule: Rule,
    ) -> Result<()> {
        let lists = raw_lists(boundaries);
        let (first, count) = (lists.as_ptr(), lists.len() as i64);
        // SAFETY: the handle is live, and the lists are borrowed for `'b`.
        unsafe {
            call(|error| {
                ffi::gbt_quantile_resource_deserialize(
                    self.handle,
                    first,
                    count,
                    rule as i32,
                    error,
                )
            })
        }
    }

    /// Whether the resource has boundaries.
    pub fn is_ready(&self) -> bool {
        // SAFETY: the handle is live.
        unsafe { ffi::gbt_quantile_resource_is_ready(self.handle) }
    }

    /// The boundaries as one snapshot, which may outlive the resource. Nothing is copied, and the
    /// limit on threads is not inherited: see [`Bucketizer::set_max_threads`].
    #[doc(alias = "get_bucket_boundaries")]
    pub fn bucketizer(&self) -> Result<Bucketizer> {
        // SAFETY: the handle is live.
        unsafe {
            Bucketizer::fetch(|snapshot, error| {
                ffi::gbt_quantile_resource_get_bucket_boundaries(self.handle, snapshot, error)
            })
        }
    }

    /// [`Bucketizer::bucketize`] with the current boundaries. It waits for no add or flush.
    pub fn bucketize<I: BucketId>(&self, batch: &(impl Batch + ?Sized)) -> Result<Tensor<I>> {
        let shape = [batch.num_rows(), self.num_features()];
        // SAFETY: a call that succeeds writes every id.
        unsafe { Tensor::filled(&shape, |ids| self.write_ids(batch, ids)) }
    }

    /// [`Bucketizer::bucketize_into`] with the current boundaries.
    pub fn bucketize_into<'i, I: BucketId>(
        &self,
        batch: &(impl Batch + ?Sized),
        ids: impl Into<ViewMut<'i, I>>,
    ) -> Result<()> {
        // SAFETY: `ids` is an exclusive borrow.
        unsafe { self.write_ids(batch, &ids.into().layout) }
    }

    /// # Safety
    /// `ids` may be written.
    unsafe fn write_ids(&self, batch: &(impl Batch + ?Sized), ids: &Layout) -> Result<()> {
        // SAFETY: the handle is live, the batch may be read, and the caller vouches for `ids`.
        with_batch(batch, |batch| unsafe {
            call(|error| ffi::gbt_quantile_resource_bucketize(self.handle, batch, &ids.0, error))
        })
    }
}

impl Drop for QuantileResource {
    fn drop(&mut self) {
        // SAFETY: the handle is ours, and no call is borrowing it.
        unsafe { ffi::gbt_quantile_resource_destroy(self.handle) }
    }
}

impl fmt::Debug for QuantileResource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("QuantileResource")
            .field("num_features", &self.num_features())
            .field("epsilon", &self.epsilon())
            .field("is_ready", &self.is_ready())
            .finish_non_exhaustive()
    }
}
