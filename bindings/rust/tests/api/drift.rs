//! Weights in buckets, and the distance between two resources.

use gbtkit::{Column, ErrorCode, QuantileResource, Result};

use crate::assert_refused;

fn sketch(values: &[f64]) -> Result<QuantileResource> {
    let resource = QuantileResource::new(1)?;
    resource.add(&[Column::new(values)])?;
    Ok(resource)
}

#[test]
fn values_past_the_range_are_drift() -> Result<()> {
    let baseline = sketch(&[1.0, 2.0, 3.0, 4.0])?;
    let today = sketch(&[3.0, 4.0, 5.0, 6.0, f64::NAN])?;
    baseline.flush(2)?;
    let model = baseline.bucketizer()?;

    let drifts = today.compare(&baseline)?;
    let found = today.bucket_weights(&model, 0)?;

    assert_eq!((&drifts[0].name, drifts[0].ks), (&None, Some(0.5)));
    assert_eq!((found.weights, found.above, found.missing_rows), (vec![0.0, 2.0], 2.0, 1));
    assert_refused(today.bucket_weights(&model, 1), ErrorCode::OutOfRange, "1");
    Ok(())
}

#[test]
fn a_distance_needs_values() -> Result<()> {
    let resource = sketch(&[f64::NAN])?;
    let drifts = resource.compare_with(&resource, 3)?;
    assert_eq!(
        (drifts[0].ks, drifts[0].psi, drifts[0].missing_share),
        (None, Some(0.0), Some(1.0))
    );
    Ok(())
}
