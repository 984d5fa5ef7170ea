//! One program holds all of these tests, as linking costs more than they do.

#[cfg(feature = "dlpack")]
mod declarations;
mod description;
mod drift;
#[cfg(feature = "arrow")]
mod every_arrow_type;
mod export;
mod features;
mod heap;
mod interop;
mod memory;
#[cfg(feature = "arrow")]
mod parquet_example;
mod quantile;
mod rows;
mod rules;
mod tensor;
mod text;
mod transaction;

use std::fmt::Debug;

use gbtkit::{ErrorCode, Result};

#[track_caller]
fn assert_refused<T: Debug>(result: Result<T>, code: ErrorCode, words: &str) {
    let error = result.expect_err("the call must be refused");
    assert!(error.code() == code && error.to_string().contains(words), "{error:?}");
}
