//! Fits a table with text and gaps, and prints the bucket ids of its rows.

use gbtkit::{Bucketizer, Column};

fn main() -> gbtkit::Result<()> {
    let table = [
        Column::text(&[Some("SFO"), Some("JFK"), Some("SFO"), None]).name("origin"),
        Column::new(&[-4.0, f64::NAN, 25.0, 90.0]).name("delay"),
    ];
    let ids = Bucketizer::fit(&table, 255)?.bucketize::<u8>(&table)?;
    println!("{:?}", ids.into_vec());
    Ok(())
}
