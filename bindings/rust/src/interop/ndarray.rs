//! Arrays as views, with any strides and no copy.

use ndarray::{Array, ArrayBase, ArrayView, ArrayViewMut, Data, DataMut, Dimension};
use ndarray::{Ix0, Ix1, Ix2, Ix3, Ix4, Ix5, Ix6, IxDyn};

use crate::batch::Form;
use crate::tensor::Layout;
use crate::{Element, Error, ErrorCode, Result, Tensor, View, ViewMut, ffi};

fn shared<'a, T: Element, D: Dimension>(array: ArrayView<'a, T, D>) -> Result<View<'a, T>> {
    let layout = Layout::from_parts(array.as_ptr(), array.shape(), array.strides())?;
    // SAFETY: these are the elements that `array` borrows for `'a`.
    Ok(unsafe { View::from_layout(layout) })
}

fn exclusive<'a, T: Element, D: Dimension>(
    mut array: ArrayViewMut<'a, T, D>,
) -> Result<ViewMut<'a, T>> {
    let layout = Layout::from_parts(array.as_mut_ptr(), array.shape(), array.strides())?;
    // SAFETY: these are the elements that `array` borrows exclusively for `'a`. Those between
    // them, which another array may own, are never written.
    Ok(unsafe { ViewMut::from_layout(layout) })
}

/// A rank that is known to be within the limit.
pub trait FixedRank: Dimension {}

impl FixedRank for Ix0 {}
impl FixedRank for Ix1 {}
impl FixedRank for Ix2 {}
impl FixedRank for Ix3 {}
impl FixedRank for Ix4 {}
impl FixedRank for Ix5 {}
impl FixedRank for Ix6 {}

/// Panics if broadcasting has stretched the array past `i64::MAX` bytes.
impl<'a, T: Element, D: FixedRank> From<ArrayView<'a, T, D>> for View<'a, T> {
    fn from(array: ArrayView<'a, T, D>) -> Self {
        shared(array).expect("the array's size fits in 64 bits")
    }
}

impl<'a, T: Element, D: FixedRank> From<ArrayViewMut<'a, T, D>> for ViewMut<'a, T> {
    fn from(array: ArrayViewMut<'a, T, D>) -> Self {
        exclusive(array).expect("the array's size fits in 64 bits")
    }
}

impl<'a, T: Element, S: Data<Elem = T>, D: FixedRank> From<&'a ArrayBase<S, D>> for View<'a, T> {
    fn from(array: &'a ArrayBase<S, D>) -> Self {
        array.view().into()
    }
}

impl<'a, T: Element, S: DataMut<Elem = T>, D: FixedRank> From<&'a mut ArrayBase<S, D>>
    for ViewMut<'a, T>
{
    fn from(array: &'a mut ArrayBase<S, D>) -> Self {
        array.view_mut().into()
    }
}

/// Refuses a rank past [`MAX_RANK`](crate::MAX_RANK).
impl<'a, T: Element> TryFrom<ArrayView<'a, T, IxDyn>> for View<'a, T> {
    type Error = Error;

    fn try_from(array: ArrayView<'a, T, IxDyn>) -> Result<Self> {
        shared(array)
    }
}

/// Refuses a rank past [`MAX_RANK`](crate::MAX_RANK).
impl<'a, T: Element> TryFrom<ArrayViewMut<'a, T, IxDyn>> for ViewMut<'a, T> {
    type Error = Error;

    fn try_from(array: ArrayViewMut<'a, T, IxDyn>) -> Result<Self> {
        exclusive(array)
    }
}

/// Moves the elements, and refuses another rank than the array's.
///
/// ```
/// use gbtkit::Bucketizer;
/// use ndarray::{Array2, array};
///
/// let table = array![[1.0, 40.0], [2.0, 30.0]];
/// let bucketizer = Bucketizer::fit(&table, 255)?;
/// let ids: Array2<u8> = bucketizer.bucketize(&table)?.try_into()?;
/// assert_eq!(ids, array![[0, 1], [1, 0]]);
/// # Ok::<(), gbtkit::Error>(())
/// ```
impl<T: Element, D: Dimension> TryFrom<Tensor<T>> for Array<T, D> {
    type Error = Error;

    fn try_from(tensor: Tensor<T>) -> Result<Self> {
        let shape = IxDyn(tensor.shape());
        Array::from_shape_vec(shape.clone(), tensor.into_vec())
            .and_then(Array::into_dimensionality)
            .map_err(|_| {
                let message = format!("shape {:?} does not have the array's rank", shape.slice());
                Error::new(ErrorCode::ShapeMismatch, message)
            })
    }
}

// SAFETY: the array owns or borrows its elements.
unsafe impl<S: Data<Elem: Element>, D: Dimension> Form for ArrayBase<S, D> {
    fn with_raw<R>(&self, body: impl FnOnce(&ffi::gbt_batch, usize) -> Result<R>) -> Result<R> {
        shared(self.view())?.with_raw(body)
    }
}
