//! A case's batch, or the shard of a `fit` case.

use gbtkit::{Batch, QuantileResource, Tensor, Unit};
use serde_json::Value;

use crate::Result;
use crate::column::OwnedColumn;
use crate::compare::unchanged_if_refused;
use crate::json::{list, optional};

pub struct OwnedBatch {
    columns: Vec<OwnedColumn>,
    pub weights: Option<Tensor<f64>>,
    weight_column: Option<String>,
    units: Vec<Option<Unit>>,
    absent_features_are_missing: bool,
}

/// Evaluates `$body` with `$batch` lent by an [`OwnedBatch`]. Its type depends on its weights.
macro_rules! with_batch {
    ($owned:expr, |$batch:ident| $body:expr) => {
        match ($owned.unweighted(), &$owned.weights) {
            (columns, Some(weights)) => {
                let $batch = &gbtkit::Batch::weighted(columns, weights);
                $body
            }
            (ref $batch, None) => $body,
        }
    };
}
pub(crate) use with_batch;

impl OwnedBatch {
    pub fn read(batch: &Value) -> Result<Self> {
        Self::with_columns(batch, list(batch, "columns")?)
    }

    /// A shard is its own one column.
    pub fn read_shard(shard: &Value) -> Result<Self> {
        Self::with_columns(shard, std::slice::from_ref(shard))
    }

    fn with_columns(batch: &Value, columns: &[Value]) -> Result<Self> {
        let weights = match optional::<Vec<f64>>(batch, "weights")? {
            Some(weights) => {
                let shape = optional(batch, "weights_shape")?.unwrap_or(vec![weights.len()]);
                Some(Tensor::new(weights, &shape)?)
            }
            None => None,
        };
        let units = optional::<Vec<i32>>(batch, "units")?.unwrap_or_default();
        let units = units.into_iter().map(|unit| (unit != 0).then(|| unit.try_into()).transpose());
        Ok(Self {
            columns: columns.iter().map(OwnedColumn::read).collect::<Result<_>>()?,
            weights,
            weight_column: optional(batch, "weight_column")?,
            units: units.collect::<gbtkit::Result<_>>()?,
            absent_features_are_missing: optional(batch, "absent_features_are_missing")?
                .unwrap_or(false),
        })
    }

    /// The columns that are not the weights.
    pub fn num_features(&self) -> usize {
        self.columns.len() - usize::from(self.weight_column.is_some())
    }

    pub fn unweighted(&self) -> impl Batch {
        Vec::from_iter(self.columns.iter().map(OwnedColumn::column))
            .weight_column(self.weight_column.as_deref())
            .units(self.units.clone())
            .absent_features_are_missing(self.absent_features_are_missing)
    }

    pub fn add_to(&self, resource: &QuantileResource) -> Result<()> {
        unchanged_if_refused(resource, || with_batch!(self, |batch| resource.add(batch)))
    }
}
