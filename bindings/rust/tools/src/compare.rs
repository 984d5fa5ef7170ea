//! Holding answers against a case's.

use std::fmt::Debug;

use gbtkit::QuantileResource;
use serde_json::Value;

use crate::Result;
use crate::json::{FromJson, field, optional};

pub fn same<T: PartialEq + Debug>(what: &str, actual: &[T], expected: &[T]) -> Result<()> {
    (actual == expected).ok_or_else(|| format!("{what} is {actual:?}, not {expected:?}").into())
}

/// To 1e-9. NaN equals NaN.
pub fn near(what: &str, actual: &[f64], expected: &[f64]) -> Result<()> {
    let is_near = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-9 || a.is_nan() && b.is_nan();
    if actual.len() == expected.len() && actual.iter().zip(expected).all(is_near) {
        return Ok(());
    }
    same(what, actual, expected)
}

pub fn expect<T: FromJson + PartialEq + Debug>(
    case: &Value,
    name: &str,
    actual: &[T],
) -> Result<()> {
    same(name, actual, &field::<Vec<T>>(case, name)?)
}

pub fn unchanged_if_refused(
    resource: &QuantileResource,
    call: impl FnOnce() -> gbtkit::Result<()>,
) -> Result<()> {
    let before = resource.save()?;
    let outcome = call();
    if outcome.is_err() && resource.save()? != before {
        return Err("a refused call changed the resource".into());
    }
    Ok(outcome?)
}

/// The answer of a step that had to succeed, or `None` for one that was refused as `case` says.
pub fn unless_refused<T>(case: &Value, outcome: Result<T>) -> Result<Option<T>> {
    match (outcome, optional(case, "error")?.unwrap_or(false)) {
        (outcome, false) => outcome.map(Some),
        (Ok(_), true) => Err("it was not refused".into()),
        (Err(fault), true) => expect_refusal(case, &*fault.downcast()?).map(|()| None),
    }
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
