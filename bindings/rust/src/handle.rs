//! Ownership of the C library's handles.

use crate::ffi;

/// Owns a live handle, and destroys it when dropped.
#[derive(Debug)]
pub struct Handle<T: Destroy>(*mut T);

// SAFETY: a handle belongs to no thread.
unsafe impl<T: Destroy> Send for Handle<T> {}
// SAFETY: the library lets many threads use a handle at once.
unsafe impl<T: Destroy> Sync for Handle<T> {}

impl<T: Destroy> Handle<T> {
    /// # Safety
    /// `raw` is a live handle that nothing else will destroy.
    pub unsafe fn new(raw: *mut T) -> Self {
        Self(raw)
    }

    #[inline]
    pub fn get(&self) -> *mut T {
        self.0
    }
}

impl<T: Destroy> Drop for Handle<T> {
    fn drop(&mut self) {
        // SAFETY: the handle is ours, and no call is borrowing it.
        unsafe { T::DESTROY(self.0) }
    }
}

/// An opaque C type, and the function that frees one.
pub trait Destroy {
    const DESTROY: unsafe extern "C" fn(*mut Self);
}

macro_rules! destroyers {
    ($($opaque:ident: $destroy:ident,)*) => {$(
        impl Destroy for ffi::$opaque {
            const DESTROY: unsafe extern "C" fn(*mut Self) = ffi::$destroy;
        }
    )*};
}

destroyers! {
    gbt_bucketizer: gbt_bucketizer_destroy,
    gbt_quantile_resource: gbt_quantile_resource_destroy,
    gbt_summaries: gbt_summaries_destroy,
    gbt_transaction: gbt_transaction_destroy,
    tensor_variable: tensor_variable_destroy,
}
