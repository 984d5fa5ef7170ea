use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use super::Layout;
use crate::{Element, Result, View, ViewMut, convert};

/// A vector with a row-major shape. It dereferences to its elements.
///
/// ```
/// let tensor = gbtkit::Tensor::new(vec![1, 2, 3, 4, 5, 6], &[2, 3])?;
/// assert_eq!(tensor.view().transposed().to_tensor()?.into_vec(), [1, 4, 2, 5, 3, 6]);
/// # Ok::<(), gbtkit::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tensor<T> {
    shape: Box<[usize]>,
    elements: Vec<T>,
}

impl<T: Element> Tensor<T> {
    /// Takes `elements`, whose length must be what `shape` takes.
    pub fn new(elements: Vec<T>, shape: &[usize]) -> Result<Self> {
        View::new(&elements, shape)?;
        Ok(Self { shape: shape.into(), elements })
    }

    /// A tensor that C fills.
    ///
    /// # Safety
    /// If `fill` succeeds, it has written a valid `T` to every element of its argument.
    pub(crate) unsafe fn filled(
        shape: &[usize],
        fill: impl FnOnce(&Layout) -> Result<()>,
    ) -> Result<Self> {
        let mut layout = Layout::row_major(NonNull::<T>::dangling().as_ptr(), shape)?;
        // SAFETY: the layout covers the whole vector, so the caller's promise does too.
        let elements = unsafe {
            convert::filled(layout.len(), |first: *mut T| {
                layout.0.data = first.cast();
                fill(&layout).map(|()| layout.len())
            })?
        };
        Ok(Self { shape: shape.into(), elements })
    }

    /// The extent of each axis.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// Lends the elements for reading.
    pub fn view(&self) -> View<'_, T> {
        View::new(&self.elements, &self.shape).expect("a tensor's shape fits its elements")
    }

    /// Lends the elements for writing.
    pub fn view_mut(&mut self) -> ViewMut<'_, T> {
        ViewMut::new(&mut self.elements, &self.shape).expect("a tensor's shape fits its elements")
    }

    /// The elements in row-major order, with no copy.
    pub fn into_vec(self) -> Vec<T> {
        self.elements
    }
}

impl<T> Deref for Tensor<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.elements
    }
}

impl<T> DerefMut for Tensor<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.elements
    }
}

impl<'a, T: Element> From<&'a Tensor<T>> for View<'a, T> {
    fn from(tensor: &'a Tensor<T>) -> Self {
        tensor.view()
    }
}

impl<'a, T: Element> From<&'a mut Tensor<T>> for ViewMut<'a, T> {
    fn from(tensor: &'a mut Tensor<T>) -> Self {
        tensor.view_mut()
    }
}
