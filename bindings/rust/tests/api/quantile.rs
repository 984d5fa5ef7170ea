use std::thread;

use gbtkit::ErrorCode::{CorruptData, InvalidArgument, OutOfRange, ShapeMismatch, TypeMismatch};
use gbtkit::{
    AnyView, Batch, Bucketizer, BucketizerOptions, CutMode, Cuts, QuantileOptions,
    QuantileResource, Result, Rule, SparseMatrix, Summaries, Summary, Tensor, Value, View, ViewMut,
    slice,
};

use crate::assert_refused;

/// Distinct values in a scrambled order.
fn scrambled(count: u32) -> Vec<f32> {
    (0..count).map(|i| (i.wrapping_mul(2_654_435_761) % (1 << 24)) as f32).collect()
}

#[test]
fn every_public_type_crosses_threads() {
    fn crosses<T: Send + Sync>() {}
    crosses::<(QuantileResource, Bucketizer, Summaries, Summary, SparseMatrix, AnyView)>();
    crosses::<(View<u8>, ViewMut<u8>, Tensor<u8>, gbtkit::Variable<u8>, gbtkit::Slice)>();
    crosses::<(gbtkit::Error, QuantileOptions, Cuts, gbtkit::FeatureBuckets)>();
    crosses::<(gbtkit::Transaction, gbtkit::Column, gbtkit::FeatureSpec, BucketizerOptions)>();
    crosses::<(gbtkit::Scalar, gbtkit::RowLayout, gbtkit::Bucket)>();
}

#[test]
fn ids_match_a_binary_search_in_every_layout() -> Result<()> {
    let values = scrambled(30_000);
    let table = View::matrix(&values, 10_000, 3)?;
    let mut bucketizer = QuantileResource::new(3)?.fit(&table, Cuts::per_feature(&[4, 300, 50]))?;
    bucketizer.set_max_threads(usize::MAX);
    let lists = [0, 1, 2].map(|feature| bucketizer.boundaries::<f32>(feature).unwrap());
    assert_eq!(lists.map(<[f32]>::len), [4, 300, 50]);
    let search = |(i, x): (usize, _)| lists[i % 3].partition_point(|edge| edge < x) as u16;
    let expected = Tensor::new(values.iter().enumerate().map(search).collect(), &[10_000, 3])?;

    assert_eq!(bucketizer.bucketize(&table)?, expected);
    let columns: Vec<_> = (0..3).map(|i| table.slice(&slice![.., i])).collect::<Result<_>>()?;
    let mut by_columns = Tensor::new(vec![0u16; 30_000], &[3, 10_000])?;
    bucketizer.bucketize_into(&columns, by_columns.view_mut().transposed())?;
    assert_eq!(by_columns.view().transposed().to_tensor()?, expected);
    assert_refused(bucketizer.bucketize::<u8>(&table), TypeMismatch, "uint8");
    Ok(())
}

#[test]
fn options_reach_the_library() -> Result<()> {
    let options = QuantileOptions::new().max_buckets(1000).missing_id(99).feature_names(["größe"]);
    let resource = QuantileResource::with_options(1, &options.max_threads(1))?;
    resource.set_max_threads(0)?;
    assert!(
        resource.epsilon() == 1.0 / 8000.0 && resource.piece_rows() > 0 && !resource.is_ready()
    );
    resource.add(&[View::from(&[u64::MAX, 7])].weighted(&1.5))?;
    let stats = resource.stats(0)?;
    assert_eq!((stats.min, stats.max), (Some(Value::U64(7)), Some(Value::U64(u64::MAX))));
    assert_eq!((stats.rows, stats.total_weight, stats.name.as_deref()), (2, 3.0, Some("größe")));
    resource.flush(Cuts::new(8).reset_streams(true))?;
    assert!(resource.is_ready() && resource.stats(0)?.min.is_none());
    let bucketizer = resource.bucketizer()?;
    drop(resource);
    let feature = bucketizer.feature(0)?;
    assert_eq!((feature.num_buckets, feature.missing_id, feature.rule), (2, 99, Rule::UpperEdge));

    let options =
        BucketizerOptions::new().rule(Rule::LowerEdge).missing_id(-1).feature_names(["x"]);
    let bucketizer = Bucketizer::with_options([&[1.0]], &options)?;
    assert_eq!(*bucketizer.bucketize::<i32>(&[View::from(&[1.0, f64::NAN])])?, [1, -1]);
    let feature = bucketizer.feature(0)?;
    assert_eq!((feature.rule, feature.name.as_deref()), (Rule::LowerEdge, Some("x")));
    Ok(())
}

#[test]
fn lists_of_the_wrong_length_are_refused() -> Result<()> {
    let named = |names: &[&str]| QuantileOptions::new().feature_names(names.iter().copied());
    assert_refused(QuantileResource::with_options(1, &named(&["\0"])), InvalidArgument, "NUL");
    let row = View::matrix(&[1.0, 2.0], 1, 2)?;
    let lists =
        [(&[][..], InvalidArgument), (&["a"], ShapeMismatch), (&["a", "b", "c"], ShapeMismatch)];
    for (names, code) in lists {
        assert_refused(QuantileResource::with_options(2, &named(names)), ShapeMismatch, "specs");
        assert_refused(Summaries::new(&row, &named(names)), code, "feature");
        assert_refused(Bucketizer::fit_with(&row, 2, &named(names)), code, "feature");
        let options = BucketizerOptions::new().feature_names(names.iter().copied());
        assert_refused(Bucketizer::with_options([&[1.0]; 2], &options), ShapeMismatch, "specs");
    }
    let resource = QuantileResource::new(2)?;
    resource.add(&row)?;
    for (counts, code) in
        [(&[][..], InvalidArgument), (&[4], ShapeMismatch), (&[4; 3], ShapeMismatch)]
    {
        assert_refused(resource.flush(Cuts::per_feature(counts)), code, "bucket");
        assert_refused(resource.fit(&row, Cuts::per_feature(counts)), code, "bucket");
        assert_refused(Bucketizer::fit(&row, Cuts::per_feature(counts)), code, "bucket");
    }
    assert_refused(resource.add(&Vec::<AnyView>::new()), InvalidArgument, "0");
    assert_refused(resource.add_summaries(&[]), ShapeMismatch, "0");
    assert_refused(resource.stats(usize::MAX), OutOfRange, "feature");
    assert_refused(resource.ranks(0, &1.0), ShapeMismatch, "rank 1");
    assert_refused(QuantileResource::load(&[]), CorruptData, "");
    resource.set_boundaries([&[1.0], &[2.0]], Rule::UpperEdge)?;
    assert_refused(resource.bucketize::<u8>(&View::from(&1.0)), ShapeMismatch, "rank 2");
    assert_refused(
        resource.bucketizer()?.bucketize_row(&[1.0; 2], &mut [0u8]),
        ShapeMismatch,
        "ids",
    );
    assert_eq!(OutOfRange.name(), "GBT_OUT_OF_RANGE");
    Ok(())
}

#[test]
fn an_error_names_its_row_and_feature() -> Result<()> {
    let resource = QuantileResource::new(2)?;
    let table = View::matrix(&[1.0; 6], 3, 2)?;
    let error = resource.add(&table.weighted(&[1.0, 1.0, -1.0])).unwrap_err();
    assert_eq!((error.row(), error.feature()), (Some(2), None));

    // No type holds both 0.5 and the largest integer.
    resource.add(&View::matrix(&[1.0, 0.5], 1, 2)?)?;
    let error = resource.add(&View::matrix(&[1, i64::MAX], 1, 2)?).unwrap_err();
    assert_eq!(error.feature(), Some(1));

    for error in [resource.bucketizer().unwrap_err(), table.untyped().typed::<u8>().unwrap_err()] {
        assert_eq!((error.row(), error.feature()), (None, None));
    }
    Ok(())
}

#[test]
fn weights_may_have_each_shape() -> Result<()> {
    let (column, each) = ([View::from(&[1, 2, 3])], [1.0, 2.0, 3.0]);
    for weights in [(&2.0).into(), (&[2.0]).into(), (&each).into(), View::matrix(&each, 3, 1)?] {
        let resource = QuantileResource::new(1)?;
        resource.add(&column.weighted::<f64>(weights))?;
        assert_eq!(resource.stats(0)?.total_weight, 6.0);
    }
    Ok(())
}

#[test]
fn one_call_fits_as_a_resource_does() -> Result<()> {
    let values = scrambled(6000);
    let table = View::matrix(&values, 3000, 2)?;
    let options = QuantileOptions::new().epsilon(0.01).missing_id(77).feature_names(["a", "b"]);
    let cuts = Cuts::per_feature(&[3, 9]).mode(CutMode::Quantiles);
    let expected = QuantileResource::with_options(2, &options)?.fit(&table, cuts)?;
    assert_eq!(Bucketizer::fit_with(&table, cuts, &options)?.save()?, expected.save()?);
    let expected = QuantileResource::new(2)?.fit(&table, 16)?;
    assert_eq!(Bucketizer::fit(&table, 16)?.save()?, expected.save()?);
    Ok(())
}

#[test]
fn cuts_lie_midway_unless_observed() -> Result<()> {
    let table = [View::from(&[1.0, 2.0, 101.0, 200.0])];
    assert_eq!(Bucketizer::fit(&table, 2)?.boundaries::<f64>(0)?, [51.5, 200.0]);
    let observed = Bucketizer::fit(&table, Cuts::new(2).mode(CutMode::Observed))?;
    assert_eq!(observed.boundaries::<f64>(0)?, [2.0, 200.0]);
    Ok(())
}

#[test]
fn each_of_many_threads_gets_its_own_fit() -> Result<()> {
    let resource = &QuantileResource::new(1)?;
    thread::scope(|scope| {
        for own in 0..4i64 {
            scope.spawn(move || {
                for _ in 0..5000 {
                    let bucketizer = resource.fit(&[View::from(&[own])], 2).unwrap();
                    assert_eq!(bucketizer.boundaries::<i64>(0).unwrap(), [own]);
                }
            });
        }
    });
    Ok(())
}

#[test]
fn clones_outlive_a_reset_and_their_originals() -> Result<()> {
    let resource = QuantileResource::with_options(1, &QuantileOptions::new().feature_names(["x"]))?;
    let bucketizer = resource.fit(&[View::from(&[1i64, 2, 3])], 8)?;
    let (before, clone) = (resource.save()?, resource.try_clone()?);
    resource.reset()?;
    assert_eq!((resource.stats(0)?.rows, resource.find_feature("x")), (0, Some(0)));
    assert_eq!(resource.bucketizer()?.save()?, bucketizer.save()?);

    let shared = bucketizer.clone();
    assert!(std::ptr::eq(shared.boundaries::<i64>(0)?, bucketizer.boundaries(0)?));
    drop((resource, bucketizer));
    assert_eq!((clone.save()?, shared.boundaries::<i64>(0)?), (before, &[1, 2, 3][..]));
    Ok(())
}

#[test]
fn threads_share_a_resource() -> Result<()> {
    let (values, resource) = (scrambled(1000), QuantileResource::new(1)?);
    let work = || {
        resource.add(&[View::from(&values)])?;
        resource.flush(10)?;
        resource.bucketize::<u8>(&[View::from(&values)]).map(drop)
    };
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..25).try_for_each(|_| work()).unwrap());
        }
    });
    resource.merge(&resource)?;
    assert_eq!(resource.stats(0)?.rows, 200_000);
    Ok(())
}

#[test]
fn a_summary_can_be_rebuilt_from_its_parts() -> Result<()> {
    let resource = QuantileResource::new(1)?;
    resource.add(&[View::from(&[0.5, f64::NAN, 0.5, 0.1])])?;
    let (before, summaries) = (resource.stats(0)?, resource.flush_summaries()?);
    let old = summaries.as_slice()[0];
    let new = Summary::new(old.values(), old.ranks()).with_rows(old.rows(), old.missing_rows());
    resource.add_summaries(&[new.with_rounding(old.rounding())])?;
    assert_eq!((before.rows, before.missing_rows, before.min), (4, 1, Some(Value::F64(0.1))));
    assert_eq!(resource.stats(0)?, before);
    Ok(())
}

#[test]
fn sparse_forms_match_the_dense_table() -> Result<()> {
    let csr = SparseMatrix::csr([3, 2], &[0, 1, 1, 3], &[0i64, 1, 0], &[7.0f32, -1.0, 9.0]);
    let csc = SparseMatrix::csc([3, 2], &[0usize, 2, 3], &[0usize, 2, 2], &[7.0f32, 9.0, -1.0]);
    for (missing, absent) in [(false, 0.0), (true, f32::NAN)] {
        let dense = Tensor::new(vec![7.0, absent, absent, absent, 9.0, -1.0], &[3, 2])?;
        let expected: Tensor<u8> = QuantileResource::new(2)?.fit(&dense, 8)?.bucketize(&dense)?;
        for (matrix, places) in [(csr, [0, 5, 4]), (csc, [0, 4, 5])] {
            let matrix = matrix.absent_is_missing(missing);
            let bucketizer = QuantileResource::new(2)?.fit(&matrix, 8)?;
            assert_eq!(bucketizer.bucketize(&matrix)?, expected);
            let (mut stored, mut absent) = ([9u8; 3], [9; 2]);
            bucketizer.bucketize_sparse_into(&matrix, &mut stored, &mut absent)?;
            assert_eq!((stored, &absent[..]), (places.map(|i| expected[i]), &expected[2..4]));
        }
    }
    let resource = QuantileResource::new(2)?;
    let add = |offsets: &[usize], index| {
        resource.add(&SparseMatrix::csr([1, 2], offsets, &[index], &[1.0]))
    };
    assert_refused(add(&[0, 1], usize::MAX), OutOfRange, "indices");
    assert_refused(add(&[0, 2], 0), InvalidArgument, "offsets");
    assert_refused(add(&[], 0), ShapeMismatch, "offsets");
    Ok(())
}

#[test]
fn exact_mode_over_workers_equals_a_full_sort() -> Result<()> {
    let (values, options) = (scrambled(20_000), QuantileOptions::new().exact(true));
    let cuts = Cuts::new(11).mode(CutMode::Quantiles);
    let driver = QuantileResource::with_options(1, &options)?;
    loop {
        let start = driver.try_clone()?;
        for shard in values.chunks(7000) {
            let worker = start.try_clone()?;
            worker.add(&[View::from(shard)])?;
            driver.merge(&worker)?;
        }
        driver.flush(cuts)?;
        if !driver.needs_pass() {
            break;
        }
    }
    let at_once = Bucketizer::fit_with(&[View::from(&values)], cuts, &options)?;
    let mut sorted = values.clone();
    sorted.sort_by(f32::total_cmp);
    let expected: Vec<_> = (0..11).map(|i| sorted[(i * 2000).min(19_999)]).collect();
    assert_eq!(driver.bucketizer()?.boundaries::<f32>(0)?, expected);
    assert_eq!(at_once.boundaries::<f32>(0)?, expected);
    Ok(())
}
