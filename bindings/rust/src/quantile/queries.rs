use std::fmt;

use crate::convert::{filled, optional_name};
use crate::{QuantileResource, Result, View, ffi};

/// A value in its feature's type.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Value {
    F32(f32),
    F64(f64),
    I64(i64),
    U64(u64),
}

impl Value {
    /// The nearest `f64`.
    pub fn to_f64(self) -> f64 {
        match self {
            Self::F32(value) => value.into(),
            Self::F64(value) => value,
            Self::I64(value) => value as f64,
            Self::U64(value) => value as f64,
        }
    }

    fn from_raw(value: ffi::gbt_value) -> Self {
        // SAFETY: the members are numbers of one size, for which any bits are valid.
        unsafe {
            match value.dtype {
                ffi::TENSOR_FLOAT32 => Self::F32(value.r#as.real as f32),
                ffi::TENSOR_INT64 => Self::I64(value.r#as.int64),
                ffi::TENSOR_UINT64 => Self::U64(value.r#as.uint64),
                _ => Self::F64(value.r#as.real),
            }
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::F32(value) => value.fmt(f),
            Self::F64(value) => value.fmt(f),
            Self::I64(value) => value.fmt(f),
            Self::U64(value) => value.fmt(f),
        }
    }
}

/// What a resource has seen of one feature.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FeatureStats {
    /// Every row added, with the missing and the weightless.
    pub rows: u64,
    /// The rows that were NaN or null.
    pub missing_rows: u64,
    /// The weight of the ranked rows.
    pub total_weight: f64,
    /// The smallest ranked number, if there is one.
    pub min: Option<Value>,
    /// The largest ranked number, if there is one.
    pub max: Option<Value>,
    /// The proven bound on the error of a rank or of a category's weight, as a share of the total.
    pub certified_error: f64,
    /// The distinct values that the sketch keeps.
    pub summary_size: usize,
    /// Whether those are all that it has seen.
    pub is_exact: bool,
    /// `None` where features have no names.
    pub name: Option<String>,
}

/// Queries, which change nothing.
impl QuantileResource {
    /// What the resource has seen of one feature.
    pub fn stats(&self, feature: usize) -> Result<FeatureStats> {
        // SAFETY: the handle is live.
        let raw = unsafe { fetch!(gbt_quantile_resource_stats(self.0.get(), feature as i64))? };
        // The ends of categories have no type.
        let is_ranked = raw.total_weight > 0.0 && raw.min.dtype != 0;
        let if_ranked = |value| is_ranked.then(|| Value::from_raw(value));
        Ok(FeatureStats {
            rows: raw.rows as u64,
            missing_rows: raw.missing_rows as u64,
            total_weight: raw.total_weight,
            min: if_ranked(raw.min),
            max: if_ranked(raw.max),
            certified_error: raw.certified_error,
            summary_size: raw.summary_size as usize,
            is_exact: raw.is_exact,
            // SAFETY: the name lives as long as the handle.
            name: unsafe { optional_name(raw.name) }.map(Into::into),
        })
    }

    /// For each fraction in [0, 1], the smallest value whose cumulative weight exceeds that share
    /// of the total, or the maximum. A fraction means the ratio as written: 0.29 is 29 / 100.
    ///
    /// ```
    /// use gbtkit::{QuantileResource, Value, View};
    ///
    /// let resource = QuantileResource::new(1)?;
    /// resource.add(&View::matrix(&[30i64, 10, 20], 3, 1)?)?;
    /// assert_eq!(resource.quantiles(0, &[0.5])?, [Value::I64(20)]);
    /// assert_eq!(resource.ranks(0, &[5, 25])?, [0.0, 2.0]);
    /// # Ok::<(), gbtkit::Error>(())
    /// ```
    pub fn quantiles(&self, feature: usize, fractions: &[f64]) -> Result<Vec<Value>> {
        let (handle, first, count) = (self.0.get(), fractions.as_ptr(), fractions.len() as i64);
        // SAFETY: a call that succeeds writes a value for each fraction.
        let values = unsafe {
            filled(fractions.len(), |raw| {
                call!(gbt_quantile_resource_quantiles(handle, feature as i64, first, count, raw))?;
                Ok(fractions.len())
            })?
        };
        Ok(values.into_iter().map(Value::from_raw).collect())
    }

    /// For each x of the rank-1 `values`, the weight ≤ x. NaN gives NaN.
    pub fn ranks<'v, T: 'v>(
        &self,
        feature: usize,
        values: impl Into<View<'v, T>>,
    ) -> Result<Vec<f64>> {
        let (feature, values) = (feature as i64, values.into().layout);
        // SAFETY: a call that succeeds writes a rank for each value.
        unsafe {
            filled(values.len(), |ranks| {
                call!(gbt_quantile_resource_ranks(self.0.get(), feature, &values.0, ranks))?;
                Ok(values.len())
            })
        }
    }
}
