//! Rules for a feature's cuts.

use std::time::Duration;

use gbtkit::{
    Batch, Bucketizer, BucketizerOptions, Column, ErrorCode, FeatureKind, FeatureSpec,
    QuantileOptions, QuantileResource, Result,
};

use crate::assert_refused;

fn fitted_ids(spec: FeatureSpec, table: &impl Batch, num_buckets: usize) -> Result<Vec<u8>> {
    let bucketizer =
        Bucketizer::fit_with(table, num_buckets, &QuantileOptions::new().specs([spec]))?;
    Ok(bucketizer.bucketize(table)?.to_vec())
}

#[test]
fn a_cut_is_forced() -> Result<()> {
    let table = [Column::new(&[-2, -1, 1, 2, 3, 4, 5, 6])];
    let spec = FeatureSpec::default().forced_cuts([0]);
    assert_eq!(fitted_ids(spec, &table, 2)?, [0, 0, 1, 1, 1, 1, 1, 1]);
    Ok(())
}

#[test]
fn light_buckets_are_joined() -> Result<()> {
    let table = [Column::new(&[1, 2, 3, 4, 5])].weighted(&[500, 300, 198, 1, 1]);
    let spec = FeatureSpec::default().min_bucket_weight(10.0);
    assert_eq!(fitted_ids(spec, &table, 255)?, [0, 1, 2, 2, 2]);
    Ok(())
}

#[test]
fn listed_values_are_missing() -> Result<()> {
    let spec = FeatureSpec::default().missing_values([-999]);
    assert_eq!(fitted_ids(spec, &[Column::new(&[4.0, -999.0, 3.0])], 255)?, [1, 2, 0]);
    // The spec keeps its own copy of the text.
    let spec = FeatureSpec::default().missing_values(&["NA".to_owned()]);
    assert_eq!(fitted_ids(spec, &[Column::text(&["NA", "a"])], 255)?, [2, 0]);
    Ok(())
}

#[test]
fn integers_can_be_categories() -> Result<()> {
    let spec = FeatureSpec::default().kind(FeatureKind::Categorical);
    assert_eq!(fitted_ids(spec, &[Column::new(&[9, 10, 7, 7])], 255)?, [2, 1, 0, 0]);
    Ok(())
}

#[test]
fn a_vocabulary_can_be_given() -> Result<()> {
    let (spec, table) =
        (FeatureSpec::default().categories(["z", ""]), [Column::text(&["", "a", "z"])]);
    assert_eq!(fitted_ids(spec.clone(), &table, 2)?, [1, 2, 0]);
    let unfitted = Bucketizer::with_options([&[0.0; 0]], &BucketizerOptions::new().specs([spec]))?;
    assert_eq!(*unfitted.bucketize::<u8>(&table)?, [1, 2, 0]);
    Ok(())
}

#[test]
fn rules_are_read_back() -> Result<()> {
    let specs = [
        FeatureSpec::named("wait").forced_cuts([1, 60].map(Duration::from_secs)),
        FeatureSpec::named("size").missing_values([-999.5]).min_bucket_weight(2.5),
        FeatureSpec::named("city").missing_values([b"\xff"]).categories([&b"\xfe\0"[..], b""]),
    ];
    let resource = QuantileResource::with_options(3, &QuantileOptions::new().specs(specs.clone()))?;
    let loaded = QuantileResource::load(&resource.save()?)?;
    let rules =
        |of: FeatureSpec| (of.forced_cuts, of.missing_values, of.min_bucket_weight, of.categories);
    for (feature, given) in specs.into_iter().enumerate() {
        assert_eq!(rules(loaded.feature_spec(feature)?), rules(given));
    }
    Ok(())
}

#[test]
fn rules_that_contradict_are_refused() {
    let spec = FeatureSpec::named("city").categories(["a"]).forced_cuts([0]);
    let refusal = QuantileResource::with_options(1, &QuantileOptions::new().specs([spec]));
    assert_refused(refusal, ErrorCode::InvalidArgument, "forced_cuts");
}
