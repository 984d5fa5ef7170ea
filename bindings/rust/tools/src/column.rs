//! A case's column: values of the type that it names, with their nulls, unit and name.

use std::fmt::Debug;

use gbtkit::{AnyView, Bucketizer, Column, Element, Unit, View};
use serde_json::Value;

use crate::Result;
use crate::compare::{expect, same};
use crate::json::{FromJson, field, optional};

pub struct OwnedColumn {
    name: Option<String>,
    cells: Cells,
    valid: Option<Vec<bool>>,
    unit: Option<Unit>,
}

enum Cells {
    Numbers(Box<dyn Values>),
    Text(Vec<Option<String>>),
}

impl OwnedColumn {
    pub fn read(column: &Value) -> Result<Self> {
        let cells = match field::<String>(column, "dtype")?.as_str() {
            "text" => Cells::Text(field(column, "values")?),
            _ => Cells::Numbers(read_values(column)?),
        };
        Ok(Self {
            name: optional(column, "name")?,
            cells,
            valid: optional(column, "valid")?,
            unit: optional(column, "unit")?,
        })
    }

    pub fn column(&self) -> Column<'_> {
        let mut column = match &self.cells {
            Cells::Numbers(values) => Column::new(values.view()),
            Cells::Text(texts) => Column::text(texts),
        };
        if let Some(name) = &self.name {
            column = column.name(name);
        }
        if let Some(valid) = &self.valid {
            column = column.valid(valid);
        }
        if let Some(unit) = self.unit {
            column = column.unit(unit);
        }
        column
    }
}

/// The numbers of a column.
pub fn read_values(column: &Value) -> Result<Box<dyn Values>> {
    macro_rules! by_dtype {
        ($($type:ty),*) => {
            match field::<String>(column, "dtype")?.as_str() {
                $(stringify!($type) => Ok(Box::new(field::<Vec<$type>>(column, "values")?)),)*
                dtype => Err(format!("unknown dtype {dtype}").into()),
            }
        };
    }
    by_dtype!(f32, f64, i8, i16, i32, i64, u8, u16, u32, u64)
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
