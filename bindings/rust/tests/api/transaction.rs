//! Adding many batches, or none.

use std::error::Error as _;
use std::panic::{self, AssertUnwindSafe};
use std::{io, thread};

use gbtkit::ErrorCode::{InvalidArgument, SourceFailed};
use gbtkit::{Batch, QuantileResource, Result, Tensor};

use crate::assert_refused;

fn batch(rows: usize) -> Tensor<f32> {
    Tensor::new(vec![1.0; rows], &[rows, 1]).unwrap()
}

#[test]
fn only_a_commit_changes_the_resource() -> Result<()> {
    let resource = QuantileResource::new(1)?;
    let (kept, dropped) = (resource.begin()?, resource.begin()?);
    kept.add(&batch(1))?;
    dropped.add(&batch(10))?;
    assert_refused(kept.add(&batch(100).weighted(&-1.0)), InvalidArgument, "-1");
    resource.add(&batch(1000))?;
    assert_eq!(resource.stats(0)?.rows, 1000);
    drop(dropped);
    thread::spawn(|| kept.commit()).join().unwrap()?;
    assert_eq!(resource.stats(0)?.rows, 1001);
    Ok(())
}

#[test]
fn a_transaction_may_outlive_its_resource() -> Result<()> {
    let transaction = QuantileResource::new(1)?.begin()?;
    transaction.add(&batch(3))?;
    assert_refused(transaction.add(&batch(1).weighted(&-1.0)), InvalidArgument, "-1");
    transaction.commit()
}

#[test]
fn an_iterator_may_use_the_resource_that_it_feeds() -> Result<()> {
    let resource = QuantileResource::new(1)?;
    let mut seen = Vec::new();
    resource.add_all([10, 0, 20].into_iter().map(|rows| {
        resource.add(&batch(1)).unwrap();
        seen.push(resource.stats(0).unwrap().rows);
        batch(rows)
    }))?;
    assert_eq!((seen, resource.stats(0)?.rows), (vec![1, 2, 3], 33));
    Ok(())
}

#[test]
fn a_source_that_fails_or_panics_adds_nothing() -> Result<()> {
    let resource = QuantileResource::new(1)?;
    resource.add(&batch(5))?;
    let before = resource.save()?;

    let error = resource.try_add_all([Ok(batch(1)), Err(io::Error::other("no disk"))]).unwrap_err();
    assert!(error.source().is_some_and(|source| source.is::<io::Error>()));
    assert_refused(Err::<(), _>(error), SourceFailed, "no disk");
    let weighted = [batch(1).weighted(&1.0), batch(1).weighted(&-1.0)];
    assert_refused(resource.add_all(weighted), InvalidArgument, "-1");
    let panicking = (0..2).map(|i| if i == 0 { batch(1) } else { panic::panic_any(42) });
    let caught = panic::catch_unwind(AssertUnwindSafe(|| resource.add_all(panicking)));
    assert_eq!(caught.unwrap_err().downcast_ref(), Some(&42));
    assert_eq!(resource.save()?, before);
    Ok(())
}
