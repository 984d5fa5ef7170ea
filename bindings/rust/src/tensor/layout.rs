use std::ptr::NonNull;
use std::{fmt, slice};

use crate::convert::{check_length, saturate};
use crate::{DType, Element, Error, ErrorCode, Result, Slice, ffi};

/// A well-formed `tensor_view`. It only locates elements: the type that holds it says who may read
/// and write them, and for how long.
///
/// The constructors take pointers, so that one made from `&mut [T]` keeps its right to write.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Layout(pub ffi::tensor_view);

impl Layout {
    #[inline]
    pub fn scalar<T: Element>(value: *const T) -> Self {
        Self(ffi::tensor_view_scalar(value.cast(), T::DTYPE as i32))
    }

    #[inline]
    pub fn vector<T: Element>(data: *const [T]) -> Self {
        Self(ffi::tensor_view_vector(data.cast(), T::DTYPE as i32, data.len() as i64))
    }

    /// A matrix whose one row is `data`.
    #[inline]
    pub fn row<T: Element>(data: *const [T]) -> Self {
        Self(ffi::tensor_view_matrix(data.cast(), T::DTYPE as i32, 1, data.len() as i64))
    }

    /// Row-major, over as much memory as `shape` takes.
    #[inline]
    pub fn row_major<T: Element>(data: *const T, shape: &[usize]) -> Result<Self> {
        let (dtype, rank) = (T::DTYPE as i32, saturate(shape.len()));
        // SAFETY: this reads `rank` extents, and no element.
        unsafe { fetch!(tensor_view_contiguous(data.cast(), dtype, rank, shape.as_ptr().cast())) }
            .map(Self)
    }

    /// Row-major, over exactly `data`.
    #[inline]
    pub fn covering<T: Element>(data: *const [T], shape: &[usize]) -> Result<Self> {
        let layout = Self::row_major(data.cast::<T>(), shape)?;
        if layout.len() == data.len() {
            return Ok(layout);
        }
        layout.check_bounds(data)?;
        let message =
            format!("the data has length {}, more than shape {shape:?} takes", data.len());
        Err(Error::new(ErrorCode::ShapeMismatch, message))
    }

    /// With any strides, inside `data`.
    pub fn inside<T: Element>(
        data: *const [T],
        offset: usize,
        shape: &[usize],
        strides: &[isize],
    ) -> Result<Self> {
        check_length("strides", strides.len(), "the rank", shape.len())?;
        if offset > data.len() {
            let message = format!("offset is {offset}, but the data has length {}", data.len());
            return Err(Error::new(ErrorCode::OutOfRange, message));
        }
        let first = data.cast::<T>().wrapping_add(offset);
        let layout = Self::from_parts(first, shape, strides)?;
        layout.check_bounds(data)?;
        Ok(layout)
    }

    fn check_bounds<T>(&self, data: *const [T]) -> Result<()> {
        let size = (data.len() * size_of::<T>()) as i64;
        // SAFETY: this compares addresses, and reads no element.
        unsafe { call!(tensor_view_check_bounds(&self.0, data.cast(), size)) }
    }

    /// With strides, one for each axis, that the caller vouches for or checks.
    pub fn from_parts<T: Element>(
        first: *const T,
        shape: &[usize],
        strides: &[isize],
    ) -> Result<Self> {
        let mut layout = Self::row_major(first, shape)?;
        for (axis, &stride) in layout.0.strides.iter_mut().zip(strides) {
            *axis = stride as i64;
        }
        Ok(layout)
    }

    pub fn dtype(&self) -> DType {
        self.0.dtype.try_into().expect("this crate knows every dtype of the C library")
    }

    #[inline]
    pub fn shape(&self) -> &[usize] {
        let shape = &self.0.shape[..self.0.rank as usize];
        // SAFETY: the two integers have one size and alignment.
        unsafe { slice::from_raw_parts(shape.as_ptr().cast(), shape.len()) }
    }

    pub fn strides(&self) -> &[isize] {
        let strides = &self.0.strides[..self.0.rank as usize];
        // SAFETY: the two integers have one size and alignment.
        unsafe { slice::from_raw_parts(strides.as_ptr().cast(), strides.len()) }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.shape().iter().product()
    }

    /// The extent of the first axis, or 0 for a scalar.
    pub fn rows(&self) -> usize {
        self.shape().first().copied().unwrap_or(0)
    }

    #[inline]
    pub fn slice(&self, slice: &Slice) -> Result<Self> {
        // SAFETY: this reads the two structs, and no element.
        unsafe { fetch!(tensor_view_slice(&self.0, &slice.0)) }.map(Self)
    }

    pub fn transposed(mut self) -> Self {
        let rank = self.shape().len();
        self.0.shape[..rank].reverse();
        self.0.strides[..rank].reverse();
        self
    }

    /// The elements, if they lie side by side in row-major order.
    pub fn contiguous<T: Element>(&self) -> Option<*mut [T]> {
        let dangling = NonNull::<T>::dangling().as_ptr();
        let dense = Self::row_major(dangling, self.shape()).ok()?;
        let mut axes = self.shape().iter().zip(self.strides()).zip(dense.strides());
        let first = match self.len() {
            // C allows any pointer here, and Rust does not.
            0 => dangling,
            _ if axes.all(|((&extent, ours), dense)| extent == 1 || ours == dense) => {
                self.0.data.cast()
            }
            _ => return None,
        };
        Some(std::ptr::slice_from_raw_parts_mut(first, self.len()))
    }

    pub fn describe(&self, name: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct(name)
            .field("dtype", &self.dtype())
            .field("shape", &self.shape())
            .field("strides", &self.strides())
            .finish()
    }
}
