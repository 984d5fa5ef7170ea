//! Fits buckets to a table, serves one row from the saved boundaries, and fits again in batches.
//! Then fits and serves named columns, with text and rules.

use gbtkit::{Bucketizer, Column, FeatureSpec, QuantileOptions, QuantileResource, Tensor, View};

fn main() -> gbtkit::Result<()> {
    // Four rows of age and income.
    let values = [23.0, 31e3, 35.0, 58e3, 47.0, f32::NAN, 61.0, 44e3];
    let (rows, features) = (4, 2);

    let table = View::matrix(&values, rows, features)?;
    let bucketizer = Bucketizer::fit(&table, 255)?;
    let ids: Tensor<u8> = bucketizer.bucketize(&table)?;

    println!("ids: {:?}", &ids[..]);
    assert_eq!(*ids, [0, 0, 1, 2, 2, 3, 3, 1]);

    let saved = bucketizer.save()?;
    let server = Bucketizer::load(&saved)?;
    let mut row_ids = [0u8; 2];
    server.bucketize_row(&[45.0, 55e3], &mut row_ids)?;

    println!("one row: {row_ids:?}");
    assert_eq!(row_ids, [2, 2]);

    let resource = QuantileResource::new(features)?;
    for batch in values.chunks(2 * features) {
        resource.add(&View::matrix(batch, 2, features)?)?;
    }
    resource.flush(255)?;
    let streamed = resource.bucketizer()?;

    assert_eq!(streamed.bucketize(&table)?, ids);

    let table = [
        Column::text(&["SFO", "JFK", "SFO", "NA"]).name("city"),
        Column::new(&[-4, 3, 25, 90]).name("delay"),
    ];
    let specs = [
        FeatureSpec::named("city").missing_values(["NA"]),
        FeatureSpec::named("delay").forced_cuts([0]),
    ];
    let model = Bucketizer::fit_with(&table, 2, &QuantileOptions::new().specs(specs))?;

    let layout = model.row_layout(["delay", "city"])?;
    let mut ids = [0; 2];
    layout.bucketize_row(&[7.into(), "SFO".into()], &mut ids)?;

    assert_eq!(ids, [0, 1]);
    Ok(())
}
