//! Fits buckets to a table, then serves one row from the saved boundaries.

use gbtkit::{Bucketizer, QuantileResource, Tensor, View};

fn main() -> gbtkit::Result<()> {
    // Four rows of age and income.
    let values = [23.0, 31e3, 35.0, 58e3, 47.0, f32::NAN, 61.0, 44e3];
    let (rows, features) = (4, 2);

    let table = View::matrix(&values, rows, features)?;
    let resource = QuantileResource::new(features)?;
    resource.add(&table)?;
    resource.flush(255)?;
    let ids: Tensor<u8> = resource.bucketize(&table)?;

    println!("ids: {:?}", &ids[..]);
    assert_eq!(*ids, [0, 0, 1, 2, 2, 3, 3, 1]);

    let saved = resource.bucketizer()?.save()?;
    let bucketizer = Bucketizer::load(&saved)?;
    let mut row_ids = [0u8; 2];
    bucketizer.bucketize_row(&[40.0, 50e3], &mut row_ids)?;

    println!("one row: {row_ids:?}");
    assert_eq!(row_ids, [2, 2]);
    Ok(())
}
