//! Record batches, through the Arrow C data interface. No value is copied.

use std::ptr;

use arrow_array::ffi::to_ffi;
use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{Array, RecordBatch, StructArray};

use crate::batch::Form;
use crate::convert::CStrings;
use crate::{Annotated, Batch, Error, ErrorCode, QuantileResource, Result, ffi};

// SAFETY: the exported structs keep the buffers alive. The schema comes from the same arrays.
unsafe impl Form for RecordBatch {
    fn with_raw<R>(&self, body: impl FnOnce(&ffi::gbt_batch, usize) -> Result<R>) -> Result<R> {
        let data = StructArray::from(self.clone()).into_data();
        let (array, schema) = to_ffi(&data).map_err(|cause| {
            Error::caused(ErrorCode::InvalidArgument, "the record batch cannot be exported", cause)
        })?;
        let (arrow_array, arrow_schema) = ((&raw const array).cast(), (&raw const schema).cast());
        body(&ffi::gbt_batch { arrow_array, arrow_schema, ..Default::default() }, self.num_rows())
    }
}

/// A record batch in which one column holds the weights and is not a feature.
///
/// ```
/// use std::sync::Arc;
///
/// use arrow_array::{ArrayRef, Float64Array, Int32Array, RecordBatch};
/// use gbtkit::{QuantileResource, WeightColumn};
///
/// let batch = RecordBatch::try_from_iter([
///     ("age", Arc::new(Int32Array::from(vec![Some(31), None])) as ArrayRef),
///     ("weight", Arc::new(Float64Array::from(vec![2.5, 1.0]))),
/// ])?;
/// let resource = QuantileResource::new(1)?;
/// resource.add(&WeightColumn::new(batch, "weight"))?;
/// let age = resource.stats(0)?;
/// assert_eq!((age.total_weight, age.missing_rows), (2.5, 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub type WeightColumn<'a> = Annotated<'a, RecordBatch>;

impl<'a> WeightColumn<'a> {
    /// The same as [`Batch::weight_column`].
    pub fn new(batch: RecordBatch, name: &'a str) -> Self {
        batch.weight_column(name)
    }
}

impl QuantileResource {
    /// Adds every batch of a C stream from another runtime, or none. For a reader written in Rust,
    /// use the safe [`try_add_all`](Self::try_add_all).
    ///
    /// # Safety
    /// The stream follows the Arrow C stream interface. In particular each batch has the stream's
    /// schema, which `FFI_ArrowArrayStream::new` does not check.
    pub unsafe fn add_arrow_stream(
        &self,
        stream: &mut FFI_ArrowArrayStream,
        weight_column: Option<&str>,
    ) -> Result<()> {
        let mut names = CStrings::default();
        let name = names.add(weight_column, "the weight column")?;
        let stream = ptr::from_mut(stream).cast();
        // SAFETY: the caller vouches for the stream.
        unsafe { call!(gbt_quantile_resource_add_arrow_stream(self.0.get(), stream, name)) }
    }
}
