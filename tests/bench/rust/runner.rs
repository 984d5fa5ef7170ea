//! Times the table jobs through the Rust binding. The protocol is in ../README.md.

#[path = "../../../bindings/rust/tests/api/heap.rs"]
mod heap;

use std::collections::HashMap;
use std::str::FromStr;
use std::time::Instant;
use std::{fs, io};

use gbtkit::{Batch, QuantileOptions, QuantileResource, View, ViewMut};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> io::Result<()> {
    for line in io::stdin().lines() {
        let line = line?;
        match run(&Job(line.split('\t').filter_map(|field| field.split_once('=')).collect())) {
            Ok(reply) => println!("{reply}\ttarget={}", gbtkit::simd_target()),
            Err(error) => println!("error={error}"),
        }
    }
    Ok(())
}

struct Job<'a>(HashMap<&'a str, &'a str>);

impl Job<'_> {
    fn get<T: FromStr>(&self, name: &str) -> Result<T> {
        let value = self.0.get(name).and_then(|text| text.parse().ok());
        value.ok_or_else(|| format!("the job has no valid {name}").into())
    }

    fn read(&self, name: &str) -> Result<Option<Vec<f32>>> {
        let path: String = self.get(name)?;
        if path.is_empty() {
            return Ok(None);
        }
        Ok(Some(fs::read(path)?.as_chunks().0.iter().copied().map(f32::from_ne_bytes).collect()))
    }

    fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        Ok(fs::write(format!("{}/{name}", self.get::<String>("out")?), bytes)?)
    }

    /// The fastest repeat, in seconds.
    fn time(&self, mut body: impl FnMut() -> gbtkit::Result<()>) -> Result<f64> {
        let (budget, began) = (self.get("budget")?, Instant::now());
        let (mut best, mut repeats) = (f64::INFINITY, 0);
        while repeats < 2 || began.elapsed().as_secs_f64() < budget {
            let start = Instant::now();
            body()?;
            best = best.min(start.elapsed().as_secs_f64());
            repeats += 1;
        }
        Ok(best)
    }
}

fn run(job: &Job<'_>) -> Result<String> {
    let (rows, features, buckets): (usize, usize, usize) =
        (job.get("rows")?, job.get("features")?, job.get("buckets")?);
    let (values, weights) = (job.read("values")?.ok_or("no values")?, job.read("weights")?);
    let by_rows = job.get::<String>("layout")? == "rows";
    let strides = if by_rows { [features as isize, 1] } else { [1, rows as isize] };
    let table = View::strided(&values, 0, &[rows, features], &strides)?;
    let options =
        QuantileOptions::new().epsilon(job.get("epsilon")?).max_threads(job.get("threads")?);
    let mut ids = vec![0u8; values.len()];

    let sketch = || {
        let resource = QuantileResource::with_options(features, &options)?;
        match &weights {
            Some(weights) => resource.add(&table.weighted(weights))?,
            None => resource.add(&table)?,
        }
        resource.flush(buckets).map(|()| resource)
    };
    let mut bucketize = |resource: &QuantileResource| {
        resource.bucketize_into(&table, ViewMut::strided(&mut ids, 0, &[rows, features], &strides)?)
    };

    let (name, mut resource, mut extra) = (job.get::<String>("job")?, sketch()?, String::new());
    let seconds = match name.as_str() {
        "sketch" => job.time(|| sketch().map(|fitted| resource = fitted))?,
        "fit-bucketize" => job.time(|| {
            resource = sketch()?;
            bucketize(&resource)
        })?,
        "bucketize" if job.get::<usize>("batch_rows")? != 1 => job.time(|| bucketize(&resource))?,
        "bucketize" => {
            let bucketizer = resource.bucketizer()?;
            let mut serve = || {
                let mut requests = values.chunks(features).zip(ids.chunks_mut(features));
                requests.try_for_each(|(row, ids)| bucketizer.bucketize_row(row, ids))
            };
            let seconds = job.time(&mut serve)?;
            let allocations = heap::allocations_in(|| serve().expect("it worked just now"));
            extra = format!("\tallocations={}", allocations as f64 / rows as f64);
            seconds
        }
        _ => return Err(format!("unknown job {name}").into()),
    };
    job.write("ids", &ids)?;
    write_cuts(job, &resource, buckets)?;
    Ok(format!("seconds={seconds}{extra}"))
}

fn write_cuts(job: &Job<'_>, resource: &QuantileResource, buckets: usize) -> Result<()> {
    let fractions: Vec<f64> = (1..buckets).map(|i| i as f64 / buckets as f64).collect();
    let (bucketizer, mut boundaries, mut quantiles) = (resource.bucketizer()?, vec![], vec![]);
    for feature in 0..resource.num_features() {
        let list = bucketizer.boundaries::<f32>(feature)?;
        let padded = (0..buckets).map(|i| list.get(i).map_or(f64::NAN, |&edge| edge.into()));
        boundaries.extend(padded.flat_map(f64::to_ne_bytes));
        let values = resource.quantiles(feature, &fractions)?;
        quantiles.extend(values.iter().flat_map(|value| value.to_f64().to_ne_bytes()));
    }
    job.write("boundaries", &boundaries)?;
    job.write("quantiles", &quantiles)
}
