//! A model describes itself.

use gbtkit::{Bucketizer, Column, ErrorCode, Result, Scalar, Unit};

use crate::assert_refused;

#[test]
fn buckets_have_ranges_or_categories_and_shares() -> Result<()> {
    let table = [
        Column::new(&[1i64, 1, 1, 2, 0])
            .valid(&[true, true, true, true, false])
            .unit(Unit::DateDays),
        Column::text(&[b"\xff", b"\xff", b"\xff", b"a", b"b"]),
    ];
    let bucketizer = Bucketizer::fit(&table, 2)?;
    let cut = Some(Scalar::from(1).with_unit(Unit::DateDays));
    let days = bucketizer.buckets(0)?;
    let ranges = Vec::from_iter(days.iter().map(|day| (day.lower, day.upper, day.share)));
    assert_eq!(ranges, [(None, cut, Some(0.75)), (cut, None, Some(0.25))]);
    assert!(days[1].label.contains("1970-01-02"), "{days:?}");

    let (kept, other) = (bucketizer.bucket(1, 0)?, bucketizer.bucket(1, 1)?);
    assert_eq!((kept.category, kept.share, kept.upper), (Some(&b"\xff"[..]), Some(0.6), None));
    assert_eq!((other.category, other.label.as_str()), (None, "other"));
    assert_eq!(bucketizer.feature(0)?.missing_share, Some(0.2));
    assert_refused(bucketizer.bucket(1, 2), ErrorCode::OutOfRange, "2");
    assert_refused(bucketizer.bucket(1, 1 << 32), ErrorCode::OutOfRange, "id");
    assert_refused(bucketizer.buckets(2), ErrorCode::OutOfRange, "feature");
    Ok(())
}

#[test]
fn shares_are_unknown_without_a_fit() -> Result<()> {
    let bucketizer = Bucketizer::new([&[1.0, 2.0]])?;
    assert_eq!(
        (bucketizer.bucket(0, 0)?.share, bucketizer.feature(0)?.missing_share),
        (None, None)
    );
    assert_eq!(bucketizer.feature_names(), None);
    Ok(())
}

#[test]
fn printing_lists_sixteen_buckets_of_a_feature() -> Result<()> {
    let cities = Vec::from_iter((0..40).map(|i| format!("city {i}")));
    let bucketizer = Bucketizer::fit(&[Column::text(&cities).name("größe")], 255)?;
    assert_eq!(bucketizer.describe(0)?.matches("\"city ").count(), 40);
    assert_eq!(bucketizer.to_string(), bucketizer.describe(16)?);
    assert_ne!(bucketizer.to_string(), bucketizer.describe(17)?);
    assert!(bucketizer.to_string().contains("größe"));
    assert_eq!(bucketizer.feature_names(), Some(vec!["größe".into()]));
    Ok(())
}
