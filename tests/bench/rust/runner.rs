//! Times jobs through the Rust binding. The protocol is in ../README.md.

#[path = "../../../bindings/rust/tests/api/heap.rs"]
mod heap;

use std::collections::HashMap;
use std::str::FromStr;
use std::time::Instant;
use std::{fs, io};

use gbtkit::{
    Batch, Bucketizer, CopyOptions, CutMode, Cuts, Element, QuantileOptions, QuantileResource,
    Slice, SparseMatrix, Variable, View, ViewMut,
};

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

    fn read<T, const N: usize>(&self, name: &str, decode: fn([u8; N]) -> T) -> Result<Vec<T>> {
        Ok(fs::read(self.get::<String>(name)?)?.as_chunks().0.iter().copied().map(decode).collect())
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
    let seconds = match (job.0.get("job").copied(), job.0.get("dtype").copied()) {
        (Some("assign"), Some("float32")) => assign(job, f32::from_ne_bytes, f32::to_ne_bytes)?,
        (Some("assign"), Some("uint8")) => assign(job, u8::from_ne_bytes, u8::to_ne_bytes)?,
        (Some("fit-bucketize-sparse"), _) => sparse(job)?,
        (Some("exact"), _) => exact(job)?,
        _ => return on_table(job),
    };
    Ok(format!("seconds={seconds}"))
}

fn assign<T: Element, const N: usize>(
    job: &Job<'_>,
    decode: fn([u8; N]) -> T,
    encode: fn(T) -> [u8; N],
) -> Result<f64> {
    let extents: String = job.get("shape")?;
    let shape: Vec<usize> =
        extents.split(' ').map(|extent| Ok(extent.parse()?)).collect::<Result<_>>()?;
    let (mut tensor, elements) = (job.read("tensor", decode)?, job.read("value", decode)?);
    let slice: Slice = job.get("index")?;
    let value = View::new(&elements, &slice.shape(&shape)?)?;
    let options = CopyOptions::new().max_threads(job.get("threads")?);
    let variable = Variable::wrap(ViewMut::new(&mut tensor, &shape)?)?;
    let seconds = job.time(|| variable.assign_with(&slice, value, options))?;
    drop(variable);
    job.write("result", &tensor.into_iter().flat_map(encode).collect::<Vec<_>>())?;
    Ok(seconds)
}

fn sparse(job: &Job<'_>) -> Result<f64> {
    let (features, buckets, threads): (usize, usize, usize) =
        (job.get("features")?, job.get("buckets")?, job.get("threads")?);
    let offsets = job.read("offsets", i32::from_ne_bytes)?;
    let indices = job.read("indices", i32::from_ne_bytes)?;
    let values = job.read("values", f32::from_ne_bytes)?;
    let matrix = SparseMatrix::csr([job.get("rows")?, features], &offsets, &indices, &values);
    let options = QuantileOptions::new().max_threads(threads);
    let (mut stored, mut absent, mut last) = (vec![0u8; values.len()], vec![0u8; features], None);
    let seconds = job.time(|| {
        let resource = QuantileResource::with_options(features, &options)?;
        resource.add(&matrix)?;
        resource.flush(buckets)?;
        let bucketizer = last.insert(resource.bucketizer()?);
        bucketizer.set_max_threads(threads);
        bucketizer.bucketize_sparse_into(&matrix, &mut stored[..], &mut absent[..])
    })?;
    write_boundaries(job, &last.ok_or("nothing was fitted")?)?;
    job.write("stored_ids", &stored)?;
    job.write("absent_ids", &absent)?;
    Ok(seconds)
}

fn exact(job: &Job<'_>) -> Result<f64> {
    let (features, values) = (job.get("features")?, job.read("values", f32::from_ne_bytes)?);
    let table = View::matrix(&values, job.get("rows")?, features)?;
    let options = QuantileOptions::new().exact(true).max_threads(job.get("threads")?);
    let (cuts, mut last) = (Cuts::new(job.get("buckets")?).mode(CutMode::Quantiles), None);
    let seconds = job.time(|| {
        last = Some(QuantileResource::with_options(features, &options)?.fit(&table, cuts)?);
        Ok(())
    })?;
    write_boundaries(job, &last.ok_or("nothing was fitted")?)?;
    Ok(seconds)
}

fn on_table(job: &Job<'_>) -> Result<String> {
    let (rows, features, buckets): (usize, usize, usize) =
        (job.get("rows")?, job.get("features")?, job.get("buckets")?);
    let values = job.read("values", f32::from_ne_bytes)?;
    let is_weighted = !job.get::<String>("weights")?.is_empty();
    let weights = is_weighted.then(|| job.read("weights", f32::from_ne_bytes)).transpose()?;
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
    write_boundaries(job, &resource.bucketizer()?)?;
    write_quantiles(job, &resource, buckets)?;
    Ok(format!("seconds={seconds}{extra}"))
}

fn write_boundaries(job: &Job<'_>, bucketizer: &Bucketizer) -> Result<()> {
    let (buckets, mut boundaries) = (job.get("buckets")?, vec![]);
    for feature in 0..bucketizer.num_features() {
        let edges = bucketizer.boundaries::<f32>(feature)?;
        let padded =
            (0..buckets).map(|i: usize| edges.get(i).map_or(f64::NAN, |&edge| edge.into()));
        boundaries.extend(padded.flat_map(f64::to_ne_bytes));
    }
    job.write("boundaries", &boundaries)
}

fn write_quantiles(job: &Job<'_>, resource: &QuantileResource, buckets: usize) -> Result<()> {
    let fractions: Vec<f64> = (1..buckets).map(|i| i as f64 / buckets as f64).collect();
    let mut quantiles = vec![];
    for feature in 0..resource.num_features() {
        let values = resource.quantiles(feature, &fractions)?;
        quantiles.extend(values.iter().flat_map(|value| value.to_f64().to_ne_bytes()));
    }
    job.write("quantiles", &quantiles)
}
