//! The `export` cases: a model as text, its fitted ranges and its representatives.

use gbtkit::{Bucketizer, OwnedScalar, Scalar};
use serde_json::Value;

use crate::Result;
use crate::compare::{expect, same, unless_refused};
use crate::json::{field, list, optional};

pub fn check(case: &Value) -> Result<()> {
    crate::table::read(case)?.check(case, |_, _| Ok(()), |model| expect_exports(case, model))
}

fn expect_exports(case: &Value, model: &Bucketizer) -> Result<()> {
    for (name, text) in [
        ("json", model.to_json()?),
        ("lightgbm_bins", model.to_lightgbm_bins()?),
        ("catboost_borders", model.to_catboost_borders()?),
    ] {
        same(name, &[text], &[field(case, name)?])?;
    }
    for expected in list(case, "sql")? {
        let dialect = field::<i32>(expected, "dialect")?.try_into()?;
        let outcome = match optional::<Vec<String>>(expected, "columns")? {
            Some(columns) => model.to_sql_with(dialect, columns),
            None => model.to_sql(dialect),
        };
        if let Some(expressions) = unless_refused(expected, outcome.map_err(Into::into))? {
            expect(expected, "expressions", &expressions)?;
        }
    }
    for (feature, expected) in list(case, "features")?.iter().enumerate() {
        let actual = Vec::from_iter(model.buckets(feature)?.iter().map(|b| b.representative));
        expect_scalars(expected, "representatives", &actual)?;
        if expected.get("range").is_some() {
            expect_scalars(expected, "range", &model.fitted_range(feature)?)?;
        }
    }
    Ok(())
}

fn expect_scalars(case: &Value, name: &str, actual: &[Option<Scalar<'_>>]) -> Result<()> {
    let owned: Vec<OwnedScalar> = field(case, name)?;
    let present = |owned| Some(Scalar::from(owned)).filter(|scalar| *scalar != Scalar::MISSING);
    same(name, actual, &Vec::from_iter(owned.iter().map(present)))
}
