use std::ptr;

use crate::convert::saturate;
use crate::feature::with_specs;
use crate::{FeatureSpec, Result, ffi};

/// Options for a [`QuantileResource`](crate::QuantileResource), or for a fit in one call.
///
/// ```
/// use gbtkit::{QuantileOptions, QuantileResource};
///
/// let options = QuantileOptions::new().epsilon(0.01).feature_names(["age", "income"]);
/// assert_eq!(QuantileResource::with_options(2, &options)?.epsilon(), 0.01);
/// # Ok::<(), gbtkit::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct QuantileOptions {
    epsilon: f64,
    max_buckets: usize,
    max_threads: usize,
    exact: bool,
    missing_id: Option<i32>,
    specs: Option<Vec<FeatureSpec>>,
}

impl QuantileOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// The rank error to stay within, from 1e-7 to below 1. The default, or 0, is 0.0005.
    pub fn epsilon(self, epsilon: f64) -> Self {
        Self { epsilon, ..self }
    }

    /// The most buckets wanted. Where `epsilon` is too coarse for them, it becomes an eighth of one.
    pub fn max_buckets(self, max_buckets: usize) -> Self {
        Self { max_buckets, ..self }
    }

    /// Limits the threads. The default, 0, is the cores that the process may use.
    pub fn max_threads(self, max_threads: usize) -> Self {
        Self { max_threads, ..self }
    }

    /// Makes the boundaries depend on the rows alone, not on their order, batches or shards. See
    /// [`needs_pass`](crate::QuantileResource::needs_pass).
    pub fn exact(self, exact: bool) -> Self {
        Self { exact, ..self }
    }

    /// Gives missing values this id in every feature.
    pub fn missing_id(self, id: i32) -> Self {
        Self { missing_id: Some(id), ..self }
    }

    /// One for each feature. By default the data decides, and the first named batch names them.
    pub fn specs(self, specs: impl IntoIterator<Item = FeatureSpec>) -> Self {
        Self { specs: Some(specs.into_iter().collect()), ..self }
    }

    /// Short for [`specs`](Self::specs) that have only names.
    pub fn feature_names(self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        self.specs(names.into_iter().map(FeatureSpec::named))
    }

    /// Lends `body` the C struct.
    pub(super) fn with_raw<R>(
        &self,
        body: impl FnOnce(&ffi::gbt_quantile_options) -> Result<R>,
    ) -> Result<R> {
        with_specs(self.specs.as_deref(), |specs, num_specs| {
            body(&ffi::gbt_quantile_options {
                epsilon: self.epsilon,
                max_buckets: self.max_buckets as i64,
                max_threads: saturate(self.max_threads),
                exact: self.exact,
                has_missing_id: self.missing_id.is_some(),
                missing_id: self.missing_id.unwrap_or(0),
                specs,
                num_specs,
                ..Default::default()
            })
        })
    }
}

c_enum! {
    /// The id of a value x, for a feature with n boundaries.
    #[derive(Default)]
    pub enum Rule {
        /// The count of boundaries < x, at most n - 1, and 0 where n = 0. Missing is max(n, 1).
        /// This is the rule of flushed boundaries.
        #[default]
        UpperEdge = GBT_UPPER_EDGE,
        /// The count of boundaries ≤ x. Missing is n + 1. This is the rule of `numpy.digitize`.
        LowerEdge = GBT_LOWER_EDGE,
    }
}

/// Options for a [`Bucketizer`](crate::Bucketizer) that is made from plain lists.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct BucketizerOptions {
    rule: Rule,
    missing_id: Option<i32>,
    specs: Option<Vec<FeatureSpec>>,
}

impl BucketizerOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// How the boundaries are read.
    pub fn rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    /// Gives missing values this id in every feature.
    pub fn missing_id(self, id: i32) -> Self {
        Self { missing_id: Some(id), ..self }
    }

    /// One for each feature. A `dtype` must be the one that holds its list. A categorical feature
    /// takes the `categories` of its spec, and its list is empty.
    pub fn specs(self, specs: impl IntoIterator<Item = FeatureSpec>) -> Self {
        Self { specs: Some(specs.into_iter().collect()), ..self }
    }

    /// Short for [`specs`](Self::specs) that have only names.
    pub fn feature_names(self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        self.specs(names.into_iter().map(FeatureSpec::named))
    }

    /// Lends `body` the C struct.
    pub(super) fn with_raw<R>(
        &self,
        body: impl FnOnce(&ffi::gbt_bucketizer_options) -> Result<R>,
    ) -> Result<R> {
        with_specs(self.specs.as_deref(), |specs, num_specs| {
            body(&ffi::gbt_bucketizer_options {
                rule: self.rule as i32,
                has_missing_id: self.missing_id.is_some(),
                missing_id: self.missing_id.unwrap_or(0),
                specs,
                num_specs,
                ..Default::default()
            })
        })
    }
}

c_enum! {
    /// Where the boundaries fall.
    #[derive(Default)]
    pub enum CutMode {
        /// Strictly increasing boundaries, ending at the maximum. A feature with no more distinct
        /// values than buckets gives each its own; any other gets the buckets asked for, as even as
        /// ties allow. A cut between floats lies midway, so noise in the last bits changes no id.
        #[default]
        Balanced = GBT_CUT_BALANCED,
        /// TensorFlow's `generate_quantiles`: exactly k ≥ 2 values, repeats kept. Value i is the
        /// smallest whose cumulative weight exceeds i / (k - 1) of the total.
        Quantiles = GBT_CUT_QUANTILES,
        /// As `Balanced`, but every boundary is an observed value, as TensorFlow's are.
        Observed = GBT_CUT_BALANCED_OBSERVED,
    }
}

/// The buckets to cut. A plain number converts to that many balanced buckets for each feature.
///
/// ```
/// use gbtkit::{CutMode, Cuts, QuantileResource, View};
///
/// let resource = QuantileResource::new(1)?;
/// resource.add(&View::matrix(&[5.0f32, 1.0, 3.0], 3, 1)?)?;
/// resource.flush(Cuts::new(2).mode(CutMode::Quantiles))?;
/// assert_eq!(resource.bucketizer()?.boundaries::<f32>(0)?, [1.0, 5.0]);
/// # Ok::<(), gbtkit::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Cuts<'a> {
    num_buckets: usize,
    per_feature: &'a [usize],
    mode: CutMode,
    reset_streams: bool,
}

impl<'a> Cuts<'a> {
    /// One count for all features.
    pub fn new(num_buckets: usize) -> Self {
        Self { num_buckets, per_feature: &[], mode: CutMode::default(), reset_streams: false }
    }

    /// One count for each feature.
    pub fn per_feature(num_buckets: &'a [usize]) -> Self {
        Self { per_feature: num_buckets, ..Self::new(0) }
    }

    /// Where the boundaries fall.
    pub fn mode(self, mode: CutMode) -> Self {
        Self { mode, ..self }
    }

    /// Empties the streams afterwards, as TensorFlow does.
    pub fn reset_streams(self, reset_streams: bool) -> Self {
        Self { reset_streams, ..self }
    }

    /// The arguments of a flush. They point into the borrowed counts.
    pub(super) fn to_raw(self) -> (i64, ffi::gbt_flush_options) {
        let counts = self.per_feature;
        // C takes a length of 0 as unknown, so an empty list must cross as no list.
        let first = if counts.is_empty() { ptr::null() } else { counts.as_ptr() };
        let options = ffi::gbt_flush_options {
            mode: self.mode as i32,
            reset_streams: self.reset_streams,
            num_buckets_per_feature: first.cast(),
            num_bucket_counts: counts.len() as i64,
            ..Default::default()
        };
        (self.num_buckets as i64, options)
    }
}

impl From<usize> for Cuts<'_> {
    fn from(num_buckets: usize) -> Self {
        Self::new(num_buckets)
    }
}
