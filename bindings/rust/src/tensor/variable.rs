use std::fmt;
use std::marker::PhantomData;

use super::Layout;
use crate::convert::saturate;
use crate::handle::Handle;
use crate::{CopyOptions, Element, Result, RowIndex, Slice, Tensor, View, ViewMut, ffi};

/// A tensor that many threads can read and write through `&self`, each call being atomic.
///
/// ```
/// use gbtkit::{Variable, slice};
///
/// let variable = Variable::<i32>::zeros(&[2, 3])?;
/// std::thread::scope(|scope| {
///     scope.spawn(|| variable.assign(&slice![0], &[1, 2, 3]).unwrap());
///     scope.spawn(|| variable.fill(&slice![1, 1..], 9).unwrap());
/// });
/// assert_eq!(*variable.read(&slice![...])?, [1, 2, 3, 0, 9, 9]);
/// # Ok::<(), gbtkit::Error>(())
/// ```
///
/// As with `Mutex::get_mut`, direct access to the memory takes `&mut self`, even for reading. So
/// no assignment can happen under a view:
///
/// ```compile_fail,E0502
/// # use gbtkit::{Variable, slice};
/// let mut variable = Variable::<i32>::zeros(&[3]).unwrap();
/// let view = variable.view();
/// variable.fill(&slice![..], 1);
/// view.as_slice();
/// ```
///
/// Wrapped memory is the variable's alone for as long as the variable is used:
///
/// ```compile_fail,E0506
/// let mut values = [1, 2];
/// let variable = gbtkit::Variable::wrap(&mut values).unwrap();
/// values[0] = 3;
/// variable.shape();
/// ```
///
/// ```compile_fail,E0597
/// let mut values = [1, 2];
/// let variable = gbtkit::Variable::wrap(&mut values).unwrap();
/// std::thread::spawn(move || drop(variable));
/// ```
pub struct Variable<'a, T> {
    pub(crate) handle: Handle<ffi::tensor_variable>,
    layout: Layout,
    borrow: PhantomData<&'a mut [T]>,
}

impl<T: Element> Variable<'static, T> {
    /// A row-major variable that owns its memory, filled with zeros.
    pub fn zeros(shape: &[usize]) -> Result<Self> {
        let (dtype, rank) = (T::DTYPE as i32, saturate(shape.len()));
        // SAFETY: this reads `rank` extents. Zeros are valid in every element type.
        unsafe { Self::adopt(create!(tensor_variable_create(dtype, rank, shape.as_ptr().cast()))?) }
    }
}

impl<'a, T: Element> Variable<'a, T> {
    /// A variable over your memory.
    pub fn wrap(view: impl Into<ViewMut<'a, T>>) -> Result<Self> {
        let view = view.into().layout;
        // SAFETY: the variable takes over the view's exclusive borrow.
        unsafe { Self::adopt(create!(tensor_variable_wrap(&view.0))?) }
    }

    /// # Safety
    /// `handle` is a new variable of valid `T`s, whose memory nothing else uses during `'a`.
    unsafe fn adopt(handle: Handle<ffi::tensor_variable>) -> Result<Self> {
        // SAFETY: the handle is live.
        let layout = Layout(unsafe { fetch!(tensor_variable_view(handle.get())) }?);
        Ok(Self { handle, layout, borrow: PhantomData })
    }

    /// The extent of each axis.
    pub fn shape(&self) -> &[usize] {
        self.layout.shape()
    }

    /// Lends the memory for reading.
    pub fn view(&mut self) -> View<'_, T> {
        // SAFETY: the borrow of `self` keeps the memory alive, and every other call out.
        unsafe { View::from_layout(self.layout) }
    }

    /// Lends the memory for writing.
    pub fn view_mut(&mut self) -> ViewMut<'_, T> {
        // SAFETY: the borrow of `self` keeps the memory alive, and every other call out.
        unsafe { ViewMut::from_layout(self.layout) }
    }

    /// A copy of `self[slice]`: TensorFlow's `StridedSlice`.
    pub fn read(&self, slice: &Slice) -> Result<Tensor<T>> {
        let part = self.layout.slice(slice)?;
        // SAFETY: a copy that succeeds writes all of its result.
        unsafe {
            Tensor::filled(part.shape(), |result| self.copy(slice, result, CopyOptions::new()))
        }
    }

    reads!();
    gathers!(tensor_gather);
    assignments!(&Self);
    updates!(&Self, tensor_strided_slice_add, tensor_scatter, tensor_scatter_add);

    /// It may be written through, as views of the variable borrow `&mut self`.
    fn raw(&self) -> *mut ffi::tensor_variable {
        self.handle.get()
    }

    /// # Safety
    /// `result` may be written.
    unsafe fn copy(&self, slice: &Slice, result: &Layout, options: CopyOptions) -> Result<()> {
        // SAFETY: the caller vouches for `result`.
        unsafe { call!(tensor_strided_slice(self.handle.get(), &slice.0, &result.0, &options.0)) }
    }

    /// # Safety
    /// `value` may be read while the variable is locked, and its elements are valid.
    unsafe fn write(&self, slice: &Slice, value: &Layout, options: CopyOptions) -> Result<()> {
        // SAFETY: no view of the variable is alive, as views borrow `&mut self`.
        unsafe {
            call!(tensor_strided_slice_assign(self.handle.get(), &slice.0, &value.0, &options.0))
        }
    }
}

impl<T> fmt::Debug for Variable<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.layout.describe("Variable", f)
    }
}
