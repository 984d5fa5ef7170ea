//! The `fit` cases: one feature's shards, fitted by every route, for a sketch and in exact mode.

use gbtkit::{Bucketizer, FeatureSpec, QuantileResource};
use serde_json::Value;

use crate::Result;
use crate::batch::OwnedBatch;
use crate::column::{OwnedColumn, read_values};
use crate::compare::{expect, same};
use crate::json::{FromJson, field, list, optional};
use crate::routes::Fit;

pub fn check(case: &Value) -> Result<()> {
    let fit = Fit {
        batches: list(case, "shards")?.iter().map(OwnedBatch::read_shard).collect::<Result<_>>()?,
        specs: optional::<FeatureSpec>(case, "spec")?.map(|spec| vec![spec]),
        num_features: 1,
    };
    fit.check(case, |resource, exact| inspect(case, resource, exact), |model| serve(case, model))
}

fn inspect(case: &Value, resource: &QuantileResource, exact: bool) -> Result<()> {
    if let Some(held) = optional(case, "held")? {
        same("held", resource.feature_spec(0)?.dtype.as_slice(), &[held])?;
    }
    if !exact && let Some(quantiles) = case.get("quantiles") {
        expect_quantiles(resource, quantiles)?;
    }
    Ok(())
}

fn expect_quantiles(resource: &QuantileResource, quantiles: &Value) -> Result<()> {
    let actual = resource.quantiles(0, &field::<Vec<f64>>(quantiles, "fractions")?)?;
    // The case writes plain numbers, which stand for values of the feature's type.
    let expected: Vec<_> = match actual.first() {
        Some(gbtkit::Value::F32(_)) => values(quantiles, gbtkit::Value::F32)?,
        Some(gbtkit::Value::I64(_)) => values(quantiles, gbtkit::Value::I64)?,
        Some(gbtkit::Value::U64(_)) => values(quantiles, gbtkit::Value::U64)?,
        _ => values(quantiles, gbtkit::Value::F64)?,
    };
    same("quantiles", &actual, &expected)
}

fn values<T: FromJson>(
    quantiles: &Value,
    wrap: fn(T) -> gbtkit::Value,
) -> Result<Vec<gbtkit::Value>> {
    Ok(field::<Vec<T>>(quantiles, "values")?.into_iter().map(wrap).collect())
}

fn serve(case: &Value, bucketizer: &Bucketizer) -> Result<()> {
    if let Some(boundaries) = case.get("boundaries") {
        read_values(boundaries)?.expect_as_boundaries(bucketizer)?;
    }
    for served in list(case, "serve")? {
        let column = OwnedColumn::read(served)?;
        expect::<i32>(served, "ids", &bucketizer.bucketize(&[column.column()])?)?;
        if served.get("thresholds").is_some() {
            read_values(served)?.expect_thresholds(bucketizer, served)?;
        }
    }
    Ok(())
}
