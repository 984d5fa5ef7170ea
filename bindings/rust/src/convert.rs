//! Strings, counts and buffers on their way to and from C.

use std::borrow::Cow;
use std::ffi::{CStr, CString, c_char};
use std::{ptr, slice};

use crate::error::fetch;
use crate::{Error, ErrorCode, Result, ffi};

/// For a rank or a number of threads, where every huge count means the same.
#[inline]
pub fn saturate(count: usize) -> i32 {
    count.try_into().unwrap_or(i32::MAX)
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

pub fn check_names(names: Option<&[String]>, num_features: usize) -> Result<()> {
    let length = names.map_or(num_features, <[_]>::len);
    check_length("feature_names", length, "the number of features", num_features)
}

/// Lends `body` null, or a list of C strings. It ends in a null, which C refuses if it needs more.
pub fn with_names<R>(
    names: Option<&[String]>,
    body: impl FnOnce(*const *const c_char) -> Result<R>,
) -> Result<R> {
    let Some(names) = names else { return body(ptr::null()) };
    let strings: Vec<CString> =
        names.iter().map(|name| c_string(name, "the feature name")).collect::<Result<_>>()?;
    let pointers: Vec<_> = strings.iter().map(|name| name.as_ptr()).chain([ptr::null()]).collect();
    body(pointers.as_ptr())
}

/// An empty vector with room for `count` items, or an error in place of an abort.
pub fn reserve<T>(count: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(count).map_err(|_| {
        let message = format!("out of memory for {count} items of {} bytes", size_of::<T>());
        Error::new(ErrorCode::OutOfMemory, message)
    })?;
    Ok(items)
}

/// A vector that C fills.
///
/// # Safety
/// If `fill` succeeds, it has written `count` valid items.
pub unsafe fn filled<T>(count: usize, fill: impl FnOnce(*mut T) -> Result<()>) -> Result<Vec<T>> {
    let mut items = reserve(count)?;
    fill(items.as_mut_ptr())?;
    // SAFETY: there is room, and the caller promises the items.
    unsafe { items.set_len(count) };
    Ok(items)
}

/// # Safety
/// `save` runs one of the library's `save` functions.
pub unsafe fn saved_bytes(
    save: impl FnOnce(*mut ffi::gbt_buffer, *mut ffi::gbt_error) -> ffi::gbt_status,
) -> Result<Vec<u8>> {
    // SAFETY: a saved buffer is never empty, and is ours until we free it.
    unsafe {
        let mut buffer = fetch(save)?;
        let bytes = slice::from_raw_parts(buffer.data, buffer.size as usize).to_vec();
        ffi::gbt_buffer_free(&mut buffer);
        Ok(bytes)
    }
}
