//! One request of the protocol, its files and the clock.

use std::collections::HashMap;
use std::ffi::{c_int, c_void};
use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::str::FromStr;
use std::time::Instant;

use gbtkit::Bucketizer;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub struct Job<'a>(HashMap<&'a str, &'a str>);

impl<'a> Job<'a> {
    pub fn new(line: &'a str) -> Self {
        Self(line.split('\t').filter_map(|field| field.split_once('=')).collect())
    }

    pub fn text(&self, name: &str) -> &str {
        self.0.get(name).unwrap_or(&"")
    }

    pub fn get<T: FromStr>(&self, name: &str) -> Result<T> {
        self.text(name).parse().map_err(|_| format!("the job has no valid {name}").into())
    }

    pub fn read<T, const N: usize>(&self, name: &str, decode: fn([u8; N]) -> T) -> Result<Vec<T>> {
        // A whole copy, once freed, would leave small pages for the next buffer.
        let mut file = BufReader::new(File::open(self.text(name))?);
        let (count, mut bytes) = (file.get_ref().metadata()?.len() as usize / N, [0; N]);
        Ok(buffer((0..count).map(|_| {
            file.read_exact(&mut bytes).expect("the file has this many items");
            decode(bytes)
        })))
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        Ok(fs::write(format!("{}/{name}", self.text("out")), bytes)?)
    }

    pub fn write_boundaries(&self, bucketizer: &Bucketizer) -> Result<()> {
        let (buckets, mut boundaries) = (self.get("buckets")?, vec![]);
        for feature in 0..bucketizer.num_features() {
            let mut padded: Vec<f64> = match bucketizer.boundaries::<f32>(feature) {
                Ok(edges) => edges.iter().map(|&edge| edge.into()).collect(),
                Err(_) => bucketizer.boundaries(feature)?.to_vec(),
            };
            padded.resize(buckets, f64::NAN);
            boundaries.extend(padded.into_iter().flat_map(f64::to_ne_bytes));
        }
        self.write("boundaries", &boundaries)
    }

    /// The reply's field for the fastest repeat, and what the last one made.
    pub fn time<T>(&self, mut body: impl FnMut() -> gbtkit::Result<T>) -> Result<(String, T)> {
        let (budget, began) = (self.get("budget")?, Instant::now());
        let mut start = began;
        let mut made = body()?;
        let mut best = start.elapsed();
        loop {
            start = Instant::now();
            drop(made);
            made = body()?;
            best = best.min(start.elapsed());
            if began.elapsed().as_secs_f64() >= budget {
                return Ok((format!("seconds={}", best.as_secs_f64()), made));
            }
        }
    }
}

/// Collects items in the kind of memory that NumPy gives an array of their size.
pub fn buffer<T>(items: impl ExactSizeIterator<Item = T>) -> Vec<T> {
    const MADV_HUGEPAGE: c_int = 14;
    unsafe extern "C" {
        fn madvise(address: *mut c_void, size: usize, advice: c_int) -> c_int;
    }
    let mut buffer = Vec::<T>::with_capacity(items.len());
    let (first, size) = (buffer.as_mut_ptr().cast::<c_void>(), items.len() * size_of::<T>());
    if cfg!(target_os = "linux") && size >= 4 << 20 {
        let to_page = first.addr().wrapping_neg() % 4096;
        // SAFETY: this advice changes no contents.
        unsafe { madvise(first.wrapping_byte_add(to_page), size - to_page, MADV_HUGEPAGE) };
    }
    buffer.extend(items);
    buffer
}
