use crate::convert::{filled, known, optional_name};
use crate::{Bucketizer, FeatureKind, QuantileResource, Result, ffi};

/// Where a resource's rows fall among one feature's buckets. The `weights`, `below`, `above` and
/// `unseen` add up to `total`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BucketWeights {
    /// The weight in each bucket, by id.
    pub weights: Vec<f64>,
    /// The weight below the [`fitted_range`](Bucketizer::fitted_range), which gets the first id.
    pub below: f64,
    /// The weight above that range, which gets the last id.
    pub above: f64,
    /// The weight of categories that have no id of their own, which get "other".
    pub unseen: f64,
    /// The weight of the ranked rows.
    pub total: f64,
    /// No weight is further than this from the truth.
    pub error: f64,
    /// The rows whose value is missing, which have no weight.
    pub missing_rows: u64,
    /// Every row added.
    pub rows: u64,
}

/// How far one feature has moved from its baseline.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Drift {
    /// `None` where features have no names.
    pub name: Option<String>,
    /// Whether it has numbers or categories.
    pub kind: FeatureKind,
    /// The Kolmogorov-Smirnov distance between the weighted values, from 0 to 1. For categories,
    /// the total variation distance. `None` if either side has no ranked rows.
    pub ks: Option<f64>,
    /// The true distance is within this of `ks`.
    pub ks_error: Option<f64>,
    /// The population stability index, over the baseline's balanced buckets and three more: below
    /// its range, above it, and missing. A share below 0.0001 counts as 0.0001. `None` if either
    /// side has no rows.
    pub psi: Option<f64>,
    /// The share of the rows that were missing, if there were rows.
    pub missing_share: Option<f64>,
    /// The same for the baseline.
    pub baseline_missing_share: Option<f64>,
}

/// Drift. Features are matched by name where both sides have names, and otherwise by position.
/// Exact mode is refused.
impl QuantileResource {
    /// The weight that this resource has in each bucket of one of the bucketizer's features.
    pub fn bucket_weights(&self, bucketizer: &Bucketizer, feature: usize) -> Result<BucketWeights> {
        let count = bucketizer.feature(feature)?.num_buckets;
        let mut apart = ffi::gbt_weights_apart::default();
        // SAFETY: a call that succeeds writes a weight for each bucket.
        let weights = unsafe {
            filled(count, |weights| {
                call!(gbt_quantile_resource_bucket_weights(
                    self.0.get(),
                    bucketizer.handle.get(),
                    feature as i64,
                    weights,
                    count as i64,
                    &mut apart,
                ))?;
                Ok(count)
            })?
        };
        Ok(BucketWeights {
            weights,
            below: apart.below,
            above: apart.above,
            unseen: apart.unseen,
            total: apart.total,
            error: apart.error,
            missing_rows: apart.missing_rows as u64,
            rows: apart.rows as u64,
        })
    }

    /// How far each feature has moved from a baseline, which may be this resource.
    ///
    /// ```
    /// use gbtkit::{QuantileResource, View};
    ///
    /// let (today, baseline) = (QuantileResource::new(1)?, QuantileResource::new(1)?);
    /// baseline.add(&View::matrix(&[1, 2, 3, 4], 4, 1)?)?;
    /// today.add(&View::matrix(&[3, 4, 5, 6], 4, 1)?)?;
    /// assert_eq!(today.compare(&baseline)?[0].ks, Some(0.5));
    /// # Ok::<(), gbtkit::Error>(())
    /// ```
    pub fn compare(&self, baseline: &Self) -> Result<Vec<Drift>> {
        self.compare_with(baseline, 0)
    }

    /// [`compare`](Self::compare), with this many buckets for the PSI. 0 means the default, 10.
    pub fn compare_with(&self, baseline: &Self, num_buckets: usize) -> Result<Vec<Drift>> {
        let (ours, theirs, count) = (self.0.get(), baseline.0.get(), self.num_features());
        let options =
            ffi::gbt_compare_options { num_buckets: num_buckets as i64, ..Default::default() };
        // SAFETY: a call that succeeds writes a drift for each feature.
        let drifts = unsafe {
            filled(count, |raw| {
                call!(gbt_quantile_resource_compare(ours, theirs, &options, raw, count as i64))?;
                Ok(count)
            })?
        };
        let convert = |raw: ffi::gbt_drift| {
            Ok(Drift {
                // SAFETY: the name lives as long as the handle.
                name: unsafe { optional_name(raw.name) }.map(Into::into),
                kind: raw.kind.try_into()?,
                ks: known(raw.ks),
                ks_error: known(raw.ks_error),
                psi: known(raw.psi),
                missing_share: known(raw.missing_share),
                baseline_missing_share: known(raw.baseline_missing_share),
            })
        };
        drifts.into_iter().map(convert).collect()
    }
}
