//! Strings, counts and buffers on their way to and from C.

use std::borrow::Cow;
use std::ffi::{CStr, CString, c_char};
use std::{ptr, slice};

use crate::{Error, ErrorCode, Result, ffi};

/// For a rank or a number of threads, where every huge count means the same.
#[inline]
pub fn saturate(count: usize) -> i32 {
    count.try_into().unwrap_or(i32::MAX)
}

/// For a share or a distance, which C gives as NaN where it is not known.
pub fn known(share: f64) -> Option<f64> {
    (!share.is_nan()).then_some(share)
}

/// For an array whose length C takes on trust.
pub fn check_length(name: &str, length: usize, other: &str, expected: usize) -> Result<()> {
    if length == expected {
        return Ok(());
    }
    Err(Error::new(
        ErrorCode::ShapeMismatch,
        format_args!("{name} has length {length}, but {other} is {expected}"),
    ))
}

pub fn c_string(text: &str, name: &str) -> Result<CString> {
    CString::new(text).map_err(|_| {
        Error::new(ErrorCode::InvalidArgument, format_args!("{name} {text:?} holds a NUL"))
    })
}

/// C strings that live as long as this does.
#[derive(Default)]
pub struct CStrings(Vec<Vec<u8>>);

impl CStrings {
    /// A copy of `text`, or null for `None`. `name` is what an error calls it.
    pub fn add(&mut self, text: Option<&str>, name: &str) -> Result<*const c_char> {
        let Some(text) = text else { return Ok(ptr::null()) };
        Ok(self.0.push_mut(c_string(text, name)?.into_bytes_with_nul()).as_ptr().cast())
    }
}

/// # Safety
/// `text` is a C string that is never freed.
pub unsafe fn static_text(text: *const c_char) -> &'static str {
    // SAFETY: the caller's promise.
    unsafe { CStr::from_ptr(text) }.to_str().expect("the library's own strings are ASCII")
}

/// A feature's name. One that was saved from C need not be UTF-8.
///
/// # Safety
/// `name` is null, or a C string that lives for `'a`.
pub unsafe fn optional_name<'a>(name: *const c_char) -> Option<Cow<'a, str>> {
    // SAFETY: the caller's promise.
    (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) }.to_string_lossy())
}

/// # Safety
/// `first` is null, or points to `count` items that live for `'a`.
pub unsafe fn optional_slice<'a, T>(first: *const T, count: i64) -> Option<&'a [T]> {
    // SAFETY: the caller's promise.
    (!first.is_null()).then(|| unsafe { slice::from_raw_parts(first, count as usize) })
}

/// A vector that C fills, or an error in place of an abort if there is no memory for it.
///
/// # Safety
/// If `fill` succeeds, it has written as many valid items as it returns, and at most `capacity`.
pub unsafe fn filled<T>(
    capacity: usize,
    fill: impl FnOnce(*mut T) -> Result<usize>,
) -> Result<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(capacity).map_err(|_| {
        let message = format!("out of memory for {capacity} items of {} bytes", size_of::<T>());
        Error::new(ErrorCode::OutOfMemory, message)
    })?;
    let count = fill(items.as_mut_ptr())?;
    // SAFETY: the caller's promise.
    unsafe { items.set_len(count) };
    Ok(items)
}

/// Copies a buffer's bytes and frees them.
///
/// # Safety
/// The library has filled `buffer`.
pub unsafe fn take_bytes(mut buffer: ffi::gbt_buffer) -> Vec<u8> {
    // SAFETY: the buffer is ours until we free it.
    unsafe {
        let bytes = optional_slice(buffer.data, buffer.size).unwrap_or_default().to_vec();
        ffi::gbt_buffer_free(&mut buffer);
        bytes
    }
}

/// [`take_bytes`] for text.
///
/// # Safety
/// The library has filled `buffer`.
pub unsafe fn take_text(buffer: ffi::gbt_buffer) -> String {
    // SAFETY: the caller's promise.
    String::from_utf8_lossy(&unsafe { take_bytes(buffer) }).into()
}
