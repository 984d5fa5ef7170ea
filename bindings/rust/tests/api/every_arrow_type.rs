//! Arrow's types reach the library whole, from a batch that is a slice of another.

use std::sync::Arc;

use arrow_array::types::*;
use arrow_array::*;
use gbtkit::{Bucketizer, ErrorCode, QuantileOptions, Result, Unit};

use crate::assert_refused;

/// Each column below has a row to slice off, and then low, null, high and low.
fn ids_of(column: impl Array + 'static) -> Result<(Vec<u8>, Option<Unit>)> {
    let batch =
        RecordBatch::try_from_iter([("x", Arc::new(column) as ArrayRef)]).unwrap().slice(1, 4);
    let bucketizer = Bucketizer::fit(&batch, 255)?;
    Ok((bucketizer.bucketize(&batch)?.to_vec(), bucketizer.feature_spec(0)?.unit))
}

fn numbers<T: ArrowPrimitiveType>() -> PrimitiveArray<T> {
    let native = |x| (0..x).fold(T::Native::ZERO, |sum, _| sum.add_wrapping(T::Native::ONE));
    [Some(9), Some(1), None, Some(2), Some(1)].into_iter().map(|x| x.map(native)).collect()
}

#[test]
fn numbers_and_times_keep_their_order_and_unit() -> Result<()> {
    let keys = Int8Array::from(vec![Some(0), Some(1), None, Some(0), Some(1)]);
    for (outcome, unit) in [
        (ids_of(numbers::<UInt16Type>()), Unit::Number),
        (ids_of(numbers::<Float16Type>()), Unit::Number),
        (ids_of(numbers::<Decimal32Type>()), Unit::Number),
        (ids_of(numbers::<Decimal64Type>()), Unit::Number),
        (ids_of(numbers::<Decimal128Type>()), Unit::Number),
        (ids_of(numbers::<Decimal256Type>()), Unit::Number),
        (ids_of(DictionaryArray::new(keys, Arc::new(Int64Array::from(vec![7, 5])))), Unit::Number),
        (ids_of(numbers::<Date32Type>()), Unit::DateDays),
        (ids_of(numbers::<Date64Type>()), Unit::DateMillis),
        (ids_of(numbers::<Time32SecondType>()), Unit::TimeOfDaySeconds),
        (ids_of(numbers::<Time64NanosecondType>()), Unit::TimeOfDayNanos),
        (ids_of(numbers::<DurationMicrosecondType>()), Unit::DurationMicros),
        (ids_of(numbers::<TimestampSecondType>()), Unit::LocalSeconds),
        (ids_of(numbers::<TimestampMillisecondType>().with_timezone("+02:00")), Unit::ZonedMillis),
    ] {
        assert_eq!(outcome?, (vec![0, 2, 1, 0], Some(unit)));
    }
    Ok(())
}

#[test]
fn every_form_of_text_is_categorical() -> Result<()> {
    // Views hold up to 12 bytes themselves, and point to longer text.
    let (low, high) = (Some("more than twelve bytes: a"), Some("more than twelve bytes: b"));
    let texts = [Some("and one more of that size"), low, None, high, low];
    let bytes = texts.map(|text| text.map(str::as_bytes));
    for outcome in [
        ids_of(StringArray::from_iter(texts)),
        ids_of(LargeStringArray::from_iter(texts)),
        ids_of(StringViewArray::from_iter(texts)),
        ids_of(StringViewArray::from_iter(texts.map(|text| text.map(|text| &text[20..])))),
        ids_of(BinaryArray::from_iter(bytes)),
        ids_of(LargeBinaryArray::from_iter(bytes)),
        ids_of(BinaryViewArray::from_iter(bytes)),
        ids_of(
            FixedSizeBinaryArray::try_from_sparse_iter_with_size(bytes.into_iter(), 25).unwrap(),
        ),
        ids_of(DictionaryArray::<UInt32Type>::from_iter(texts)),
    ] {
        assert_eq!(outcome?.0, [0, 3, 1, 0]);
    }
    Ok(())
}

#[test]
fn other_types_are_ignored_or_refused_together() -> Result<()> {
    let columns: [(_, ArrayRef); 4] = [
        ("list", Arc::new(ListArray::from_iter_primitive::<Int8Type, _, _>([Some([Some(1)]); 5]))),
        ("x", Arc::new(numbers::<Int32Type>())),
        ("interval", Arc::new(numbers::<IntervalYearMonthType>())),
        ("runs", Arc::new(RunArray::<Int32Type>::from_iter(["a"; 5]))),
    ];
    let batch = RecordBatch::try_from_iter(columns).unwrap().slice(1, 4);
    let bucketizer =
        Bucketizer::fit_with(&batch, 255, &QuantileOptions::new().feature_names(["x"]))?;
    assert_eq!(*bucketizer.bucketize::<u8>(&batch)?, [0, 2, 1, 0]);
    for name in ["\"list\"", "\"interval\"", "\"runs\""] {
        assert_refused(Bucketizer::fit(&batch, 255), ErrorCode::TypeMismatch, name);
    }
    Ok(())
}
