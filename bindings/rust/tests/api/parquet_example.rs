//! Runs examples/rust/parquet_table.rs on a small file.

#[expect(dead_code, reason = "its main only reads the arguments")]
#[path = "../../../../examples/rust/parquet_table.rs"]
mod example;

use std::fs::{self, File};
use std::path::Path;
use std::sync::Arc;

use arrow_array::{
    ArrayRef, Decimal128Array, Int64Array, RecordBatch, StringViewArray, TimestampMillisecondArray,
};
use gbtkit::Bucketizer;
use parquet::arrow::ArrowWriter;

#[test]
fn a_parquet_file_becomes_a_model_that_serves_a_row() -> Result<(), Box<dyn std::error::Error>> {
    let hours = [-1, 0, 1, 1].map(|hour| (1_370_062_800 + 3600 * hour) * 1000);
    let columns: [(_, ArrayRef); 4] = [
        (
            "fare",
            Arc::new(
                Decimal128Array::from(vec![150, 99, 99, 150]).with_precision_and_scale(15, 2)?,
            ),
        ),
        ("carrier", Arc::new(StringViewArray::from(vec!["AA", "UA", "AA", "DL"]))),
        ("dep_delay", Arc::new(Int64Array::from(vec![Some(12), None, Some(-3), Some(40)]))),
        (
            "time_hour",
            Arc::new(TimestampMillisecondArray::from(hours.to_vec()).with_timezone("UTC")),
        ),
    ];
    let batch = RecordBatch::try_from_iter(columns)?;
    let [table, model] = ["flights.parquet", "flights.bin"]
        .map(|name| Path::new(env!("CARGO_TARGET_TMPDIR")).join(name));
    let mut writer = ArrowWriter::try_new(File::create(&table)?, batch.schema(), None)?;
    writer.write(&batch)?;
    writer.close()?;

    assert_eq!(example::fit_and_serve(&table, &model)?, [2, 2, 1, 1]);
    let ids = Bucketizer::load(&fs::read(model)?)?.bucketize::<u8>(&batch)?;
    assert_eq!(*ids, [[1, 0, 1, 0], [0, 2, 3, 1], [0, 0, 0, 2], [1, 1, 2, 2]].concat());
    Ok(())
}
