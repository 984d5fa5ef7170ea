//! The `fit` cases: one feature's shards, fitted by every route, for a sketch and in exact mode.

use gbtkit::{Batch, Bucketizer, Cuts, FeatureSpec, QuantileOptions, QuantileResource, Tensor};
use serde_json::Value;

use crate::Result;
use crate::column::OwnedColumn;
use crate::compare::{expect, same, unchanged_if_refused};
use crate::json::{FromJson, field, list, optional};

#[derive(Clone, Copy, Debug)]
enum Route {
    InOrder,
    Reversed,
    MergedClones,
    Transaction,
    OneCall,
}

struct Shard {
    column: OwnedColumn,
    weights: Option<Tensor<f64>>,
}

/// Evaluates `$body` with a shard as `$batch`, whose type depends on whether it has weights.
macro_rules! with_batch {
    ($shard:expr, |$batch:ident| $body:expr) => {
        match ($shard.column.batch(), &$shard.weights) {
            (columns, Some(weights)) => {
                let $batch = &columns.weighted(weights);
                $body
            }
            (ref $batch, None) => $body,
        }
    };
}

impl Shard {
    fn read(shard: &Value) -> Result<Self> {
        let weights = match optional::<Vec<f64>>(shard, "weights")? {
            Some(weights) => {
                let shape = optional(shard, "weights_shape")?.unwrap_or(vec![weights.len()]);
                Some(Tensor::new(weights, &shape)?)
            }
            None => None,
        };
        Ok(Self { column: OwnedColumn::read(shard)?, weights })
    }

    fn add_to(&self, resource: &QuantileResource) -> Result<()> {
        unchanged_if_refused(resource, || with_batch!(self, |batch| resource.add(batch)))
    }
}

pub fn check(case: &Value) -> Result<()> {
    let shards: Vec<_> = list(case, "shards")?.iter().map(Shard::read).collect::<Result<_>>()?;
    let mut routes = vec![Route::InOrder, Route::Reversed, Route::MergedClones, Route::Transaction];
    if shards.len() == 1 {
        routes.push(Route::OneCall);
    }
    let refused = optional(case, "error")?.unwrap_or(false);
    for exact in [false, true] {
        for &route in &routes {
            let outcome = match (fit(case, &shards, route, exact), refused) {
                (Ok(bucketizer), false) => serve(case, &Bucketizer::load(&bucketizer.save()?)?),
                (Ok(_), true) => Err("it was not refused".into()),
                (Err(fault), true) => expect_refusal(case, &*fault.downcast()?),
                (Err(fault), false) => Err(fault),
            };
            outcome.map_err(|fault| format!("{route:?}, exact = {exact}: {fault}"))?;
        }
    }
    Ok(())
}

fn fit(case: &Value, shards: &[Shard], route: Route, exact: bool) -> Result<Bucketizer> {
    let mut options = QuantileOptions::new().exact(exact);
    if let Some(given) = case.get("spec") {
        let mut spec = FeatureSpec::default();
        spec.name = optional(given, "name")?;
        spec.dtype = optional(given, "dtype")?;
        spec.unit = optional(given, "unit")?;
        options = options.specs([spec]);
    }
    let mode = optional(case, "mode")?.unwrap_or_default();
    let cuts = Cuts::new(field::<i64>(case, "num_buckets")? as usize).mode(mode);
    if let Route::OneCall = route {
        return Ok(with_batch!(shards[0], |batch| Bucketizer::fit_with(batch, cuts, &options))?);
    }

    let resource = QuantileResource::with_options(1, &options)?;
    loop {
        feed(&resource, shards, route)?;
        unchanged_if_refused(&resource, || resource.flush(cuts))?;
        if !resource.needs_pass() {
            break;
        }
    }
    if let Some(held) = optional(case, "held")? {
        same("held", resource.feature_spec(0)?.dtype.as_slice(), &[held])?;
    }
    if !exact && let Some(quantiles) = case.get("quantiles") {
        expect_quantiles(&resource, quantiles)?;
    }
    Ok(resource.bucketizer()?)
}

/// One pass over the shards.
fn feed(resource: &QuantileResource, shards: &[Shard], route: Route) -> Result<()> {
    match route {
        Route::InOrder | Route::OneCall => shards.iter().try_for_each(|s| s.add_to(resource)),
        Route::Reversed => shards.iter().rev().try_for_each(|s| s.add_to(resource)),
        Route::MergedClones => {
            let start = resource.try_clone()?;
            shards.iter().try_for_each(|shard| {
                let clone = start.try_clone()?;
                shard.add_to(&clone)?;
                unchanged_if_refused(resource, || resource.merge(&clone))
            })
        }
        Route::Transaction => unchanged_if_refused(resource, || {
            let transaction = resource.begin()?;
            for shard in shards {
                with_batch!(shard, |batch| transaction.add(batch))?;
            }
            transaction.commit()
        }),
    }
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
        OwnedColumn::read(boundaries)?.values.expect_as_boundaries(bucketizer)?;
    }
    for served in list(case, "serve")? {
        let column = OwnedColumn::read(served)?;
        expect::<i32>(served, "ids", &bucketizer.bucketize(&column.batch())?)?;
        if served.get("thresholds").is_some() {
            column.values.expect_thresholds(bucketizer, served)?;
        }
    }
    Ok(())
}

fn expect_refusal(case: &Value, error: &gbtkit::Error) -> Result<()> {
    if let Some(words) = optional::<String>(case, "message")?
        && !error.message().contains(&words)
    {
        return Err(format!("the message lacks {words:?}: {error}").into());
    }
    for (name, actual) in [("row", error.row()), ("feature", error.feature())] {
        if let Some(number) = optional::<i64>(case, name)? {
            same(name, &[actual], &[number.try_into().ok()])?;
        }
    }
    Ok(())
}
