//! The `table` cases: named columns of every kind, their rules, and rows by name.

use gbtkit::{Bucketizer, FeatureSpec, OwnedScalar, Scalar};
use serde_json::Value;

use crate::Result;
use crate::batch::OwnedBatch;
use crate::compare::{expect, near, same, unless_refused};
use crate::json::{field, list, optional};
use crate::routes::Fit;

pub fn check(case: &Value) -> Result<()> {
    read(case)?.check(case, |_, _| Ok(()), |bucketizer| serve(case, bucketizer))
}

/// The `batches` and `specs` of a case.
pub fn read(case: &Value) -> Result<Fit> {
    let batches: Vec<_> =
        list(case, "batches")?.iter().map(OwnedBatch::read).collect::<Result<_>>()?;
    let specs = optional::<Vec<FeatureSpec>>(case, "specs")?;
    let num_features =
        specs.as_ref().map(Vec::len).or(batches.first().map(OwnedBatch::num_features));
    Ok(Fit { batches, specs, num_features: num_features.ok_or("it has no features")? })
}

fn serve(case: &Value, bucketizer: &Bucketizer) -> Result<()> {
    if case.get("features").is_some() {
        same(
            "the count of features",
            &[bucketizer.num_features()],
            &[list(case, "features")?.len()],
        )?;
    }
    for (feature, expected) in list(case, "features")?.iter().enumerate() {
        expect_feature(bucketizer, feature, expected)?;
    }
    for served in list(case, "serve")? {
        let outcome = bucketizer.bucketize::<i32>(&OwnedBatch::read(served)?.unweighted());
        if let Some(ids) = unless_refused(served, outcome.map_err(Into::into))? {
            same("ids", &ids, &field::<Vec<Vec<i32>>>(served, "ids")?.concat())?;
        }
    }
    list(case, "rows")?.iter().try_for_each(|row| serve_row(bucketizer, row))
}

fn expect_feature(bucketizer: &Bucketizer, feature: usize, expected: &Value) -> Result<()> {
    let (spec, buckets) = (bucketizer.feature_spec(feature)?, bucketizer.buckets(feature)?);
    if let Some(kind) = optional(expected, "kind")? {
        same("kind", spec.kind.as_slice(), &[kind])?;
    }
    if let Some(unit) = optional(expected, "unit")? {
        same("unit", spec.unit.as_slice(), &[unit])?;
    }
    if expected.get("categories").is_some() {
        let categories = spec.categories.into_iter().flatten().map(String::from_utf8);
        expect(expected, "categories", &categories.collect::<std::result::Result<Vec<_>, _>>()?)?;
    }
    if expected.get("labels").is_some() {
        expect(expected, "labels", &Vec::from_iter(buckets.iter().map(|b| b.label.clone())))?;
    }
    if let Some(shares) = optional::<Vec<f64>>(expected, "shares")? {
        let actual = Vec::from_iter(buckets.iter().map(|bucket| bucket.share.unwrap_or(f64::NAN)));
        near("shares", &actual, &shares)?;
    }
    Ok(())
}

/// By name, by names that were looked up beforehand, and by position.
fn serve_row(bucketizer: &Bucketizer, row: &Value) -> Result<()> {
    let names = row["values"].as_object().ok_or("cannot read values")?.keys();
    let owned: Vec<OwnedScalar> =
        names.clone().map(|name| field(&row["values"], name)).collect::<Result<_>>()?;
    let values = Vec::from_iter(owned.iter().map(Scalar::from));

    let mut in_order = vec![Scalar::MISSING; bucketizer.num_features()];
    for (name, &value) in names.clone().zip(&values) {
        if let Some(feature) = bucketizer.find_feature(name) {
            in_order[feature] = value;
        }
    }
    let (mut resolved, mut by_position) = (vec![-1; in_order.len()], vec![-1; in_order.len()]);
    let outcomes = [
        bucketizer.bucketize_named_row(names.clone().zip(&values)),
        bucketizer.row_layout(names)?.bucketize_row(&values, &mut resolved).map(|()| resolved),
        bucketizer.bucketize_row(&in_order, &mut by_position).map(|()| by_position),
    ];
    for outcome in outcomes {
        if let Some(ids) = unless_refused(row, outcome.map_err(Into::into))? {
            expect(row, "ids", &ids)?;
        }
    }
    Ok(())
}
