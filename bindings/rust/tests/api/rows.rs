//! Scalars, and single rows of them.

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, UNIX_EPOCH};

use gbtkit::ErrorCode::{FailedPrecondition, LimitExceeded, ShapeMismatch, TypeMismatch};
use gbtkit::{
    Bucketizer, Column, FeatureSpec, QuantileOptions, QuantileResource, Result, Scalar, Unit, Value,
};

use crate::assert_refused;

/// The missing ids are 3, 2 and 2.
fn model() -> Result<Bucketizer> {
    let table = [
        Column::text(&["JFK", "SFO"]).name("to"),
        Column::new(&[1.0, 9.0]).name("price"),
        Column::new(&[100i64, 200]).unit(Unit::ZonedSeconds).name("time"),
    ];
    Bucketizer::fit(&table, 255)
}

#[test]
fn numbers_and_text_convert_whole() {
    for (scalar, number) in [
        (Scalar::from(0.1f32), Value::F32(0.1)),
        (Scalar::from(&0.1), Value::F64(0.1)),
        (Scalar::from(true), Value::I64(1)),
        (Scalar::from(-1i8), Value::I64(-1)),
        (Scalar::from(u32::MAX), Value::I64(4_294_967_295)),
        (Scalar::from(Some(i64::MIN)), Value::I64(i64::MIN)),
        (Scalar::from(&Some(usize::MAX)), Value::U64(u64::MAX)),
        (Scalar::from(Value::U64(7)), Value::U64(7)),
    ] {
        assert_eq!(
            (scalar.number(), scalar.unit(), scalar.text()),
            (Some(number), Unit::Number, None)
        );
    }
    assert_eq!(Scalar::from(b"\xff\0").text(), Some(&[255, 0][..]));
    assert_eq!(Scalar::from(&String::new()).text(), Some(&[][..]));
    assert_eq!([Scalar::from(None::<&str>), Scalar::from(&None::<String>)], [Scalar::MISSING; 2]);
    assert_ne!(Scalar::from(1), Scalar::from(1).with_unit(Unit::DateDays));
    let shown =
        [Scalar::from(b"a\xff"), Scalar::from(1).with_unit(Unit::DateDays), Scalar::MISSING];
    assert_eq!(format!("{shown:?}"), r#"["a\xff", I64(1) DateDays, Missing]"#);
}

#[test]
fn times_take_the_finest_tick_that_fits() {
    let far = Duration::from_secs(10_000_000_000);
    for (scalar, count, unit) in [
        (Scalar::from(UNIX_EPOCH + Duration::new(1, 5)), 1_000_000_005, Unit::ZonedNanos),
        (Scalar::from(UNIX_EPOCH - Duration::from_nanos(1 << 63)), i64::MIN, Unit::ZonedNanos),
        (Scalar::from(UNIX_EPOCH - far), -10_000_000_000_000_000, Unit::ZonedMicros),
        (Scalar::from(UNIX_EPOCH + far * 1000), 10_000_000_000_000_000, Unit::ZonedMillis),
        (Scalar::from(Duration::from_nanos(7)), 7, Unit::DurationNanos),
        (
            Scalar::from(far + Duration::from_micros(1)),
            10_000_000_000_000_001,
            Unit::DurationMicros,
        ),
        (Scalar::from(Duration::from_secs(i64::MAX as u64)), i64::MAX, Unit::DurationSeconds),
    ] {
        assert_eq!((scalar.number(), scalar.unit()), (Some(Value::I64(count)), unit));
    }
}

#[test]
fn a_time_is_refused_sooner_than_rounded() -> Result<()> {
    let time = UNIX_EPOCH + Duration::new(10_000_000_000, 1);
    assert_refused(model()?.bucketize_named_row([("time", time)]), LimitExceeded, "64-bit");
    let spec = FeatureSpec::named("wait").forced_cuts([Duration::MAX]);
    let options = QuantileOptions::new().specs([spec]);
    assert_refused(QuantileResource::with_options(1, &options), LimitExceeded, "64-bit");
    Ok(())
}

#[test]
fn a_row_comes_from_any_map() -> Result<()> {
    let model = model()?;
    let numbers = HashMap::from([(String::from("price"), 8.0), (String::from("label"), 1.0)]);
    assert_eq!(model.bucketize_named_row(&numbers)?, [3, 1, 2]);
    let texts = BTreeMap::from([("to", Some(String::from("SFO"))), ("price", None)]);
    assert_eq!(model.bucketize_named_row(&texts)?, [1, 2, 2]);
    let just_after = UNIX_EPOCH + Duration::new(199, 1);
    let mixed = HashMap::from([("to", Scalar::from("LAX")), ("time", just_after.into())]);
    assert_eq!(model.bucketize_named_row(&mixed)?, [2, 2, 1]);
    assert_eq!(model.bucketize_named_row([("price", 9), ("price", 1), ("to\0", 1)])?, [3, 0, 2]);
    assert_eq!(model.bucketize_named_row(HashMap::<&str, f32>::new())?, [3, 2, 2]);

    let error = model.bucketize_named_row([("time", 150)]).unwrap_err();
    assert_eq!((error.code(), error.feature()), (TypeMismatch, Some(2)));
    Ok(())
}

#[test]
fn values_of_other_names_are_never_looked_at() -> Result<()> {
    struct Unreadable;
    impl From<Unreadable> for Scalar<'_> {
        fn from(_: Unreadable) -> Self {
            panic!("it was looked at")
        }
    }
    assert_eq!(model()?.bucketize_named_row([("label", Unreadable)])?, [3, 2, 2]);
    Ok(())
}

#[test]
fn rows_and_ids_of_the_wrong_length_are_refused() -> Result<()> {
    // The layout outlives the bucketizer that made it.
    let layout = model()?.row_layout(["price", "to"])?;
    let (row, mut ids) = ([Scalar::from(9), "JFK".into()], [-1; 3]);
    assert_refused(layout.bucketize_row(&row[..1], &mut ids), ShapeMismatch, "length 1");
    assert_refused(layout.bucketize_row(&row, &mut ids[..2]), ShapeMismatch, "ids");
    assert_refused(model()?.bucketize_row(&row, &mut ids), ShapeMismatch, "2");
    assert_eq!(ids, [-1; 3]);
    layout.bucketize_row(&row, &mut ids)?;
    assert_eq!(ids, [0, 1, 2]);
    Ok(())
}

#[test]
fn names_need_named_features() -> Result<()> {
    let unnamed = Bucketizer::new([&[1.0]])?;
    assert_refused(unnamed.bucketize_named_row([("x", 1)]), FailedPrecondition, "no names");
    assert_refused(unnamed.row_layout(["x"]), FailedPrecondition, "no names");
    Ok(())
}
