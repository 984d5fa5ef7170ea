//! The `drift` cases: one sketch against another, and against that other's buckets.

use gbtkit::{BucketWeights, Drift, QuantileResource};
use serde_json::Value;

use crate::Result;
use crate::compare::{near, same, unless_refused};
use crate::json::{field, list, optional};

pub fn check(case: &Value) -> Result<()> {
    let (today, baseline) = (sketch(&case["today"])?, sketch(&case["baseline"])?);
    let buckets = optional::<i64>(case, "psi_buckets")?.unwrap_or(0) as usize;
    let outcome = today.compare_with(&baseline, buckets).map_err(Into::into);
    let Some(drifts) = unless_refused(case, outcome)? else { return Ok(()) };
    let expected = list(case, "drifts")?;
    same("the count of drifts", &[drifts.len()], &[expected.len()])?;
    expected.iter().zip(drifts).try_for_each(|(expected, drift)| expect_drift(expected, &drift))?;

    baseline.flush(field::<usize>(case, "num_buckets")?)?;
    let model = baseline.bucketizer()?;
    for (feature, expected) in list(case, "bucket_weights")?.iter().enumerate() {
        let outcome = today.bucket_weights(&model, feature).map_err(Into::into);
        if let Some(found) = unless_refused(expected, outcome)? {
            expect_weights(expected, &found)?;
        }
    }
    Ok(())
}

fn sketch(side: &Value) -> Result<QuantileResource> {
    crate::table::read(side)?.sketch(optional(side, "exact")?.unwrap_or(false))
}

fn expect_drift(expected: &Value, drift: &Drift) -> Result<()> {
    same("name", drift.name.as_slice(), &[field(expected, "name")?])?;
    same("kind", &[drift.kind], &[field(expected, "kind")?])?;
    for (name, actual) in [
        ("ks", drift.ks),
        ("ks_error", drift.ks_error),
        ("psi", drift.psi),
        ("missing_share", drift.missing_share),
        ("baseline_missing_share", drift.baseline_missing_share),
    ] {
        let known = Some(field::<f64>(expected, name)?).filter(|number| !number.is_nan());
        near(name, actual.as_slice(), known.as_slice())?;
    }
    Ok(())
}

fn expect_weights(expected: &Value, found: &BucketWeights) -> Result<()> {
    for (name, actual) in [
        ("below", found.below),
        ("above", found.above),
        ("unseen", found.unseen),
        ("total", found.total),
        ("weight_error", found.error),
        ("missing_rows", found.missing_rows as f64),
        ("rows", found.rows as f64),
    ] {
        near(name, &[actual], &[field(expected, name)?])?;
    }
    near("weights", &found.weights, &field::<Vec<f64>>(expected, "weights")?)
}
