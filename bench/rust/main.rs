//! Times jobs through the Rust binding. The protocol is in ../README.md.

#[path = "../../bindings/rust/tests/api/heap.rs"]
mod heap;
mod job;
mod table;

use std::{io, iter};

use gbtkit::{
    CopyOptions, Element, QuantileOptions, QuantileResource, Slice, SparseMatrix, Variable, View,
    ViewMut,
};
use job::{Job, Result, buffer};

fn main() -> io::Result<()> {
    for line in io::stdin().lines() {
        match run(&Job::new(&line?)) {
            Ok(reply) => println!("{reply}\ttarget={}", gbtkit::simd_target()),
            Err(error) => println!("error={error}"),
        }
    }
    Ok(())
}

fn run(job: &Job<'_>) -> Result<String> {
    match (job.text("job"), job.text("dtype")) {
        ("assign", "float32") => assign(job, f32::from_ne_bytes, f32::to_ne_bytes),
        ("assign", "uint8") => assign(job, u8::from_ne_bytes, u8::to_ne_bytes),
        ("fit-bucketize-sparse", _) => sparse(job),
        _ => table::run(job),
    }
}

fn assign<T: Element, const N: usize>(
    job: &Job<'_>,
    decode: fn([u8; N]) -> T,
    encode: fn(T) -> [u8; N],
) -> Result<String> {
    let shape: Vec<usize> =
        job.text("shape").split(' ').map(|extent| Ok(extent.parse()?)).collect::<Result<_>>()?;
    let (mut tensor, elements) = (job.read("tensor", decode)?, job.read("value", decode)?);
    let slice: Slice = job.get("index")?;
    let value = View::new(&elements, &slice.shape(&shape)?)?;
    let options = CopyOptions::new().max_threads(job.get("threads")?);
    let variable = Variable::wrap(ViewMut::new(&mut tensor, &shape)?)?;
    let (reply, ()) = job.time(|| variable.assign_with(&slice, value, options))?;
    drop(variable);
    job.write("result", &tensor.into_iter().flat_map(encode).collect::<Vec<_>>())?;
    Ok(reply)
}

fn sparse(job: &Job<'_>) -> Result<String> {
    let (features, buckets, threads): (usize, usize, usize) =
        (job.get("features")?, job.get("buckets")?, job.get("threads")?);
    let offsets = job.read("offsets", i32::from_ne_bytes)?;
    let indices = job.read("indices", i32::from_ne_bytes)?;
    let values = job.read("values", f32::from_ne_bytes)?;
    let matrix = SparseMatrix::csr([job.get("rows")?, features], &offsets, &indices, &values);
    let options = QuantileOptions::new().max_threads(threads);
    let (mut stored, mut absent) = (buffer(iter::repeat_n(0u8, values.len())), vec![0u8; features]);
    let (reply, bucketizer) = job.time(|| {
        let resource = QuantileResource::with_options(features, &options)?;
        resource.add(&matrix)?;
        resource.flush(buckets)?;
        let mut bucketizer = resource.bucketizer()?;
        bucketizer.set_max_threads(threads);
        bucketizer.bucketize_sparse_into(&matrix, &mut stored, &mut absent)?;
        Ok(bucketizer)
    })?;
    job.write_boundaries(&bucketizer)?;
    job.write("stored_ids", &stored)?;
    job.write("absent_ids", &absent)?;
    Ok(reply)
}
