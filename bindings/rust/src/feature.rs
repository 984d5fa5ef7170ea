use std::ptr;

use crate::convert::{c_string, optional_name};
use crate::{DType, Result, ffi};

c_enum! {
    /// How a feature's values become buckets.
    pub enum FeatureKind {
        /// Its values have an order, and each bucket is a range of them.
        Numeric = GBT_NUMERIC,
    }
}

c_enum! {
    /// What a feature's values count. A zoned time counts from one instant, whatever its zone; a
    /// local one is a reading of some clock. A feature takes values in its own unit only.
    #[allow(missing_docs)]
    pub enum Unit {
        Number = GBT_UNIT_NUMBER,
        DateDays = GBT_UNIT_DATE_DAYS,
        DateMillis = GBT_UNIT_DATE_MILLIS,
        LocalSeconds = GBT_UNIT_LOCAL_SECONDS,
        LocalMillis = GBT_UNIT_LOCAL_MILLIS,
        LocalMicros = GBT_UNIT_LOCAL_MICROS,
        LocalNanos = GBT_UNIT_LOCAL_NANOS,
        ZonedSeconds = GBT_UNIT_ZONED_SECONDS,
        ZonedMillis = GBT_UNIT_ZONED_MILLIS,
        ZonedMicros = GBT_UNIT_ZONED_MICROS,
        ZonedNanos = GBT_UNIT_ZONED_NANOS,
    }
}

/// What a feature is called, and what its values are. A field that is `None` is left to the data,
/// or in a spec that you read, is not yet decided by it.
///
/// ```
/// use gbtkit::{FeatureSpec, QuantileOptions, QuantileResource, Unit};
///
/// let specs = [FeatureSpec::named("price"), FeatureSpec::named("sold").unit(Unit::DateDays)];
/// let resource = QuantileResource::with_options(2, &QuantileOptions::new().specs(specs))?;
/// assert_eq!(resource.find_feature("sold"), Some(1));
/// assert_eq!(resource.feature_spec(1)?.unit, Some(Unit::DateDays));
/// # Ok::<(), gbtkit::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
#[non_exhaustive]
pub struct FeatureSpec {
    /// Every feature has a distinct name, or none has. Arrow columns are matched by it.
    pub name: Option<String>,
    /// How its values become buckets.
    pub kind: Option<FeatureKind>,
    /// The type that holds its values: `f32`, `f64`, `i64` or `u64`.
    pub dtype: Option<DType>,
    /// What its values count.
    pub unit: Option<Unit>,
}

impl FeatureSpec {
    /// A spec that has only a name. The [`default`](Self::default) one has none.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..Self::default() }
    }

    /// Fixes the kind.
    pub fn kind(self, kind: FeatureKind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    /// Fixes the held type. The feature refuses a value that this cannot hold exactly.
    pub fn dtype(self, dtype: DType) -> Self {
        Self { dtype: Some(dtype), ..self }
    }

    /// Fixes the unit.
    pub fn unit(self, unit: Unit) -> Self {
        Self { unit: Some(unit), ..self }
    }

    /// # Safety
    /// `raw.name` is null or a C string.
    pub(crate) unsafe fn from_raw(raw: ffi::gbt_feature_spec) -> Self {
        Self {
            // SAFETY: the caller's promise.
            name: unsafe { optional_name(raw.name) }.map(Into::into),
            kind: raw.kind.try_into().ok(),
            dtype: raw.dtype.try_into().ok(),
            unit: raw.unit.try_into().ok(),
        }
    }
}

/// Lends `body` the specs as a C array and its length, or null and 0.
pub fn with_specs<R>(
    specs: Option<&[FeatureSpec]>,
    body: impl FnOnce(*const ffi::gbt_feature_spec, i64) -> Result<R>,
) -> Result<R> {
    let Some(specs) = specs else { return body(ptr::null(), 0) };
    let (mut names, mut raw) = (Vec::new(), Vec::new());
    for spec in specs {
        let name = match &spec.name {
            Some(name) => names.push_mut(c_string(name, "the feature name")?).as_ptr(),
            None => ptr::null(),
        };
        raw.push(ffi::gbt_feature_spec {
            name,
            kind: spec.kind.map_or(0, |kind| kind as i32),
            dtype: spec.dtype.map_or(0, |dtype| dtype as i32),
            unit: spec.unit.map_or(0, |unit| unit as i32),
            ..Default::default()
        });
    }
    body(raw.as_ptr(), raw.len() as i64)
}
