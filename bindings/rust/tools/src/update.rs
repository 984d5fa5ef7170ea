//! The cases that add, gather and scatter. Each runs on a view and on a variable.

use gbtkit::{CopyOptions, Element, RowIndex, Tensor, Variable};
use num_complex::Complex;
use serde_json::Value;

use crate::Result;
use crate::compare::{expect, same};
use crate::json::{FromJson, field, optional};

pub fn check(case: &Value) -> Result<()> {
    match field::<String>(case, "dtype")?.as_str() {
        "bool" => check_as::<bool>(case),
        "int8" => check_as::<i8>(case),
        "int16" => check_as::<i16>(case),
        "int32" => check_as::<i32>(case),
        "int64" => check_as::<i64>(case),
        "uint8" => check_as::<u8>(case),
        "uint16" => check_as::<u16>(case),
        "uint32" => check_as::<u32>(case),
        "uint64" => check_as::<u64>(case),
        "float16" => check_as::<half::f16>(case),
        "bfloat16" => check_as::<half::bf16>(case),
        "float32" => check_as::<f32>(case),
        "float64" => check_as::<f64>(case),
        "complex64" => check_as::<Complex<f32>>(case),
        "complex128" => check_as::<Complex<f64>>(case),
        dtype => Err(format!("unknown dtype {dtype}").into()),
    }
}

fn hex(case: &Value, name: &str) -> Result<Vec<u8>> {
    let text: String = field(case, name)?;
    let pairs = text.as_bytes().chunks(2);
    pairs.map(|pair| Ok(u8::from_str_radix(str::from_utf8(pair)?, 16)?)).collect()
}

fn tensor<T: Element>(case: &Value, bytes: &str, shape: &str) -> Result<Tensor<T>> {
    let bytes = hex(case, bytes)?;
    if T::DTYPE == bool::DTYPE && bytes.iter().any(|&byte| byte > 1) {
        return Err("a bool is neither 0 nor 1".into());
    }
    let chunks = bytes.chunks_exact(size_of::<T>());
    // SAFETY: each chunk has the size of a `T`, and any bits are a number.
    let elements = chunks.map(|chunk| unsafe { chunk.as_ptr().cast::<T>().read_unaligned() });
    Ok(Tensor::new(elements.collect(), &field::<Vec<usize>>(case, shape)?)?)
}

fn bytes_of<T: Element>(elements: &[T]) -> &[u8] {
    // SAFETY: no element type has padding.
    unsafe { std::slice::from_raw_parts(elements.as_ptr().cast(), size_of_val(elements)) }
}

fn check_as<T: Element>(case: &Value) -> Result<()> {
    let narrow = optional::<String>(case, "indices_dtype")?.is_some_and(|dtype| dtype == "int32");
    let run = if narrow { run::<T, i32> } else { run::<T, i64> };
    let before = tensor::<T>(case, "bytes", "shape")?;
    let mut refusals = Vec::new();
    for on_variable in [false, true] {
        let mut after = before.clone();
        match run(case, &mut after, on_variable) {
            Ok(()) => {
                expect(case, "result_shape", after.shape())?;
                same("result_bytes", bytes_of(&after), &hex(case, "result_bytes")?)?;
            }
            Err(error) if error.is::<gbtkit::Error>() => {
                same("the tensor after a refusal", bytes_of(&after), bytes_of(&before))?;
                refusals.push(error);
            }
            Err(error) => return Err(error),
        }
    }
    match refusals.len() {
        0 => Ok(()),
        1 => Err("a refusal was not shared".into()),
        _ => Err(refusals.remove(0)),
    }
}

/// A gather replaces `target` with its result.
fn run<T: Element, I: RowIndex + FromJson>(
    case: &Value,
    target: &mut Tensor<T>,
    on_variable: bool,
) -> Result<()> {
    macro_rules! write_either {
        ($($call:tt)*) => {
            if on_variable { Variable::wrap(target)?.$($call)* } else { target.view_mut().$($call)* }
        };
    }
    let options = CopyOptions::new().broadcast(optional(case, "broadcast")?.unwrap_or(false));
    let value = || tensor::<T>(case, "value_bytes", "value_shape");
    let op = field::<String>(case, "op")?;
    if op == "add" {
        let slice = field::<String>(case, "index")?.parse()?;
        return Ok(match optional::<String>(case, "source_index")? {
            Some(source) => write_either!(add_within_with(&slice, &source.parse()?, options)),
            None => write_either!(add_with(&slice, &value()?, options)),
        }?);
    }
    let shape: Vec<usize> = field(case, "indices_shape")?;
    let indices = Tensor::<I>::new(field(case, "indices")?, &shape)?;
    match op.as_str() {
        "scatter" => write_either!(scatter_with(&indices, &value()?, options))?,
        "scatter_add" => write_either!(scatter_add_with(&indices, &value()?, options))?,
        _ if on_variable => *target = Variable::wrap(&mut target.clone())?.gather(&indices)?,
        _ => *target = target.view().gather(&indices)?,
    }
    Ok(())
}
