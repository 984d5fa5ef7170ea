use std::ptr;

use crate::convert::{check_length, saturate, with_names};
use crate::{Result, ffi};

/// Options for a [`QuantileResource`](crate::QuantileResource).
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
    pub(super) feature_names: Option<Vec<String>>,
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

    /// The most buckets wanted, in place of `epsilon`, which is then an eighth of a bucket or the
    /// default if that is finer.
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

    /// One distinct name for each feature. By default the first Arrow batch names them.
    pub fn feature_names(self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { feature_names: Some(names.into_iter().map(Into::into).collect()), ..self }
    }

    /// Lends `body` the C struct.
    pub(super) fn with_raw<R>(
        &self,
        body: impl FnOnce(&ffi::gbt_quantile_options) -> Result<R>,
    ) -> Result<R> {
        with_names(self.feature_names.as_deref(), |feature_names| {
            body(&ffi::gbt_quantile_options {
                epsilon: self.epsilon,
                max_buckets: self.max_buckets as i64,
                max_threads: saturate(self.max_threads),
                exact: self.exact,
                has_missing_id: self.missing_id.is_some(),
                missing_id: self.missing_id.unwrap_or(0),
                feature_names,
                ..Default::default()
            })
        })
    }
}

/// The id of a value x, for a feature with n boundaries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum Rule {
    /// The count of boundaries < x, at most n - 1, and 0 where n = 0. Missing is max(n, 1). This is
    /// the rule of flushed boundaries.
    #[default]
    UpperEdge = ffi::GBT_UPPER_EDGE,
    /// The count of boundaries ≤ x. Missing is n + 1. This is the rule of `numpy.digitize`.
    LowerEdge = ffi::GBT_LOWER_EDGE,
}

/// Options for a [`Bucketizer`](crate::Bucketizer) that is made from plain lists.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct BucketizerOptions {
    rule: Rule,
    missing_id: Option<i32>,
    pub(super) feature_names: Option<Vec<String>>,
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

    /// One distinct name for each feature, to match Arrow columns by.
    pub fn feature_names(self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { feature_names: Some(names.into_iter().map(Into::into).collect()), ..self }
    }

    /// Lends `body` the C struct.
    pub(super) fn with_raw<R>(
        &self,
        body: impl FnOnce(&ffi::gbt_bucketizer_options) -> Result<R>,
    ) -> Result<R> {
        with_names(self.feature_names.as_deref(), |feature_names| {
            body(&ffi::gbt_bucketizer_options {
                rule: self.rule as i32,
                has_missing_id: self.missing_id.is_some(),
                missing_id: self.missing_id.unwrap_or(0),
                feature_names,
                ..Default::default()
            })
        })
    }
}

/// Where the boundaries fall.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum CutMode {
    /// Strictly increasing observed values, ending at the maximum. A feature with no more distinct
    /// values than buckets gives each its own; any other gets the buckets asked for, as even as
    /// ties allow.
    #[default]
    Balanced = ffi::GBT_CUT_BALANCED,
    /// TensorFlow's `generate_quantiles`: exactly k ≥ 2 values, repeats kept. Value i is the
    /// smallest whose cumulative weight exceeds i / (k - 1) of the total.
    Quantiles = ffi::GBT_CUT_QUANTILES,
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
    per_feature: Option<&'a [usize]>,
    mode: CutMode,
    reset_streams: bool,
}

impl<'a> Cuts<'a> {
    /// One count for all features.
    pub fn new(num_buckets: usize) -> Self {
        Self { num_buckets, per_feature: None, mode: CutMode::default(), reset_streams: false }
    }

    /// One count for each feature.
    pub fn per_feature(num_buckets: &'a [usize]) -> Self {
        Self { per_feature: Some(num_buckets), ..Self::new(0) }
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
    pub(super) fn to_raw(self, num_features: usize) -> Result<(i64, ffi::gbt_flush_options)> {
        if let Some(counts) = self.per_feature {
            check_length("num_buckets", counts.len(), "the number of features", num_features)?;
        }
        let options = ffi::gbt_flush_options {
            mode: self.mode as i32,
            reset_streams: self.reset_streams,
            num_buckets_per_feature: self
                .per_feature
                .map_or(ptr::null(), |counts| counts.as_ptr().cast()),
            ..Default::default()
        };
        Ok((self.num_buckets as i64, options))
    }
}

impl From<usize> for Cuts<'_> {
    fn from(num_buckets: usize) -> Self {
        Self::new(num_buckets)
    }
}
