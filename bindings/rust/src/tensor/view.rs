use std::fmt;
use std::marker::PhantomData;

use super::Layout;
use crate::{
    CopyOptions, DType, Element, Error, ErrorCode, Result, RowIndex, Slice, Tensor, Untyped,
    ViewMut, ffi,
};

/// A shared borrow of elements with a shape and strides: what `&[T]` is to one axis.
///
/// Slices, arrays and vectors convert to rank-1 views, and `&T` to a scalar.
///
/// ```
/// use gbtkit::{View, slice};
///
/// let matrix = View::matrix(&[1, 2, 3, 4, 5, 6], 2, 3)?;
/// let last_column = matrix.slice(&slice![.., -1])?;
/// assert_eq!(*last_column.to_tensor()?, [3, 6]);
/// # Ok::<(), gbtkit::Error>(())
/// ```
///
/// The memory can neither change nor go away while it is viewed:
///
/// ```compile_fail,E0502
/// let mut values = vec![1.0f32];
/// let view = gbtkit::View::from(&values);
/// values.clear();
/// view.to_tensor();
/// ```
#[repr(transparent)]
pub struct View<'a, T> {
    /// Locates initialized elements of type `T`, unless that is `Untyped`.
    pub(crate) layout: Layout,
    borrow: PhantomData<&'a [T]>,
}

/// A view whose element type is known only at run time, as with boundaries or mixed columns.
pub type AnyView<'a> = View<'a, Untyped>;

impl<'a, T: Element> View<'a, T> {
    /// Views all of `data` in row-major order. Its length must be what `shape` takes.
    #[inline]
    pub fn new(data: &'a [T], shape: &[usize]) -> Result<Self> {
        // SAFETY: the layout covers `data`.
        Ok(unsafe { Self::from_layout(Layout::covering(data, shape)?) })
    }

    /// Views all of `data` as a row-major table. For column-major data, swap the two counts and
    /// take the [`transposed`](Self::transposed) view.
    #[inline]
    pub fn matrix(data: &'a [T], rows: usize, columns: usize) -> Result<Self> {
        Self::new(data, &[rows, columns])
    }

    /// Puts element `(i, j, ...)` at `data[offset + i * strides[0] + j * strides[1] ...]`. Strides
    /// may be negative or zero, but every element must be inside `data`.
    pub fn strided(
        data: &'a [T],
        offset: usize,
        shape: &[usize],
        strides: &[isize],
    ) -> Result<Self> {
        // SAFETY: the layout is inside `data`.
        Ok(unsafe { Self::from_layout(Layout::inside(data, offset, shape, strides)?) })
    }

    /// The elements, if they lie side by side in row-major order.
    pub fn as_slice(&self) -> Option<&'a [T]> {
        // SAFETY: these are exactly the elements that the view borrows.
        self.layout.contiguous().map(|elements| unsafe { &*elements })
    }

    /// Copies the elements in row-major order.
    pub fn to_tensor(&self) -> Result<Tensor<T>> {
        // SAFETY: a copy that succeeds writes all of its result.
        unsafe {
            Tensor::filled(self.shape(), |result| {
                self.copy(&Slice::ALL, result, CopyOptions::new())
            })
        }
    }

    reads!();
    gathers!(tensor_view_gather);

    fn raw(&self) -> &ffi::tensor_view {
        &self.layout.0
    }

    /// # Safety
    /// `result` may be written.
    unsafe fn copy(&self, slice: &Slice, result: &Layout, options: CopyOptions) -> Result<()> {
        // SAFETY: the view may be read, and the caller vouches for `result`.
        unsafe { call!(tensor_view_strided_slice(&self.layout.0, &slice.0, &result.0, &options.0)) }
    }
}

impl<'a, T> View<'a, T> {
    /// # Safety
    /// `layout` locates valid elements of type `T`, or of any type for `Untyped`, and nothing
    /// writes them during `'a`.
    #[inline]
    pub(crate) unsafe fn from_layout(layout: Layout) -> Self {
        Self { layout, borrow: PhantomData }
    }

    /// The element type.
    pub fn dtype(&self) -> DType {
        self.layout.dtype()
    }

    /// The extent of each axis.
    pub fn shape(&self) -> &[usize] {
        self.layout.shape()
    }

    /// The step along each axis, in elements.
    pub fn strides(&self) -> &[isize] {
        self.layout.strides()
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.layout.len()
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// `self[slice]`, with no copy.
    pub fn slice(&self, slice: &Slice) -> Result<Self> {
        Ok(Self { layout: self.layout.slice(slice)?, ..*self })
    }

    /// The same elements with the axes in reverse order.
    #[must_use]
    pub fn transposed(&self) -> Self {
        Self { layout: self.layout.transposed(), ..*self }
    }

    /// Forgets the element type, so that columns of different types fit in one list.
    pub fn untyped(&self) -> AnyView<'a> {
        View { layout: self.layout, borrow: PhantomData }
    }
}

impl<'a> AnyView<'a> {
    /// Recovers the element type, if it is `T`.
    pub fn typed<T: Element>(&self) -> Result<View<'a, T>> {
        if self.dtype() != T::DTYPE {
            let message = format!("the view is {}, not {}", self.dtype(), T::DTYPE);
            return Err(Error::new(ErrorCode::TypeMismatch, message));
        }
        Ok(View { layout: self.layout, borrow: PhantomData })
    }
}

impl<T> Clone for View<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for View<'_, T> {}

impl<T> fmt::Debug for View<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.layout.describe("View", f)
    }
}

impl<'a, T: Element> From<&'a T> for View<'a, T> {
    fn from(value: &'a T) -> Self {
        // SAFETY: the layout covers `value`.
        unsafe { Self::from_layout(Layout::scalar(value)) }
    }
}

impl<'a, T: Element> From<&'a [T]> for View<'a, T> {
    fn from(data: &'a [T]) -> Self {
        // SAFETY: the layout covers `data`.
        unsafe { Self::from_layout(Layout::vector(data)) }
    }
}

impl<'a, T: Element, const N: usize> From<&'a [T; N]> for View<'a, T> {
    fn from(data: &'a [T; N]) -> Self {
        data.as_slice().into()
    }
}

impl<'a, T: Element> From<&'a Vec<T>> for View<'a, T> {
    fn from(data: &'a Vec<T>) -> Self {
        data.as_slice().into()
    }
}

impl<'a, T> From<&View<'a, T>> for View<'a, T> {
    fn from(view: &View<'a, T>) -> Self {
        *view
    }
}
