use std::ptr;

use crate::convert::{CStrings, optional_name, optional_slice};
use crate::scalar::check_exact;
use crate::text::{borrowed_bytes, raw_text};
use crate::{DType, OwnedScalar, Result, Scalar, ffi};

c_enum! {
    /// How a feature's values become buckets.
    pub enum FeatureKind {
        /// Its values have an order, and each bucket is a range of them.
        Numeric = GBT_NUMERIC,
        /// Its values compare as bytes. With k buckets, the k - 1 heaviest get ids from 0, by
        /// falling weight and then by bytes. The next id is "other", for rare and unseen values.
        /// Text is categorical by default. A feature whose spec says so also takes whole numbers,
        /// each as its decimal digits.
        Categorical = GBT_CATEGORICAL,
    }
}

c_enum! {
    /// What a feature's numbers count. A zoned time counts from one instant, whatever its zone; a
    /// local one is a reading of some clock. Units that differ only in their tick convert exactly,
    /// and any other unit than a feature's own is refused.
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
        DurationSeconds = GBT_UNIT_DURATION_SECONDS,
        DurationMillis = GBT_UNIT_DURATION_MILLIS,
        DurationMicros = GBT_UNIT_DURATION_MICROS,
        DurationNanos = GBT_UNIT_DURATION_NANOS,
        TimeOfDaySeconds = GBT_UNIT_TIME_OF_DAY_SECONDS,
        TimeOfDayMillis = GBT_UNIT_TIME_OF_DAY_MILLIS,
        TimeOfDayMicros = GBT_UNIT_TIME_OF_DAY_MICROS,
        TimeOfDayNanos = GBT_UNIT_TIME_OF_DAY_NANOS,
    }
}

/// What a feature is called, what its values are, and how it is cut. A field that is `None` is left
/// to the data, or in a spec that you read, is not yet decided by it. Rules that contradict each
/// other, the kind or the count of buckets are refused.
///
/// ```
/// use gbtkit::{FeatureSpec, QuantileOptions, QuantileResource, Unit};
///
/// let price = FeatureSpec::named("price").forced_cuts([0]).missing_values([-999]);
/// let specs = [price, FeatureSpec::named("sold").unit(Unit::DateDays)];
/// let resource = QuantileResource::with_options(2, &QuantileOptions::new().specs(specs))?;
/// assert_eq!(resource.find_feature("sold"), Some(1));
/// assert_eq!(resource.feature_spec(1)?.unit, Some(Unit::DateDays));
/// # Ok::<(), gbtkit::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct FeatureSpec {
    /// Every feature has a distinct name, or none has. Named columns are matched by it.
    pub name: Option<String>,
    /// How its values become buckets.
    pub kind: Option<FeatureKind>,
    /// The type that holds its numbers: `f32`, `f64`, `i64` or `u64`.
    pub dtype: Option<DType>,
    /// What its numbers count. By default, the finest tick that the feature has seen.
    pub unit: Option<Unit>,
    /// Numbers at which a bucket must end, whatever the data.
    pub forced_cuts: Vec<OwnedScalar>,
    /// Values that count as missing.
    pub missing_values: Vec<OwnedScalar>,
    /// The least weight of a bucket, or 0.
    pub min_bucket_weight: f64,
    /// The vocabulary, in the order of its ids. It need not be UTF-8.
    pub categories: Option<Vec<Vec<u8>>>,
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

    /// Fixes the unit. The feature refuses a time between its ticks.
    pub fn unit(self, unit: Unit) -> Self {
        Self { unit: Some(unit), ..self }
    }

    /// Ends a bucket at each of these numbers: x ≤ cut lies below it. They count among the buckets
    /// asked for, and the others are balanced around them. A time has a unit of its own, or is in
    /// the [`unit`](Self::unit()) that you give.
    pub fn forced_cuts<'v>(self, cuts: impl IntoIterator<Item: Into<Scalar<'v>>>) -> Self {
        Self { forced_cuts: owned(cuts), ..self }
    }

    /// Takes these values as missing, in fitting and in serving, such as -999 or `"NA"`.
    pub fn missing_values<'v>(self, values: impl IntoIterator<Item: Into<Scalar<'v>>>) -> Self {
        Self { missing_values: owned(values), ..self }
    }

    /// Takes fewer buckets than were asked for, if that is how each gets this weight. A lighter
    /// category goes to "other".
    pub fn min_bucket_weight(self, min_bucket_weight: f64) -> Self {
        Self { min_bucket_weight, ..self }
    }

    /// Makes the feature categorical, with this vocabulary in place of the heaviest categories. The
    /// count of buckets then plays no part.
    pub fn categories(self, categories: impl IntoIterator<Item: AsRef<[u8]>>) -> Self {
        let categories = categories.into_iter().map(|category| category.as_ref().to_vec());
        Self { categories: Some(categories.collect()), ..self }
    }

    /// # Safety
    /// The library has filled `raw`, from a handle that is still live.
    pub(crate) unsafe fn from_raw(raw: ffi::gbt_feature_spec) -> Self {
        // SAFETY: the caller's promise. A `Scalar` is laid out as a `gbt_scalar`.
        unsafe {
            let scalars = |first: *const ffi::gbt_scalar, count| {
                owned(optional_slice(first.cast::<Scalar<'_>>(), count).unwrap_or_default())
            };
            Self {
                name: optional_name(raw.name).map(Into::into),
                kind: raw.kind.try_into().ok(),
                dtype: raw.dtype.try_into().ok(),
                unit: raw.unit.try_into().ok(),
                forced_cuts: scalars(raw.forced_cuts, raw.num_forced_cuts),
                missing_values: scalars(raw.missing_values, raw.num_missing_values),
                min_bucket_weight: raw.min_bucket_weight,
                categories: optional_slice(raw.categories, raw.num_categories)
                    .map(|texts| texts.iter().map(|&text| borrowed_bytes(text).to_vec()).collect()),
            }
        }
    }
}

fn owned<'v>(values: impl IntoIterator<Item: Into<Scalar<'v>>>) -> Vec<OwnedScalar> {
    values.into_iter().map(|value| OwnedScalar::from(value.into())).collect()
}

/// Lends `body` the specs as a C array and its length, or null and 0.
pub fn with_specs<R>(
    specs: Option<&[FeatureSpec]>,
    body: impl FnOnce(*const ffi::gbt_feature_spec, i64) -> Result<R>,
) -> Result<R> {
    let Some(specs) = specs else { return body(ptr::null(), 0) };
    // These own what the C structs point to.
    let (mut names, mut rules, mut vocabularies) = (CStrings::default(), Vec::new(), Vec::new());
    let mut raw = Vec::new();
    for spec in specs {
        let [forced_cuts, missing_values] = [&spec.forced_cuts, &spec.missing_values].map(|list| {
            let scalars = rules.push_mut(Vec::from_iter(list.iter().map(Scalar::from)));
            if scalars.is_empty() { ptr::null() } else { scalars.as_ptr().cast() }
        });
        let categories = spec.categories.as_ref().map_or(ptr::null(), |list| {
            vocabularies.push_mut(Vec::from_iter(list.iter().map(raw_text))).as_ptr()
        });
        raw.push(ffi::gbt_feature_spec {
            name: names.add(spec.name.as_deref(), "the feature name")?,
            kind: spec.kind.map_or(0, |kind| kind as i32),
            dtype: spec.dtype.map_or(0, |dtype| dtype as i32),
            unit: spec.unit.map_or(0, |unit| unit as i32),
            forced_cuts,
            num_forced_cuts: spec.forced_cuts.len() as i64,
            missing_values,
            num_missing_values: spec.missing_values.len() as i64,
            min_bucket_weight: spec.min_bucket_weight,
            categories,
            num_categories: spec.categories.as_ref().map_or(0, Vec::len) as i64,
            ..Default::default()
        });
    }
    rules.iter().flatten().try_for_each(check_exact)?;
    body(raw.as_ptr(), raw.len() as i64)
}
