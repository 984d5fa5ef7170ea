//! Saves, loads and merges sketch files, for the tests that cross languages.

use std::num::NonZero;
use std::{fs, io};

use gbtkit::{QuantileResource, View};

use crate::Result;

pub fn sketch(out: &str, features: &str) -> Result<()> {
    let features = features.parse::<NonZero<usize>>()?.get();
    let mut values: Vec<f32> = Vec::new();
    for word in io::read_to_string(io::stdin())?.split_whitespace() {
        values.push(word.parse()?);
    }
    let resource = QuantileResource::new(features)?;
    resource.add(&View::matrix(&values, values.len() / features, features)?)?;
    Ok(fs::write(out, resource.save()?)?)
}

pub fn merge(out: &str, buckets: &str, first: &str, others: &[String]) -> Result<()> {
    let resource = QuantileResource::load(&fs::read(first)?)?;
    for path in others {
        resource.merge(&QuantileResource::load(&fs::read(path)?)?)?;
    }
    resource.flush(buckets.parse::<usize>()?)?;
    fs::write(out, resource.save()?)?;
    let bucketizer = resource.bucketizer()?;
    for feature in 0..bucketizer.num_features() {
        let texts: Vec<_> = bucketizer.boundaries(feature)?.iter().map(f32::to_string).collect();
        println!("{}", texts.join(" "));
    }
    Ok(())
}
