//! A case's column: values of the type that it names, with their nulls and unit.

use std::fmt::Debug;

use gbtkit::{AnyView, Bucketizer, Column, Element, Unit, View};
use serde_json::Value;

use crate::Result;
use crate::compare::{expect, same};
use crate::json::{FromJson, field, optional};

pub struct OwnedColumn {
    pub values: Box<dyn Values>,
    valid: Option<Vec<bool>>,
    unit: Option<Unit>,
}

impl OwnedColumn {
    pub fn read(column: &Value) -> Result<Self> {
        macro_rules! by_dtype {
            ($($type:ty),*) => {
                match field::<String>(column, "dtype")?.as_str() {
                    $(stringify!($type) => Box::new(field::<Vec<$type>>(column, "values")?),)*
                    dtype => return Err(format!("unknown dtype {dtype}").into()),
                }
            };
        }
        let values: Box<dyn Values> = by_dtype!(f32, f64, i8, i16, i32, i64, u8, u16, u32, u64);
        Ok(Self { values, valid: optional(column, "valid")?, unit: optional(column, "unit")? })
    }

    pub fn batch(&self) -> [Column<'_>; 1] {
        let mut column = Column::new(self.values.view());
        if let Some(valid) = &self.valid {
            column = column.valid(valid);
        }
        [self.unit.map_or(column, |unit| column.unit(unit))]
    }
}

/// What needs the type of a column's values.
pub trait Values {
    fn view(&self) -> AnyView<'_>;

    /// Checks that the first feature's boundaries are these values, in type too.
    fn expect_as_boundaries(&self, bucketizer: &Bucketizer) -> Result<()>;

    /// Checks the first feature's thresholds for this type against those of `column`.
    fn expect_thresholds(&self, bucketizer: &Bucketizer, column: &Value) -> Result<()>;
}

impl<T: Element + FromJson + PartialEq + Debug> Values for Vec<T> {
    fn view(&self) -> AnyView<'_> {
        View::from(self).untyped()
    }

    fn expect_as_boundaries(&self, bucketizer: &Bucketizer) -> Result<()> {
        same("boundaries", bucketizer.boundaries(0)?, self)
    }

    fn expect_thresholds(&self, bucketizer: &Bucketizer, column: &Value) -> Result<()> {
        expect::<T>(column, "thresholds", &bucketizer.thresholds(0)?)
    }
}
