//! The jobs on a dense table.

use std::iter;
use std::sync::Arc;

use arrow_array::{ArrayRef, Float32Array, RecordBatch};
use gbtkit::{Batch, CutMode, Cuts, QuantileOptions, QuantileResource, View, ViewMut, slice};

use crate::heap;
use crate::job::{Job, Result, buffer};

const SHARDS: usize = 16;

pub fn run(job: &Job<'_>) -> Result<String> {
    let (rows, features): (usize, usize) = (job.get("rows")?, job.get("features")?);
    let by_rows = job.text("layout") == "rows";
    let table = Table {
        job,
        rows,
        features,
        buckets: job.get("buckets")?,
        strides: if by_rows { [features as isize, 1] } else { [1, rows as isize] },
        options: QuantileOptions::new()
            .epsilon(job.get("epsilon")?)
            .max_threads(job.get("threads")?),
    };
    if job.text("dtype") == "float64" {
        let values = job.read("values", f64::from_ne_bytes)?;
        return table.time(&View::strided(&values, 0, &[rows, features], &table.strides)?);
    }
    let values = job.read("values", f32::from_ne_bytes)?;
    let matrix = View::strided(&values, 0, &[rows, features], &table.strides)?;
    if job.text("job") == "merge" {
        table.merge(matrix)
    } else if job.text("batch_rows") == "1" {
        table.serve(matrix)
    } else if job.text("layout") == "arrow" {
        table.time(&record_batch(&values, rows)?)
    } else if job.text("weights").is_empty() {
        table.time(&matrix)
    } else {
        table.time(&matrix.weighted(&job.read("weights", f32::from_ne_bytes)?))
    }
}

/// A copy of the columns, with a null for each NaN.
fn record_batch(values: &[f32], rows: usize) -> Result<RecordBatch> {
    let columns = values.chunks(rows).enumerate().map(|(feature, column)| {
        let valid: Vec<_> = column.iter().map(|x| !x.is_nan()).collect();
        let numbers = buffer(column.iter().map(|&x| if x.is_nan() { 0.0 } else { x }));
        let array: ArrayRef = Arc::new(Float32Array::new(numbers.into(), Some(valid.into())));
        (feature.to_string(), array)
    });
    Ok(RecordBatch::try_from_iter(columns)?)
}

struct Table<'a> {
    job: &'a Job<'a>,
    rows: usize,
    features: usize,
    buckets: usize,
    strides: [isize; 2],
    options: QuantileOptions,
}

impl Table<'_> {
    fn time(&self, batch: &impl Batch) -> Result<String> {
        let (job, mut ids) = (self.job, buffer(iter::repeat_n(0u8, self.rows * self.features)));
        let mut output = ViewMut::strided(&mut ids, 0, &[self.rows, self.features], &self.strides)?;
        let fit = || self.flushed(self.sketch(batch)?);
        let (reply, resource) = match job.text("job") {
            "sketch" => job.time(fit)?,
            "bucketize" => {
                let resource = fit()?;
                (job.time(|| resource.bucketize_into(batch, &mut output))?.0, resource)
            }
            "fit-bucketize" => job.time(|| {
                let resource = fit()?;
                resource.bucketize_into(batch, &mut output).map(|()| resource)
            })?,
            "save" => {
                let resource = self.sketch(batch)?;
                let (reply, bytes) = job.time(|| resource.save())?;
                (reply, self.flushed(QuantileResource::load(&bytes)?)?)
            }
            "load" => {
                let bytes = self.sketch(batch)?.save()?;
                let (reply, loaded) = job.time(|| QuantileResource::load(&bytes))?;
                (reply, self.flushed(loaded)?)
            }
            "exact" => return self.exact(batch),
            name => return Err(format!("unknown job {name}").into()),
        };
        if job.text("job").ends_with("bucketize") {
            job.write("ids", &ids)?;
        }
        self.write_results(&resource)?;
        Ok(reply)
    }

    fn exact(&self, batch: &impl Batch) -> Result<String> {
        let options = self.options.clone().exact(true);
        let cuts = Cuts::new(self.buckets).mode(CutMode::Quantiles);
        let (reply, bucketizer) = self
            .job
            .time(|| QuantileResource::with_options(self.features, &options)?.fit(batch, cuts))?;
        self.job.write_boundaries(&bucketizer)?;
        Ok(reply)
    }

    fn merge(&self, matrix: View<'_, f32>) -> Result<String> {
        let start = |shard| self.rows * shard / SHARDS;
        let shards: Vec<_> = (0..SHARDS)
            .map(|shard| self.sketch(&matrix.slice(&slice![start(shard)..start(shard + 1)])?))
            .collect::<gbtkit::Result<_>>()?;
        let (reply, merged) = self.job.time(|| {
            let merged = QuantileResource::with_options(self.features, &self.options)?;
            shards.iter().try_for_each(|shard| merged.merge(shard)).map(|()| merged)
        })?;
        self.write_results(&self.flushed(merged)?)?;
        Ok(reply)
    }

    /// A call for each row.
    fn serve(&self, matrix: View<'_, f32>) -> Result<String> {
        let values = matrix.as_slice().ok_or("the rows are not contiguous")?;
        let bucketizer = self.flushed(self.sketch(&matrix)?)?.bucketizer()?;
        let mut ids = vec![0u8; values.len()];
        let mut serve = || {
            let mut requests = values.chunks(self.features).zip(ids.chunks_mut(self.features));
            requests.try_for_each(|(row, ids)| bucketizer.bucketize_row(row, ids))
        };
        let (reply, ()) = self.job.time(&mut serve)?;
        let allocations = heap::allocations_in(|| serve().expect("it worked just now"));
        self.job.write("ids", &ids)?;
        self.job.write_boundaries(&bucketizer)?;
        Ok(format!("{reply}\tallocations={}", allocations as f64 / self.rows as f64))
    }

    fn sketch(&self, batch: &impl Batch) -> gbtkit::Result<QuantileResource> {
        let resource = QuantileResource::with_options(self.features, &self.options)?;
        resource.add(batch).map(|()| resource)
    }

    fn flushed(&self, resource: QuantileResource) -> gbtkit::Result<QuantileResource> {
        resource.flush(self.buckets).map(|()| resource)
    }

    fn write_results(&self, resource: &QuantileResource) -> Result<()> {
        self.job.write_boundaries(&resource.bucketizer()?)?;
        let fractions: Vec<_> = (1..self.buckets).map(|i| i as f64 / self.buckets as f64).collect();
        let mut quantiles = vec![];
        for feature in 0..self.features {
            let values = resource.quantiles(feature, &fractions)?;
            quantiles.extend(values.iter().flat_map(|value| value.to_f64().to_ne_bytes()));
        }
        self.job.write("quantiles", &quantiles)
    }
}
