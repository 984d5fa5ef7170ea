//! The fields of a case.

use gbtkit::{CutMode, DType, FeatureKind, FeatureSpec, OwnedScalar, Scalar, Unit};
use serde_json::Value;

use crate::Result;

pub trait FromJson: Sized {
    fn from_json(value: &Value) -> Option<Self>;
}

pub fn field<T: FromJson>(case: &Value, name: &str) -> Result<T> {
    T::from_json(&case[name]).ok_or_else(|| format!("cannot read {name}: {}", case[name]).into())
}

pub fn optional<T: FromJson>(case: &Value, name: &str) -> Result<Option<T>> {
    case.get(name).map(|_| field(case, name)).transpose()
}

/// A list of objects. One that is absent is empty.
pub fn list<'a>(case: &'a Value, name: &str) -> Result<&'a [Value]> {
    let Some(value) = case.get(name) else { return Ok(&[]) };
    Ok(value.as_array().ok_or_else(|| format!("cannot read {name}: {value}"))?)
}

impl FromJson for CutMode {
    fn from_json(value: &Value) -> Option<Self> {
        match value.as_str()? {
            "balanced" => Some(Self::Balanced),
            "observed" => Some(Self::Observed),
            "quantiles" => Some(Self::Quantiles),
            _ => None,
        }
    }
}

impl FromJson for DType {
    fn from_json(value: &Value) -> Option<Self> {
        use DType::*;
        let all = [F32, F64, I8, I16, I32, I64, U8, U16, U32, U64];
        all.into_iter().find(|dtype| *value == format!("{dtype:?}").to_lowercase())
    }
}

impl FromJson for FeatureKind {
    fn from_json(value: &Value) -> Option<Self> {
        i32::from_json(value)?.try_into().ok()
    }
}

impl FromJson for Unit {
    fn from_json(value: &Value) -> Option<Self> {
        i32::from_json(value)?.try_into().ok()
    }
}

impl FromJson for OwnedScalar {
    fn from_json(value: &Value) -> Option<Self> {
        let number = &value["value"];
        let scalar = match value {
            Value::Null => Scalar::MISSING,
            Value::String(text) => text.into(),
            _ => match DType::from_json(&value["dtype"])? {
                DType::F32 => f32::from_json(number)?.into(),
                DType::F64 => f64::from_json(number)?.into(),
                DType::I64 => i64::from_json(number)?.into(),
                DType::U64 => u64::from_json(number)?.into(),
                _ => return None,
            },
        };
        let unit = optional(value, "unit").ok()?;
        Some(unit.map_or(scalar, |unit| scalar.with_unit(unit)).into())
    }
}

impl FromJson for FeatureSpec {
    fn from_json(value: &Value) -> Option<Self> {
        let mut spec = Self::default();
        spec.name = optional(value, "name").ok()?;
        spec.kind = optional(value, "kind").ok()?;
        spec.dtype = optional(value, "dtype").ok()?;
        spec.unit = optional(value, "unit").ok()?;
        spec.forced_cuts = optional(value, "forced_cuts").ok()?.unwrap_or_default();
        spec.missing_values = optional(value, "missing_values").ok()?.unwrap_or_default();
        spec.min_bucket_weight = optional(value, "min_bucket_weight").ok()?.unwrap_or_default();
        if let Some(categories) = optional::<Vec<String>>(value, "categories").ok()? {
            spec = spec.categories(categories);
        }
        Some(spec)
    }
}

impl FromJson for f64 {
    fn from_json(value: &Value) -> Option<Self> {
        value.as_f64().or_else(|| value.as_str()?.parse().ok())
    }
}

impl FromJson for f32 {
    fn from_json(value: &Value) -> Option<Self> {
        Some(f64::from_json(value)? as f32)
    }
}

impl<T: FromJson> FromJson for Vec<T> {
    fn from_json(value: &Value) -> Option<Self> {
        value.as_array()?.iter().map(T::from_json).collect()
    }
}

macro_rules! as_serde_reads {
    ($($type:ty),*) => {$(
        impl FromJson for $type {
            fn from_json(value: &Value) -> Option<Self> {
                serde_json::from_value(value.clone()).ok()
            }
        }
    )*};
}

as_serde_reads!(bool, i8, i16, i32, i64, u8, u16, u32, u64, usize, String, Option<String>);
