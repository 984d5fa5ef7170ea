use std::fmt;
use std::marker::PhantomData;

use super::Layout;
use crate::convert::saturate;
use crate::error::{call, fetch};
use crate::{CopyOptions, Element, Result, Slice, Tensor, View, ViewMut, ffi};

/// A tensor that many threads can read and assign through `&self`, each call being atomic.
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
/// Wrapped memory is the variable's alone until the variable is dropped:
///
/// ```compile_fail,E0506
/// let mut values = [1, 2];
/// let variable = gbtkit::Variable::wrap(&mut values).unwrap();
/// values[0] = 3;
/// ```
///
/// ```compile_fail,E0597
/// let mut values = [1, 2];
/// let variable = gbtkit::Variable::wrap(&mut values).unwrap();
/// std::thread::spawn(move || drop(variable));
/// ```
pub struct Variable<'a, T> {
    pub(crate) handle: *mut ffi::tensor_variable,
    layout: Layout,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: the handle belongs to no thread, and its memory is owned or borrowed exclusively.
unsafe impl<T: Element> Send for Variable<'_, T> {}
// SAFETY: through `&self`, only calls that hold the variable's lock touch its memory.
unsafe impl<T: Element> Sync for Variable<'_, T> {}

impl<T: Element> Variable<'static, T> {
    /// A row-major variable that owns its memory, filled with zeros.
    pub fn zeros(shape: &[usize]) -> Result<Self> {
        let (dtype, rank) = (T::DTYPE as i32, saturate(shape.len()));
        // SAFETY: this reads `rank` extents. Zeros are valid in every element type.
        unsafe {
            Self::adopt(fetch(|variable, error| {
                ffi::tensor_variable_create(dtype, rank, shape.as_ptr().cast(), variable, error)
            })?)
        }
    }
}

impl<'a, T: Element> Variable<'a, T> {
    /// A variable over your memory.
    pub fn wrap(view: impl Into<ViewMut<'a, T>>) -> Result<Self> {
        let view = view.into().layout;
        // SAFETY: the variable takes over the view's exclusive borrow.
        unsafe {
            Self::adopt(fetch(|variable, error| {
                ffi::tensor_variable_wrap(&view.0, variable, error)
            })?)
        }
    }

    /// # Safety
    /// `handle` is a new variable of valid `T`s, whose memory nothing else uses during `'a`.
    unsafe fn adopt(handle: *mut ffi::tensor_variable) -> Result<Self> {
        let mut variable = Self { handle, layout: Layout(Default::default()), borrow: PhantomData };
        // SAFETY: the handle is live.
        variable.layout.0 =
            unsafe { fetch(|view, error| ffi::tensor_variable_view(handle, view, error))? };
        Ok(variable)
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

    /// `result[...] = self[slice]`
    pub fn read_into<'r>(&self, slice: &Slice, result: impl Into<ViewMut<'r, T>>) -> Result<()> {
        self.read_into_with(slice, result, CopyOptions::new())
    }

    /// [`read_into`](Self::read_into), with options.
    pub fn read_into_with<'r>(
        &self,
        slice: &Slice,
        result: impl Into<ViewMut<'r, T>>,
        options: CopyOptions,
    ) -> Result<()> {
        // SAFETY: `result` is an exclusive borrow.
        unsafe { self.copy(slice, &result.into().layout, options) }
    }

    /// `self[slice] = value`, where `value` has exactly the slice's shape: TensorFlow's
    /// `ResourceStridedSliceAssign`.
    pub fn assign<'v>(&self, slice: &Slice, value: impl Into<View<'v, T>>) -> Result<()> {
        self.assign_with(slice, value, CopyOptions::new())
    }

    /// [`assign`](Self::assign), with options.
    pub fn assign_with<'v>(
        &self,
        slice: &Slice,
        value: impl Into<View<'v, T>>,
        options: CopyOptions,
    ) -> Result<()> {
        // SAFETY: `value` is a shared borrow.
        unsafe { self.write(slice, &value.into().layout, options) }
    }

    /// Sets every element of `self[slice]` to `value`.
    pub fn fill(&self, slice: &Slice, value: T) -> Result<()> {
        self.assign_with(slice, &value, CopyOptions::new().broadcast(true))
    }

    /// `self[slice] = self[source]`, as one atomic step and as if the source were copied first.
    pub fn assign_within(&self, slice: &Slice, source: &Slice) -> Result<()> {
        self.assign_within_with(slice, source, CopyOptions::new())
    }

    /// [`assign_within`](Self::assign_within), with options.
    pub fn assign_within_with(
        &self,
        slice: &Slice,
        source: &Slice,
        options: CopyOptions,
    ) -> Result<()> {
        // SAFETY: the value is a part of this variable.
        unsafe { self.write(slice, &self.layout.slice(source)?, options) }
    }

    /// # Safety
    /// `result` may be written.
    unsafe fn copy(&self, slice: &Slice, result: &Layout, options: CopyOptions) -> Result<()> {
        // SAFETY: the handle is live, and the caller vouches for `result`.
        unsafe {
            call(|error| {
                ffi::tensor_strided_slice(self.handle, &slice.0, &result.0, &options.0, error)
            })
        }
    }

    /// # Safety
    /// `value` may be read while the variable is locked, and its elements are valid.
    unsafe fn write(&self, slice: &Slice, value: &Layout, options: CopyOptions) -> Result<()> {
        // SAFETY: the handle is live, and no view of it is, as views borrow `&mut self`.
        unsafe {
            call(|error| {
                ffi::tensor_strided_slice_assign(self.handle, &slice.0, &value.0, &options.0, error)
            })
        }
    }
}

impl<T> Drop for Variable<'_, T> {
    fn drop(&mut self) {
        // SAFETY: the handle is ours, and no call is borrowing it.
        unsafe { ffi::tensor_variable_destroy(self.handle) }
    }
}

impl<T> fmt::Debug for Variable<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.layout.describe("Variable", f)
    }
}
