//! Specs, described columns and thresholds.

use gbtkit::ErrorCode::{InvalidArgument, OutOfRange, ShapeMismatch, TypeMismatch};
use gbtkit::{
    Batch, Bucketizer, BucketizerOptions, Column, DType, Element, FeatureKind, FeatureSpec,
    QuantileOptions, QuantileResource, Result, Rule, Unit, View, slice,
};

use crate::assert_refused;

#[test]
fn specs_are_given_or_decided_by_the_data() -> Result<()> {
    let day = FeatureSpec::named("day").kind(FeatureKind::Numeric).unit(Unit::DateDays);
    let specs = [FeatureSpec::named("größe").dtype(DType::F64), day.clone()];
    let resource = QuantileResource::with_options(2, &QuantileOptions::new().specs(specs))?;
    assert_eq!((resource.feature_spec(0)?.unit, resource.feature_spec(1)?), (None, day.clone()));

    let table = [Column::new(&[1.5f32]), Column::new(&[20_000i64]).unit(Unit::DateDays)];
    let bucketizer = resource.fit(&table, 2)?;
    let size = resource.feature_spec(0)?;
    assert_eq!((size.dtype, size.unit), (Some(DType::F64), Some(Unit::Number)));
    assert_eq!(resource.feature_spec(1)?, day.clone().dtype(DType::I64));
    assert_eq!(bucketizer.feature_spec(1)?, day.dtype(DType::I64));
    for (name, index) in [("größe", Some(0)), ("day", Some(1)), ("Day", None), ("day\0", None)] {
        assert_eq!((resource.find_feature(name), bucketizer.find_feature(name)), (index, index));
    }
    assert_refused(resource.feature_spec(2), OutOfRange, "feature");
    assert_refused(bucketizer.feature_spec(usize::MAX), OutOfRange, "feature");
    Ok(())
}

#[test]
fn ticks_convert_and_other_units_are_refused() -> Result<()> {
    let spec = FeatureSpec::default().unit(Unit::ZonedMillis);
    let options = BucketizerOptions::new().specs([spec]);
    let bucketizer = Bucketizer::with_options([&[1000i64, 2000]], &options)?;
    let times = |unit| [Column::new(&[1i64, 1500]).unit(unit)];
    assert_eq!(*bucketizer.bucketize::<u8>(&times(Unit::ZonedMillis))?, [0, 1]);
    assert_eq!(*bucketizer.bucketize::<u8>(&times(Unit::ZonedMicros))?, [0, 0]);
    let error = bucketizer.bucketize::<u8>(&times(Unit::LocalMillis)).unwrap_err();
    assert_eq!((error.code(), error.feature()), (TypeMismatch, Some(0)));
    assert_eq!(bucketizer.feature_spec(0)?.name, None);

    let bare = View::matrix(&[1i64, 2], 2, 1)?;
    assert_eq!(*bucketizer.bucketize::<u8>(&bare.units([Unit::ZonedSeconds]))?, [0, 1]);
    assert_refused(bucketizer.bucketize::<u8>(&bare.units([None])), TypeMismatch, "feature 0");
    assert_refused(bucketizer.bucketize::<u8>(&bare.units([None, None])), ShapeMismatch, "units");
    Ok(())
}

#[test]
fn named_features_pick_their_columns() -> Result<()> {
    let (age, city) = (Column::new(&[60, 20]).name("age"), Column::text(&["b", "a"]).name("city"));
    let (weight, label) = (Column::new(&[3u8, 1]).name("n"), Column::new(&[0, 1]).name("label"));
    let options = QuantileOptions::new().feature_names(["age", "city"]);
    let table = [label, city.clone(), weight, age];
    let bucketizer = Bucketizer::fit_with(&(&table).weight_column("n"), 255, &options)?;
    assert_eq!(*bucketizer.bucketize::<u8>(&table)?, [1, 0, 0, 1]);

    let partial = [city];
    assert_refused(bucketizer.bucketize::<u8>(&partial), ShapeMismatch, "age");
    let ids = bucketizer.bucketize::<u8>(&partial.absent_features_are_missing(true))?;
    assert_eq!(*ids, [2, 0, 2, 1]);
    assert_refused(Bucketizer::fit(&[Column::new(&[1]).name("a\0")], 2), InvalidArgument, "NUL");
    Ok(())
}

#[test]
fn a_narrowed_resource_merges_with_an_older_one() -> Result<()> {
    let (older, newer) = (QuantileResource::new(1)?, QuantileResource::new(2)?);
    older.add(&[Column::new(&[1, 2]).name("age")])?;
    newer.add(&[Column::text(&["a"]).name("city"), Column::new(&[3]).name("age")])?;
    let narrowed = newer.select_named(["age"])?;
    assert_eq!(narrowed.save()?, newer.select(&[1])?.save()?);
    older.merge(&narrowed)?;
    assert_eq!((older.stats(0)?.rows, newer.num_features()), (3, 2));
    assert_eq!(newer.select(&[1, 0])?.find_feature("city"), Some(1));
    assert_refused(newer.select(&[2]), OutOfRange, "2");
    assert!(newer.select_named(["height"]).unwrap_err().message().contains("height"));
    Ok(())
}

#[test]
fn numbers_convert_to_enums() -> Result<()> {
    assert_eq!(Unit::try_from(Unit::LocalNanos as i32)?, Unit::LocalNanos);
    assert_refused(Unit::try_from(0), InvalidArgument, "no Unit has the number 0");
    Ok(())
}

#[test]
fn invalid_rows_are_missing() -> Result<()> {
    let values = [i64::MAX, -7, i64::MAX - 1];
    let every_other = View::from(&[true, true, false, true, true]).slice(&slice![..;2])?;
    let table = vec![Column::new(&values).valid(every_other), Column::new(&values)];
    let resource = QuantileResource::new(2)?;
    assert_eq!(*resource.fit(&table, 8)?.bucketize::<u8>(&table[..])?, [1, 2, 2, 0, 0, 1]);
    assert_eq!((resource.stats(0)?.missing_rows, resource.stats(1)?.missing_rows), (1, 0));

    let short = [Column::new(&values), Column::new(&values).valid(&[true, false])];
    assert_refused(resource.add(&short), ShapeMismatch, "valid");
    assert_refused(resource.add(&Vec::<Column>::new()), InvalidArgument, "0");
    Ok(())
}

fn assert_thresholds_give_the_ids<T: Element + PartialOrd>(
    bucketizer: &Bucketizer,
    values: &[T],
) -> Result<()> {
    let thresholds = bucketizer.thresholds::<T>(0)?;
    let counts: Vec<_> =
        values.iter().map(|x| thresholds.partition_point(|edge| edge <= x) as i32).collect();
    assert_eq!(*bucketizer.bucketize::<i32>(&[View::from(values)])?, counts);
    Ok(())
}

#[test]
fn thresholds_give_the_ids_in_each_type() -> Result<()> {
    let boundaries = [-1e300, -3.0, 0.0, 0.7, 0.7, 100.5, 1e300];
    let near: Vec<_> =
        boundaries.iter().flat_map(|x: &f64| [x.next_down(), *x, x.next_up()]).collect();
    for rule in [Rule::UpperEdge, Rule::LowerEdge] {
        let options = BucketizerOptions::new().rule(rule);
        let bucketizer = Bucketizer::with_options([&boundaries], &options)?;
        assert_thresholds_give_the_ids(&bucketizer, &near)?;
        assert_thresholds_give_the_ids(&bucketizer, &[0.7f32.next_down(), 0.7, 0.7f32.next_up()])?;
        assert_thresholds_give_the_ids(&bucketizer, &Vec::from_iter(i8::MIN..=i8::MAX))?;
        assert_thresholds_give_the_ids(&bucketizer, &[0, 1, 100, 101, u64::MAX])?;
        assert_thresholds_give_the_ids(&bucketizer, &[false, true])?;
        assert_refused(bucketizer.thresholds::<f64>(1), OutOfRange, "feature");
    }
    assert!(Bucketizer::new([&[0.0f32; 0]])?.thresholds::<f32>(0)?.is_empty());
    Ok(())
}
