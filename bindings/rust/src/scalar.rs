use std::fmt;
use std::marker::PhantomData;
use std::time::{Duration, SystemTime};

use crate::text::{borrowed_bytes, raw_text};
use crate::{Error, ErrorCode, Result, Text, Unit, Value, ffi};

/// One typed value: missing, a number with its unit, or borrowed text.
///
/// | From | It is |
/// |---|---|
/// | An integer or `bool`, `f32`, `f64` | A plain number |
/// | A reference to any [`Text`] | Text |
/// | `SystemTime`, `Duration` | A zoned time or a duration, in the finest tick that 64 bits hold |
/// | `None` | Missing |
///
/// No time is rounded. One that is over 292 years from zero, and has digits that the coarser ticks
/// lack, is refused where it is used.
///
/// ```
/// use gbtkit::{Scalar, Unit, Value};
///
/// let day = Scalar::from(19_000).with_unit(Unit::DateDays);
/// assert_eq!((day.number(), day.unit()), (Some(Value::I64(19_000)), Unit::DateDays));
/// assert_eq!(Scalar::from(Some("JFK")).text(), Some(&b"JFK"[..]));
/// assert_eq!(Scalar::from(None::<f64>), Scalar::MISSING);
/// ```
///
/// It does not outlive its text:
///
/// ```compile_fail,E0505
/// let city = String::from("Oslo");
/// let scalar = gbtkit::Scalar::from(&city);
/// drop(city);
/// scalar.text();
/// ```
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Scalar<'a> {
    raw: ffi::gbt_scalar,
    borrow: PhantomData<&'a [u8]>,
}

// SAFETY: it is a number or a `&[u8]`.
unsafe impl Send for Scalar<'_> {}
// SAFETY: the same.
unsafe impl Sync for Scalar<'_> {}

/// The type of a time that no unit holds exactly. C refuses it, as it does any unknown type.
const INEXACT_TIME: ffi::gbt_scalar_type = -1;

impl<'a> Scalar<'a> {
    /// The value that is missing.
    pub const MISSING: Self = Self::new(ffi::GBT_MISSING, ffi::gbt_scalar_as { uint64: 0 });

    #[inline]
    const fn new(r#type: ffi::gbt_scalar_type, r#as: ffi::gbt_scalar_as) -> Self {
        Self { raw: ffi::gbt_scalar { r#type, unit: 0, r#as }, borrow: PhantomData }
    }

    /// # Safety
    /// `raw` holds what its type says, and any text lives for `'a`.
    pub(crate) unsafe fn from_raw(raw: ffi::gbt_scalar) -> Self {
        Self { raw, borrow: PhantomData }
    }

    /// `ticks` are the units of one kind of time, from nanoseconds up to seconds.
    #[inline]
    fn time(nanos: i128, ticks: [Unit; 4]) -> Self {
        let mut count = nanos;
        for unit in ticks {
            if let Ok(count) = i64::try_from(count) {
                return Self::from(count).with_unit(unit);
            }
            if count % 1000 != 0 {
                break;
            }
            count /= 1000;
        }
        Self::new(INEXACT_TIME, ffi::gbt_scalar_as { uint64: 0 })
    }

    /// Says what a number counts.
    #[inline]
    #[must_use]
    pub fn with_unit(mut self, unit: Unit) -> Self {
        self.raw.unit = unit as i32;
        self
    }

    /// What a number counts.
    pub fn unit(self) -> Unit {
        match self.raw.unit {
            0 => Unit::Number,
            unit => unit.try_into().expect("this crate knows every unit of the C library"),
        }
    }

    /// The number, if it is one.
    pub fn number(self) -> Option<Value> {
        // SAFETY: the type says which member is set.
        unsafe {
            match self.raw.r#type {
                ffi::GBT_FLOAT32 => Some(Value::F32(self.raw.r#as.real as f32)),
                ffi::GBT_FLOAT64 => Some(Value::F64(self.raw.r#as.real)),
                ffi::GBT_INT64 => Some(Value::I64(self.raw.r#as.int64)),
                ffi::GBT_UINT64 => Some(Value::U64(self.raw.r#as.uint64)),
                _ => None,
            }
        }
    }

    /// The bytes, if it is text.
    pub fn text(self) -> Option<&'a [u8]> {
        // SAFETY: the type says that this member is set, and it is borrowed for `'a`.
        (self.raw.r#type == ffi::GBT_TEXT).then(|| unsafe { borrowed_bytes(self.raw.r#as.text) })
    }
}

/// Refuses a time that no unit holds exactly, in words that C does not have.
pub fn check_exact(value: &Scalar<'_>) -> Result<()> {
    let message = "a time is too large for a 64-bit count of the tick that its digits need";
    (value.raw.r#type != INEXACT_TIME).ok_or_else(|| Error::new(ErrorCode::LimitExceeded, message))
}

/// Scalars are equal if their types, units and values are: 1 differs from 1.0.
impl PartialEq for Scalar<'_> {
    fn eq(&self, other: &Self) -> bool {
        let parts = |of: &Self| (of.raw.r#type, of.unit(), of.number(), of.text());
        parts(self) == parts(other)
    }
}

impl fmt::Debug for Scalar<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.number(), self.text()) {
            (Some(number), _) if self.unit() == Unit::Number => write!(f, "{number:?}"),
            (Some(number), _) => write!(f, "{number:?} {:?}", self.unit()),
            (_, Some(text)) => write!(f, "\"{}\"", text.escape_ascii()),
            _ if self.raw.r#type == INEXACT_TIME => f.write_str("InexactTime"),
            _ => f.write_str("Missing"),
        }
    }
}

/// Converts types that borrow nothing: by value, and by reference as a map's iterator gives them.
macro_rules! from_values {
    ($($type:ty),*; |$value:ident| $scalar:expr) => {$(
        impl From<$type> for Scalar<'_> {
            #[inline]
            fn from($value: $type) -> Self {
                $scalar
            }
        }

        impl From<&$type> for Scalar<'_> {
            #[inline]
            fn from(value: &$type) -> Self {
                Self::from(*value)
            }
        }

        impl From<&Option<$type>> for Scalar<'_> {
            #[inline]
            fn from(value: &Option<$type>) -> Self {
                Self::from(*value)
            }
        }
    )*};
}

from_values!(f32; |x| Self::new(ffi::GBT_FLOAT32, ffi::gbt_scalar_as { real: x.into() }));
from_values!(f64; |real| Self::new(ffi::GBT_FLOAT64, ffi::gbt_scalar_as { real }));
from_values!(i64; |int64| Self::new(ffi::GBT_INT64, ffi::gbt_scalar_as { int64 }));
from_values!(u64; |uint64| Self::new(ffi::GBT_UINT64, ffi::gbt_scalar_as { uint64 }));
from_values!(bool, i8, i16, i32, isize, u8, u16, u32; |x| Self::from(x as i64));
from_values!(usize; |x| Self::from(x as u64));
#[cfg(feature = "half")]
from_values!(half::f16, half::bf16; |x| Self::from(x.to_f32()));
from_values!(Value; |value| match value {
    Value::F32(x) => x.into(),
    Value::F64(x) => x.into(),
    Value::I64(x) => x.into(),
    Value::U64(x) => x.into(),
});
from_values!(Duration; |duration| {
    use Unit::*;
    let ticks = [DurationNanos, DurationMicros, DurationMillis, DurationSeconds];
    Self::time(duration.as_nanos() as i128, ticks)
});
from_values!(SystemTime; |time| {
    use Unit::*;
    let nanos = match time.duration_since(SystemTime::UNIX_EPOCH) {
        Ok(after) => after.as_nanos() as i128,
        Err(before) => -(before.duration().as_nanos() as i128),
    };
    Self::time(nanos, [ZonedNanos, ZonedMicros, ZonedMillis, ZonedSeconds])
});

impl<'a, T: Text + ?Sized> From<&'a T> for Scalar<'a> {
    #[inline]
    fn from(text: &'a T) -> Self {
        match raw_text(text) {
            text if text.data.is_null() => Self::MISSING,
            text => Self::new(ffi::GBT_TEXT, ffi::gbt_scalar_as { text }),
        }
    }
}

impl<T: Into<Self>> From<Option<T>> for Scalar<'_> {
    #[inline]
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::MISSING, Into::into)
    }
}

impl<'a> From<&Scalar<'a>> for Scalar<'a> {
    #[inline]
    fn from(scalar: &Scalar<'a>) -> Self {
        *scalar
    }
}

/// A [`Scalar`] that owns its text, as a [`FeatureSpec`](crate::FeatureSpec) keeps one. `From`
/// converts both ways.
#[derive(Clone, PartialEq)]
pub struct OwnedScalar(Owned);

#[derive(Clone, PartialEq)]
enum Owned {
    Text(Vec<u8>),
    Other(Scalar<'static>),
}

impl From<Scalar<'_>> for OwnedScalar {
    fn from(scalar: Scalar<'_>) -> Self {
        Self(match scalar.text() {
            Some(text) => Owned::Text(text.to_vec()),
            None => Owned::Other(Scalar { raw: scalar.raw, borrow: PhantomData }),
        })
    }
}

impl<'a> From<&'a OwnedScalar> for Scalar<'a> {
    fn from(owned: &'a OwnedScalar) -> Self {
        match &owned.0 {
            Owned::Text(text) => text.into(),
            Owned::Other(scalar) => *scalar,
        }
    }
}

impl fmt::Debug for OwnedScalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Scalar::from(self).fmt(f)
    }
}
