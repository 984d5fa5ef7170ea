//! Tensors shared with other runtimes. The compiler cannot see what those do with the memory, so
//! viewing it is `unsafe`.

use std::mem::ManuallyDrop;

use crate::ffi::{DLManagedTensor, DLManagedTensorVersioned, DLTensor};
use crate::sealed::Sealed;
use crate::tensor::Layout;
use crate::{AnyView, Element, Result, Variable, View, ViewMut};

/// Owns a DLPack tensor, and calls its deleter when dropped.
///
/// ```
/// use gbtkit::{AnyView, Variable, slice};
///
/// let variable = Variable::<f32>::zeros(&[2])?;
/// variable.assign(&slice![..], &[1.5, 2.5])?;
/// let exported = variable.to_dlpack()?;
/// drop(variable);
/// // SAFETY: nothing else has the memory now.
/// let view = unsafe { AnyView::from_dlpack(exported.dl_tensor())? };
/// assert_eq!(view.typed::<f32>()?.as_slice(), Some(&[1.5, 2.5][..]));
/// # Ok::<(), gbtkit::Error>(())
/// ```
#[derive(Debug)]
pub struct ManagedTensor<M: Managed = DLManagedTensorVersioned>(*mut M);

// SAFETY: the deleter may run on any thread.
unsafe impl<M: Managed> Send for ManagedTensor<M> {}
// SAFETY: `&self` reads only the description, which never changes.
unsafe impl<M: Managed> Sync for ManagedTensor<M> {}

/// Either of DLPack's two owning structs.
pub trait Managed: Sealed {
    #[doc(hidden)]
    fn parts(&self) -> (&DLTensor, Option<unsafe extern "C" fn(*mut Self)>);
}

macro_rules! managed {
    ($($managed:ty),*) => {$(
        impl Sealed for $managed {}
        impl Managed for $managed {
            fn parts(&self) -> (&DLTensor, Option<unsafe extern "C" fn(*mut Self)>) {
                (&self.dl_tensor, self.deleter)
            }
        }
    )*};
}

managed!(DLManagedTensor, DLManagedTensorVersioned);

impl<M: Managed> ManagedTensor<M> {
    /// Takes over a producer's tensor.
    ///
    /// # Safety
    /// `tensor` is valid, has major version 1 if it has any, and is yours to delete on any thread.
    pub unsafe fn from_raw(tensor: *mut M) -> Self {
        Self(tensor)
    }

    /// Hands the tensor to a consumer, which must call its deleter. The memory of a [`Variable`]
    /// must not be written while another thread uses the variable or Rust holds a view of it.
    #[must_use]
    pub fn into_raw(self) -> *mut M {
        ManuallyDrop::new(self).0
    }

    /// The tensor's description.
    pub fn dl_tensor(&self) -> &DLTensor {
        // SAFETY: the struct lives until its deleter runs.
        unsafe { &*self.0 }.parts().0
    }
}

impl<M: Managed> Drop for ManagedTensor<M> {
    fn drop(&mut self) {
        // SAFETY: the tensor is ours to delete.
        unsafe {
            if let Some(deleter) = (*self.0).parts().1 {
                deleter(self.0);
            }
        }
    }
}

impl<T: Element> Variable<'_, T> {
    /// Shares the memory, which then lasts until the variable and every export are gone. A variable
    /// that wraps your memory is refused.
    pub fn to_dlpack(&self) -> Result<ManagedTensor> {
        // SAFETY: the export is ours to delete.
        unsafe { fetch!(tensor_variable_to_dlpack(self.handle.get())) }.map(ManagedTensor)
    }

    /// [`to_dlpack`](Self::to_dlpack), for a consumer that predates DLPack 1.0.
    pub fn to_dlpack_unversioned(&self) -> Result<ManagedTensor<DLManagedTensor>> {
        // SAFETY: the export is ours to delete.
        unsafe { fetch!(tensor_variable_to_dlpack_unversioned(self.handle.get())) }
            .map(ManagedTensor)
    }
}

impl<'a> AnyView<'a> {
    /// Views a tensor that is in CPU memory.
    ///
    /// # Safety
    /// `tensor` describes initialized memory that lives, and that nothing writes, during `'a`. Each
    /// `bool` is 0 or 1.
    pub unsafe fn from_dlpack(tensor: &'a DLTensor) -> Result<Self> {
        // SAFETY: the caller's promises.
        unsafe {
            let view = fetch!(tensor_view_from_dlpack(tensor))?;
            Ok(View::from_layout(Layout(view)))
        }
    }
}

impl<'a, T: Element> ViewMut<'a, T> {
    /// Views a tensor of `T` that is in CPU memory.
    ///
    /// # Safety
    /// As for [`AnyView::from_dlpack`]. The tensor is not flagged read-only, and nothing else reads
    /// it during `'a`.
    pub unsafe fn from_dlpack(tensor: &'a DLTensor) -> Result<Self> {
        // SAFETY: the caller's promises, and the type is checked.
        unsafe { Ok(Self::from_layout(AnyView::from_dlpack(tensor)?.typed::<T>()?.layout)) }
    }
}
