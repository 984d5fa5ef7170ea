//! Holding answers against a case's.

use std::fmt::Debug;

use gbtkit::QuantileResource;
use serde_json::Value;

use crate::Result;
use crate::json::{FromJson, field};

pub fn same<T: PartialEq + Debug>(what: &str, actual: &[T], expected: &[T]) -> Result<()> {
    (actual == expected).ok_or_else(|| format!("{what} is {actual:?}, not {expected:?}").into())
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
