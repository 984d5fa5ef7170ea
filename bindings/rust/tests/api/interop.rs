//! The optional features, with the real libraries.

#[cfg(feature = "arrow")]
mod arrow {
    use std::sync::Arc;

    use arrow_array::ffi_stream::FFI_ArrowArrayStream;
    use arrow_array::{
        ArrayRef, BooleanArray, Float32Array, Int64Array, RecordBatch, RecordBatchIterator,
    };
    use gbtkit::{QuantileOptions, QuantileResource, Result, Summaries, WeightColumn};

    fn table() -> RecordBatch {
        let columns: [(_, ArrayRef); 3] = [
            ("count", Arc::new(Int64Array::from(vec![Some(99), Some(5), None, Some(3)]))),
            ("flag", Arc::new(BooleanArray::from(vec![None, Some(true), Some(false), None]))),
            ("weight", Arc::new(Float32Array::from(vec![8.0, 1.0, 2.0, 4.0]))),
        ];
        RecordBatch::try_from_iter(columns).unwrap().slice(1, 3)
    }

    #[test]
    fn nulls_are_missing_and_columns_match_by_name() -> Result<()> {
        let (ours, swapped) =
            (table().project(&[0, 1]).unwrap(), table().project(&[1, 0]).unwrap());
        let bucketizer = gbtkit::Bucketizer::fit(&ours, 255)?;
        assert_eq!(bucketizer.feature(1)?.name.as_deref(), Some("flag"));
        assert_eq!(*bucketizer.bucketize::<u8>(&swapped)?, [1, 1, 2, 0, 0, 2]);
        Ok(())
    }

    #[test]
    fn summaries_come_in_the_order_of_the_names() -> Result<()> {
        let options = QuantileOptions::new().feature_names(["weight", "flag", "count"]);
        let summaries = Summaries::new(&table(), &options)?;
        assert_eq!(*summaries.as_slice()[0].values().typed::<f32>()?.to_tensor()?, [1.0, 2.0, 4.0]);
        Ok(())
    }

    #[test]
    fn a_reader_and_a_c_stream_agree_and_release_their_batches() -> Result<()> {
        let table = table();
        let holders = || table.column(2).to_data().buffers()[0].strong_count();
        let before = holders();
        let reader = || {
            let batches = [table.slice(0, 1), table.slice(1, 0), table.slice(1, 2)];
            RecordBatchIterator::new(batches.map(Ok), table.schema())
        };
        let (read, streamed) = (QuantileResource::new(2)?, QuantileResource::new(2)?);
        read.try_add_all(
            reader().map(|batch| batch.map(|batch| WeightColumn::new(batch, "weight"))),
        )?;
        let mut stream = FFI_ArrowArrayStream::new(Box::new(reader()));
        // SAFETY: every batch has the stream's schema.
        unsafe { streamed.add_arrow_stream(&mut stream, Some("weight"))? };
        drop(stream);
        assert_eq!((read.stats(0)?.total_weight, read.stats(1)?.total_weight), (5.0, 3.0));
        assert_eq!(read.save()?, streamed.save()?);
        assert_eq!(holders(), before);
        Ok(())
    }
}

#[cfg(feature = "dlpack")]
#[test]
fn dlpack_shares_a_variable() -> gbtkit::Result<()> {
    use gbtkit::{ErrorCode, ManagedTensor, Variable, ViewMut, slice};

    let variable = Variable::<i16>::zeros(&[2, 2])?;
    // SAFETY: the export is ours, and the variable is not used while a view lives.
    unsafe {
        let exported = ManagedTensor::from_raw(variable.to_dlpack_unversioned()?.into_raw());
        let tensor = exported.dl_tensor();
        assert_eq!((tensor.ndim, tensor.dtype.bits), (2, 16));
        crate::assert_refused(
            ViewMut::<u16>::from_dlpack(tensor),
            ErrorCode::TypeMismatch,
            "int16",
        );
        ViewMut::<i16>::from_dlpack(tensor)?.fill(&slice![.., 1], 7)?;
    }
    assert_eq!(*variable.read(&slice![])?, [0, 7, 0, 7]);
    let refusal = Variable::wrap(&mut [1u8])?.to_dlpack();
    crate::assert_refused(refusal, ErrorCode::FailedPrecondition, "wraps");
    Ok(())
}

#[cfg(feature = "ndarray")]
#[test]
fn ndarray_views_keep_their_strides() -> gbtkit::Result<()> {
    use gbtkit::{Bucketizer, ErrorCode, View, ViewMut, slice};
    use ndarray::{Array1, Array2, ArrayD, array, s};

    let table = array![[1.0, 5.0], [2.0, 6.0], [3.0, 7.0]];
    let bucketizer = Bucketizer::new(table.columns())?;
    let mut both = Array2::<u8>::zeros((3, 4));
    let (even, odd) = both.multi_slice_mut((s![.., ..;2], s![.., 1..;2]));
    std::thread::scope(|scope| {
        scope.spawn(|| ViewMut::from(odd).fill(&slice![], 9).unwrap());
        bucketizer.bucketize_into(&table.slice(s![..;-1, ..]), even)
    })?;
    assert_eq!(both, array![[2, 9, 2, 9], [1, 9, 1, 9], [0, 9, 0, 9]]);

    let flat = Array1::try_from(View::from(&table).to_tensor()?);
    crate::assert_refused(flat, ErrorCode::ShapeMismatch, "[3, 2]");
    let deep = ArrayD::<u8>::zeros(vec![1; 17]);
    crate::assert_refused(View::try_from(deep.view()), ErrorCode::LimitExceeded, "rank 17");
    Ok(())
}

#[cfg(feature = "serde")]
#[test]
fn serde_carries_the_saved_bytes() -> Result<(), Box<dyn std::error::Error>> {
    use gbtkit::{Bucketizer, QuantileResource, View};

    let resource = QuantileResource::new(1)?;
    let bucketizer = resource.fit(&[View::from(&[3, 1, 2])], 2)?;
    let json = serde_json::to_string(&(&resource, &bucketizer))?;
    let loaded: (QuantileResource, Bucketizer) = serde_json::from_str(&json)?;
    assert_eq!((loaded.0.save()?, loaded.1.save()?), (resource.save()?, bucketizer.save()?));
    assert!(serde_json::from_str::<(Bucketizer, Bucketizer)>(&json).is_err());
    Ok(())
}
