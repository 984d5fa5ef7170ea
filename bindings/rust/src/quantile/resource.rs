use std::ffi::CString;
use std::fmt;

use super::bucketizer::raw_lists;
use crate::convert::{CStrings, saturate, take_bytes};
use crate::handle::Handle;
use crate::tensor::Layout;
use crate::{
    Batch, BucketId, Bucketizer, Cuts, FeatureSpec, QuantileOptions, Result, Rule, Tensor, View,
    ViewMut, ffi,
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
/// assert_eq!(ours.bucketizer()?.boundaries::<f32>(0)?, [2.5, 4.0]);
/// # Ok::<(), gbtkit::Error>(())
/// ```
pub struct QuantileResource(pub(crate) Handle<ffi::gbt_quantile_resource>);

impl QuantileResource {
    /// An empty resource with the default options.
    pub fn new(num_features: usize) -> Result<Self> {
        Self::with_options(num_features, &QuantileOptions::new())
    }

    /// An empty resource.
    pub fn with_options(num_features: usize, options: &QuantileOptions) -> Result<Self> {
        // SAFETY: this reads the options.
        options.with_raw(|options| unsafe {
            create!(gbt_quantile_resource_create(num_features as i64, options)).map(Self)
        })
    }

    /// Reads what [`save`](Self::save) wrote, in any language, and carries on from there.
    pub fn load(bytes: &[u8]) -> Result<Self> {
        let (data, size) = (bytes.as_ptr().cast(), bytes.len() as i64);
        // SAFETY: this reads `bytes`.
        unsafe { create!(gbt_quantile_resource_load(data, size)) }.map(Self)
    }

    /// The whole state, as versioned, checksummed bytes that every later release loads.
    pub fn save(&self) -> Result<Vec<u8>> {
        // SAFETY: the buffer is ours.
        unsafe { Ok(take_bytes(fetch!(gbt_quantile_resource_save(self.0.get()))?)) }
    }

    /// An independent copy, which carries on as this resource would.
    #[doc(alias = "clone")]
    pub fn try_clone(&self) -> Result<Self> {
        // SAFETY: the handle is live.
        unsafe { create!(gbt_quantile_resource_clone(self.0.get())) }.map(Self)
    }

    /// A copy that has only these features, in this order, each once. It keeps their boundaries.
    pub fn select(&self, features: &[usize]) -> Result<Self> {
        let (first, count) = (features.as_ptr().cast(), features.len() as i64);
        // SAFETY: this reads `features`.
        unsafe { create!(gbt_quantile_resource_select(self.0.get(), first, count)) }.map(Self)
    }

    /// [`select`](Self::select), by name. With it, sketches from before and after a table gained a
    /// column can be merged.
    pub fn select_named(&self, names: impl IntoIterator<Item: AsRef<str>>) -> Result<Self> {
        let mut copies = CStrings::default();
        let mut copy = |name: &str| copies.add(Some(name), "the feature name");
        let names: Vec<_> =
            names.into_iter().map(|name| copy(name.as_ref())).collect::<Result<_>>()?;
        let (first, count) = (names.as_ptr(), names.len() as i64);
        // SAFETY: this reads `names`, which point into `copies`.
        unsafe { create!(gbt_quantile_resource_select_named(self.0.get(), first, count)) }.map(Self)
    }

    /// Empties the streams, and in exact mode begins a first pass. Names, units and boundaries
    /// stay.
    pub fn reset(&self) -> Result<()> {
        // SAFETY: the handle is live.
        unsafe { call!(gbt_quantile_resource_reset(self.0.get())) }
    }

    /// The number of features.
    pub fn num_features(&self) -> usize {
        // SAFETY: the handle is live.
        unsafe { ffi::gbt_quantile_resource_num_features(self.0.get()) as usize }
    }

    /// The index of the feature with this name.
    pub fn find_feature(&self, name: &str) -> Option<usize> {
        let name = CString::new(name).ok()?;
        // SAFETY: `name` is a C string.
        let index = unsafe { ffi::gbt_quantile_resource_find_feature(self.0.get(), name.as_ptr()) };
        index.try_into().ok()
    }

    /// One feature's spec: what was given, and what the data has decided so far.
    pub fn feature_spec(&self, feature: usize) -> Result<FeatureSpec> {
        // SAFETY: the handle is live.
        unsafe {
            let raw = fetch!(gbt_quantile_resource_feature_spec(self.0.get(), feature as i64))?;
            Ok(FeatureSpec::from_raw(raw))
        }
    }

    /// The rank error that the sketches stay within.
    pub fn epsilon(&self) -> f64 {
        // SAFETY: the handle is live.
        unsafe { ffi::gbt_quantile_resource_epsilon(self.0.get()) }
    }

    /// Limits the threads of later calls. The default, 0, is the cores that the process may use.
    pub fn set_max_threads(&self, max_threads: usize) -> Result<()> {
        let max_threads = saturate(max_threads);
        // SAFETY: the handle is live.
        unsafe { call!(gbt_quantile_resource_set_max_threads(self.0.get(), max_threads)) }
    }

    /// Adds rows to the sketches.
    pub fn add(&self, batch: &(impl Batch + ?Sized)) -> Result<()> {
        // SAFETY: the batch may be read.
        batch.with_raw(|batch, _| unsafe { call!(gbt_quantile_resource_add(self.0.get(), batch)) })
    }

    /// Cutting a dense batch after every multiple of this many rows changes no byte of the result.
    pub fn piece_rows(&self) -> usize {
        // SAFETY: the handle is live.
        unsafe { ffi::gbt_quantile_resource_piece_rows(self.0.get()) as usize }
    }

    /// Adds the streams of `other`, which has the same features, missing values and epsilon.
    pub fn merge(&self, other: &Self) -> Result<()> {
        // SAFETY: both handles are live, and they may be the same.
        unsafe { call!(gbt_quantile_resource_merge(self.0.get(), other.0.get())) }
    }

    /// Cuts the streams into buckets, and makes the resource ready. `cuts` is a number of buckets,
    /// or [`Cuts`]. In exact mode this ends a pass: see [`needs_pass`](Self::needs_pass).
    pub fn flush<'c>(&self, cuts: impl Into<Cuts<'c>>) -> Result<()> {
        let (num_buckets, options) = cuts.into().to_raw();
        // SAFETY: the counts are borrowed for `'c`.
        unsafe { call!(gbt_quantile_resource_flush(self.0.get(), num_buckets, &options)) }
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
    /// assert_eq!(resource.bucketizer()?.boundaries::<f32>(0)?, [2.5, 4.0]);
    /// # Ok::<(), gbtkit::Error>(())
    /// ```
    pub fn needs_pass(&self) -> bool {
        // SAFETY: the handle is live.
        unsafe { ffi::gbt_quantile_resource_needs_pass(self.0.get()) }
    }

    /// Replaces the streams and boundaries with those of one table, in as many passes as it takes.
    /// Returns those very boundaries, whatever other threads do meanwhile.
    pub fn fit<'c>(
        &self,
        table: &(impl Batch + ?Sized),
        cuts: impl Into<Cuts<'c>>,
    ) -> Result<Bucketizer> {
        let (num_buckets, options) = cuts.into().to_raw();
        // SAFETY: the table may be read, and the counts are borrowed for `'c`.
        table.with_raw(|table, _| unsafe {
            create!(gbt_quantile_resource_fit_bucketizer(
                self.0.get(),
                table,
                num_buckets,
                &options
            ))
            .map(Bucketizer::from_handle)
        })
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
        // SAFETY: the lists are borrowed for `'b`.
        unsafe { call!(gbt_quantile_resource_deserialize(self.0.get(), first, count, rule as i32)) }
    }

    /// Whether the resource has boundaries.
    pub fn is_ready(&self) -> bool {
        // SAFETY: the handle is live.
        unsafe { ffi::gbt_quantile_resource_is_ready(self.0.get()) }
    }

    /// The boundaries as one snapshot, which may outlive the resource. Nothing is copied, and the
    /// limit on threads is not inherited: see [`Bucketizer::set_max_threads`].
    #[doc(alias = "get_bucket_boundaries")]
    pub fn bucketizer(&self) -> Result<Bucketizer> {
        // SAFETY: the handle is live.
        unsafe { create!(gbt_quantile_resource_get_bucket_boundaries(self.0.get())) }
            .map(Bucketizer::from_handle)
    }

    /// [`Bucketizer::bucketize`] with the current boundaries. It waits for no add or flush.
    pub fn bucketize<I: BucketId>(&self, batch: &(impl Batch + ?Sized)) -> Result<Tensor<I>> {
        // SAFETY: the batch may be read, and a call that succeeds writes every id.
        batch.with_raw(|batch, rows| unsafe {
            Tensor::filled(&[rows, self.num_features()], |ids| self.write_ids(batch, ids))
        })
    }

    /// [`Bucketizer::bucketize_into`] with the current boundaries.
    pub fn bucketize_into<'i, I: BucketId>(
        &self,
        batch: &(impl Batch + ?Sized),
        ids: impl Into<ViewMut<'i, I>>,
    ) -> Result<()> {
        let ids = ids.into();
        // SAFETY: the batch may be read, and `ids` is an exclusive borrow.
        batch.with_raw(|batch, _| unsafe { self.write_ids(batch, &ids.layout) })
    }

    /// # Safety
    /// `batch` may be read, and `ids` written.
    unsafe fn write_ids(&self, batch: &ffi::gbt_batch, ids: &Layout) -> Result<()> {
        // SAFETY: the caller's promises.
        unsafe { call!(gbt_quantile_resource_bucketize(self.0.get(), batch, &ids.0)) }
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
