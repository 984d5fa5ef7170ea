//! `parquet_table TABLE MODEL` fits every column of a Parquet file, saves the model, and serves one
//! row of the flights table from the saved file.

use std::error::Error;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use gbtkit::{Bucketizer, QuantileResource, Scalar};
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;

/// Returns the ids of the row.
pub fn fit_and_serve(table: &Path, model: &Path) -> Result<Vec<i32>, Box<dyn Error>> {
    let reader = ParquetRecordBatchReaderBuilder::try_new(File::open(table)?)?;
    let resource = QuantileResource::new(reader.schema().fields().len())?;
    resource.try_add_all(reader.with_batch_size(65_536).build()?)?;
    resource.flush(255)?;
    fs::write(model, resource.bucketizer()?.save()?)?;

    let server = Bucketizer::load(&fs::read(model)?)?;
    println!("{server}");
    let ids = server.bucketize_named_row([
        ("carrier", Scalar::from("UA")),
        ("dep_delay", 12.into()),
        ("time_hour", (UNIX_EPOCH + Duration::from_secs(1_370_062_800)).into()),
    ])?;
    Ok(ids)
}

fn main() -> Result<(), Box<dyn Error>> {
    let paths: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [table, model] = &paths[..] else { return Err("expected TABLE MODEL".into()) };
    println!("ids: {:?}", fit_and_serve(table, model)?);
    Ok(())
}
