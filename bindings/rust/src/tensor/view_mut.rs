use std::fmt;
use std::marker::PhantomData;

use super::Layout;
use crate::{CopyOptions, Element, Result, RowIndex, Slice, View, ffi};

/// An exclusive borrow of elements with a shape and strides: what `&mut [T]` is to one axis.
///
/// ```
/// use gbtkit::{ViewMut, slice};
///
/// let mut pixels = [1u8, 2, 3, 4, 5, 6];
/// let mut image = ViewMut::matrix(&mut pixels, 2, 3)?;
/// image.assign(&slice![.., 1], &[20, 50])?;
/// image.assign_within(&slice![...], &slice![..., ..;-1])?;
/// assert_eq!(pixels, [3, 20, 1, 6, 50, 4]);
/// # Ok::<(), gbtkit::Error>(())
/// ```
///
/// Two parts of one view cannot be held at once, as they might overlap:
///
/// ```compile_fail,E0499
/// # use gbtkit::{ViewMut, slice};
/// let mut values = [1, 2];
/// let mut view = ViewMut::from(&mut values);
/// let parts = (view.slice_mut(&slice![0]), view.slice_mut(&slice![..]));
/// ```
///
/// A value has the view's element type, so no other byte can become a `bool`:
///
/// ```compile_fail,E0277
/// # use gbtkit::{ViewMut, slice};
/// ViewMut::from(&mut [false]).assign(&slice![..], &[2u8]);
/// ```
pub struct ViewMut<'a, T> {
    /// Locates initialized elements of type `T`. They may share memory with each other, so Rust
    /// takes `&mut` only to contiguous ones; C refuses to write the others.
    pub(crate) layout: Layout,
    borrow: PhantomData<&'a mut [T]>,
}

impl<'a, T: Element> ViewMut<'a, T> {
    /// Views all of `data` in row-major order. Its length must be what `shape` takes.
    #[inline]
    pub fn new(data: &'a mut [T], shape: &[usize]) -> Result<Self> {
        // SAFETY: the layout covers `data`.
        Ok(unsafe { Self::from_layout(Layout::covering(&raw mut *data, shape)?) })
    }

    /// Views all of `data` as a row-major table.
    #[inline]
    pub fn matrix(data: &'a mut [T], rows: usize, columns: usize) -> Result<Self> {
        Self::new(data, &[rows, columns])
    }

    /// As [`View::strided`]. If the strides may make two elements share memory, writes are refused.
    pub fn strided(
        data: &'a mut [T],
        offset: usize,
        shape: &[usize],
        strides: &[isize],
    ) -> Result<Self> {
        // SAFETY: the layout is inside `data`.
        Ok(unsafe { Self::from_layout(Layout::inside(&raw mut *data, offset, shape, strides)?) })
    }

    /// # Safety
    /// `layout` locates valid, writable elements of type `T`, which nothing else uses during `'a`.
    #[inline]
    pub(crate) unsafe fn from_layout(layout: Layout) -> Self {
        Self { layout, borrow: PhantomData }
    }

    /// The extent of each axis.
    pub fn shape(&self) -> &[usize] {
        self.layout.shape()
    }

    /// Lends the elements for reading.
    pub fn view(&self) -> View<'_, T> {
        // SAFETY: every write takes `&mut self`.
        unsafe { View::from_layout(self.layout) }
    }

    /// The elements, if they lie side by side in row-major order.
    pub fn as_mut_slice(&mut self) -> Option<&mut [T]> {
        // SAFETY: these are exactly the elements that the view borrows, each one once.
        self.layout.contiguous().map(|elements| unsafe { &mut *elements })
    }

    /// Lends `self[slice]`, with no copy.
    pub fn slice_mut(&mut self, slice: &Slice) -> Result<ViewMut<'_, T>> {
        ViewMut::from(self).into_slice(slice)
    }

    /// Narrows the view to `self[slice]`, keeping its lifetime.
    pub fn into_slice(self, slice: &Slice) -> Result<Self> {
        Ok(Self { layout: self.layout.slice(slice)?, ..self })
    }

    /// The same elements with the axes in reverse order.
    #[must_use]
    pub fn transposed(self) -> Self {
        Self { layout: self.layout.transposed(), ..self }
    }

    assignments!(&mut Self);
    updates!(
        &mut Self,
        tensor_view_strided_slice_add,
        tensor_view_scatter,
        tensor_view_scatter_add
    );

    fn raw(&self) -> &ffi::tensor_view {
        &self.layout.0
    }

    /// # Safety
    /// `value` may be read, and its elements are valid.
    unsafe fn write(&mut self, slice: &Slice, value: &Layout, options: CopyOptions) -> Result<()> {
        let target = &self.layout.0;
        // SAFETY: the target is borrowed exclusively, and the caller vouches for `value`.
        unsafe { call!(tensor_view_strided_slice_assign(target, &slice.0, &value.0, &options.0)) }
    }
}

impl<T> fmt::Debug for ViewMut<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.layout.describe("ViewMut", f)
    }
}

impl<'a, T: Element> From<&'a mut T> for ViewMut<'a, T> {
    fn from(value: &'a mut T) -> Self {
        // SAFETY: the layout covers `value`.
        unsafe { Self::from_layout(Layout::scalar(&raw mut *value)) }
    }
}

impl<'a, T: Element> From<&'a mut [T]> for ViewMut<'a, T> {
    fn from(data: &'a mut [T]) -> Self {
        // SAFETY: the layout covers `data`.
        unsafe { Self::from_layout(Layout::vector(&raw mut *data)) }
    }
}

impl<'a, T: Element, const N: usize> From<&'a mut [T; N]> for ViewMut<'a, T> {
    fn from(data: &'a mut [T; N]) -> Self {
        data.as_mut_slice().into()
    }
}

impl<'a, T: Element> From<&'a mut Vec<T>> for ViewMut<'a, T> {
    fn from(data: &'a mut Vec<T>) -> Self {
        data.as_mut_slice().into()
    }
}

impl<'a, T: Element> From<&'a mut ViewMut<'_, T>> for ViewMut<'a, T> {
    fn from(view: &'a mut ViewMut<'_, T>) -> Self {
        Self { layout: view.layout, borrow: PhantomData }
    }
}

impl<'a, T: Element> From<&'a ViewMut<'_, T>> for View<'a, T> {
    fn from(view: &'a ViewMut<'_, T>) -> Self {
        view.view()
    }
}
