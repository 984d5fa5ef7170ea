use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

use crate::convert::optional_slice;
use crate::ffi;

/// A string or a byte string, or an `Option` of one. It compares as bytes, which need not be UTF-8.
pub trait Text {
    /// The bytes, or `None` if it is missing. The empty string is a value.
    fn text_bytes(&self) -> Option<&[u8]>;
}

macro_rules! texts {
    (|$this:ident| $bytes:expr; $([$($generics:tt)*] $type:ty),*) => {$(
        impl<$($generics)*> Text for $type {
            #[inline]
            fn text_bytes(&self) -> Option<&[u8]> {
                let $this = self;
                $bytes
            }
        }
    )*};
}

texts!(|text| Some(text.as_bytes()); [] str, [] String);
texts!(|bytes| Some(bytes); [] [u8], [] Vec<u8>, [const N: usize] [u8; N]);
texts!(|option| option.as_ref()?.text_bytes(); [T: Text] Option<T>);
texts! {
    |pointer| T::text_bytes(pointer);
    [T: Text + ?Sized] &T,
    [T: Text + ?Sized] Box<T>,
    [T: Text + ?Sized] Rc<T>,
    [T: Text + ?Sized] Arc<T>,
    [T: Text + ToOwned + ?Sized] Cow<'_, T>
}

/// Points to the bytes of `text`, or is null if it is missing.
#[inline]
pub fn raw_text(text: &(impl Text + ?Sized)) -> ffi::gbt_text {
    let raw =
        |bytes: &[u8]| ffi::gbt_text { data: bytes.as_ptr().cast(), size: bytes.len() as i64 };
    text.text_bytes().map(raw).unwrap_or_default()
}

/// # Safety
/// `text` is empty, or points to bytes that live for `'a`.
pub unsafe fn borrowed_bytes<'a>(text: ffi::gbt_text) -> &'a [u8] {
    // SAFETY: the caller's promise.
    unsafe { optional_slice(text.data.cast(), text.size) }.unwrap_or_default()
}
