//! Columns of text, and the categories that they give.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use gbtkit::{Batch, Bucketizer, Column, DType, FeatureKind, QuantileResource, Result};

#[test]
fn every_form_of_text_gives_the_same_ids() -> Result<()> {
    let options = [Some("b"), Some("ü"), Some("b"), None, Some(""), Some("b"), Some("ü")];
    let (texts, valid) = (options.map(|text| text.unwrap_or("x")), options.map(|x| x.is_some()));
    let (strings, bytes) = (texts.map(String::from), texts.map(str::as_bytes));
    let (vectors, cows) = (options.map(|text| text.map(Vec::from)), texts.map(Cow::from));
    let shared = options.map(|text| text.map(Arc::<str>::from));
    let (packed, offsets) = (texts.concat(), [0usize, 1, 3, 4, 5, 5, 6, 8]);
    let narrow = offsets.map(|offset| offset as i32);
    for column in [
        Column::text(&options),
        Column::text(&vectors),
        Column::text(&shared),
        Column::text(&texts[..]).valid(&valid),
        Column::text(&strings[..]).valid(&valid),
        Column::text(strings.iter().map(String::as_str)).valid(&valid),
        Column::text(&bytes).valid(&valid),
        Column::text(&cows).valid(&valid),
        Column::packed_text(packed.as_bytes(), &offsets).valid(&valid),
        Column::packed_text(packed.as_bytes(), &narrow).valid(&valid),
    ] {
        let table = [column];
        let bucketizer = Bucketizer::fit(&table, 255)?;
        assert_eq!(*bucketizer.bucketize::<u8>(&table)?, [0, 1, 0, 4, 2, 0, 1]);
        assert_eq!(*bucketizer.bucketize::<u8>(&[Column::text(&["unseen"])])?, [3]);
        assert_eq!(bucketizer.bucketize::<u8>(&[Column::text(&[""; 0])])?.shape(), [0, 1]);
    }
    Ok(())
}

#[test]
fn the_vocabulary_is_the_heaviest_values_as_bytes() -> Result<()> {
    // Most of these are not UTF-8, and some hold a NUL.
    let values = Vec::from_iter((0..5000u32).map(|i| vec![(i * i % 251) as u8; i as usize % 23]));
    let weights = Vec::from_iter((0..5000u16).map(|i| 1 + i % 7));
    let mut totals = BTreeMap::<_, u32>::new();
    for (value, &weight) in values.iter().zip(&weights) {
        *totals.entry(value).or_default() += u32::from(weight);
    }
    let mut heaviest = Vec::from_iter(totals.keys().map(|&value| value.clone()));
    heaviest.sort_by_key(|value| std::cmp::Reverse(totals[value]));
    heaviest.truncate(99);

    let (resource, table) = (QuantileResource::new(1)?, [Column::text(&values)]);
    let bucketizer = Bucketizer::load(&resource.fit(&(&table).weighted(&weights), 100)?.save()?)?;
    let id = |value| heaviest.iter().position(|kept| kept == value).unwrap_or(99) as u8;
    assert_eq!(*bucketizer.bucketize::<u8>(&table)?, Vec::from_iter(values.iter().map(id)));
    let spec = bucketizer.feature_spec(0)?;
    assert_eq!((spec.kind, spec.categories), (Some(FeatureKind::Categorical), Some(heaviest)));
    let stats = resource.stats(0)?;
    assert_eq!((stats.summary_size, stats.min, stats.max), (totals.len(), None, None));
    let boundaries = bucketizer.feature(0)?.boundaries;
    assert_eq!((boundaries.shape(), boundaries.dtype()), (&[0][..], DType::F32));
    Ok(())
}

#[test]
fn offsets_cannot_reach_outside_their_bytes() -> Result<()> {
    let resource = QuantileResource::new(1)?;
    let before = resource.save()?;
    for offsets in [&[0, 2, 1][..], &[0, 4], &[-1, 1], &[0, 9, 2], &[]] {
        let error = resource.add(&[Column::packed_text(b"abc", offsets)]).unwrap_err();
        assert!(error.message().contains("offset"), "{offsets:?}: {error}");
    }
    assert_eq!(resource.save()?, before);
    Ok(())
}
