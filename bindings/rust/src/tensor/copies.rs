//! The methods that views and variables share.

/// The reads, for a type whose `copy` makes its C call.
macro_rules! reads {
    () => {
        /// `result[...] = self[slice]`
        pub fn read_into<'r>(
            &self,
            slice: &Slice,
            result: impl Into<ViewMut<'r, T>>,
        ) -> Result<()> {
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
    };
}

/// The assignments, for a type whose `write` makes its C call. They take `self` as `$receiver`.
macro_rules! assignments {
    ($receiver:ty) => {
        /// `self[slice] = value`, where `value` has exactly the slice's shape: TensorFlow's
        /// `ResourceStridedSliceAssign`.
        pub fn assign<'v>(
            self: $receiver,
            slice: &Slice,
            value: impl Into<View<'v, T>>,
        ) -> Result<()> {
            self.assign_with(slice, value, CopyOptions::new())
        }

        /// [`assign`](Self::assign), with options.
        pub fn assign_with<'v>(
            self: $receiver,
            slice: &Slice,
            value: impl Into<View<'v, T>>,
            options: CopyOptions,
        ) -> Result<()> {
            // SAFETY: `value` is a shared borrow.
            unsafe { self.write(slice, &value.into().layout, options) }
        }

        /// Sets every element of `self[slice]` to `value`.
        pub fn fill(self: $receiver, slice: &Slice, value: T) -> Result<()> {
            self.assign_with(slice, &value, CopyOptions::new().broadcast(true))
        }

        /// `self[slice] = self[source]`, in one step and as if the source were copied first.
        pub fn assign_within(self: $receiver, slice: &Slice, source: &Slice) -> Result<()> {
            self.assign_within_with(slice, source, CopyOptions::new())
        }

        /// [`assign_within`](Self::assign_within), with options.
        pub fn assign_within_with(
            self: $receiver,
            slice: &Slice,
            source: &Slice,
            options: CopyOptions,
        ) -> Result<()> {
            // SAFETY: the value is a part of `self`.
            unsafe { self.write(slice, &self.layout.slice(source)?, options) }
        }
    };
}

/// The gathers, for a type whose `raw` gives the first argument of the C function.
macro_rules! gathers {
    ($gather:ident) => {
        /// A copy of `self[indices]`: TensorFlow's `ResourceGather`. The indices pick rows, which
        /// are places along the first axis, and the result has their shape followed by a row's. An
        /// index that is negative or too large is refused.
        pub fn gather<'i, I: RowIndex>(
            &self,
            indices: impl Into<View<'i, I>>,
        ) -> Result<Tensor<T>> {
            let (indices, options) = (indices.into().layout, CopyOptions::new());
            let shape = [indices.shape(), self.shape().get(1..).unwrap_or_default()].concat();
            // SAFETY: a gather that succeeds writes all of its result.
            unsafe {
                Tensor::filled(&shape, |result| {
                    call!($gather(self.raw(), &indices.0, &result.0, &options.0))
                })
            }
        }

        /// `result[i, ...] = self[indices[i], ...]`
        pub fn gather_into<'i, 'r, I: RowIndex>(
            &self,
            indices: impl Into<View<'i, I>>,
            result: impl Into<ViewMut<'r, T>>,
        ) -> Result<()> {
            self.gather_into_with(indices, result, CopyOptions::new())
        }

        /// [`gather_into`](Self::gather_into), with options.
        pub fn gather_into_with<'i, 'r, I: RowIndex>(
            &self,
            indices: impl Into<View<'i, I>>,
            result: impl Into<ViewMut<'r, T>>,
            options: CopyOptions,
        ) -> Result<()> {
            let (indices, result) = (indices.into().layout, result.into().layout);
            // SAFETY: `result` is an exclusive borrow.
            unsafe { call!($gather(self.raw(), &indices.0, &result.0, &options.0)) }
        }
    };
}

/// The additions and scatters, for a type whose `raw` gives the first argument of the C functions.
/// They take `self` as `$receiver`.
macro_rules! updates {
    ($receiver:ty, $add:ident, $scatter:ident, $scatter_add:ident) => {
        /// `self[slice] += value`, where `value` has exactly the slice's shape. Integers wrap, half
        /// types round once, and `bool` is refused.
        pub fn add<'v>(
            self: $receiver,
            slice: &Slice,
            value: impl Into<View<'v, T>>,
        ) -> Result<()> {
            self.add_with(slice, value, CopyOptions::new())
        }

        /// [`add`](Self::add), with options.
        pub fn add_with<'v>(
            self: $receiver,
            slice: &Slice,
            value: impl Into<View<'v, T>>,
            options: CopyOptions,
        ) -> Result<()> {
            // SAFETY: `self` may be written, and `value` is a shared borrow.
            unsafe { call!($add(self.raw(), &slice.0, &value.into().layout.0, &options.0)) }
        }

        /// `self[slice] += self[source]`, in one step and as if the source were copied first.
        pub fn add_within(self: $receiver, slice: &Slice, source: &Slice) -> Result<()> {
            self.add_within_with(slice, source, CopyOptions::new())
        }

        /// [`add_within`](Self::add_within), with options.
        pub fn add_within_with(
            self: $receiver,
            slice: &Slice,
            source: &Slice,
            options: CopyOptions,
        ) -> Result<()> {
            let value = self.layout.slice(source)?;
            // SAFETY: `self` may be written, and the value is a part of it.
            unsafe { call!($add(self.raw(), &slice.0, &value.0, &options.0)) }
        }

        /// `self[indices[i], ...] = updates[i, ...]`: TensorFlow's `ResourceScatterUpdate`. Of
        /// repeated indices, the last wins. A bad one is refused before anything is written.
        pub fn scatter<'i, 'v, I: RowIndex>(
            self: $receiver,
            indices: impl Into<View<'i, I>>,
            updates: impl Into<View<'v, T>>,
        ) -> Result<()> {
            self.scatter_with(indices, updates, CopyOptions::new())
        }

        /// [`scatter`](Self::scatter), with options.
        pub fn scatter_with<'i, 'v, I: RowIndex>(
            self: $receiver,
            indices: impl Into<View<'i, I>>,
            updates: impl Into<View<'v, T>>,
            options: CopyOptions,
        ) -> Result<()> {
            let (indices, updates) = (indices.into().layout, updates.into().layout);
            // SAFETY: `self` may be written, and the others are shared borrows.
            unsafe { call!($scatter(self.raw(), &indices.0, &updates.0, &options.0)) }
        }

        /// `self[indices[i], ...] += updates[i, ...]`: TensorFlow's `ResourceScatterAdd`. Repeated
        /// indices add up in order. A bad one is refused before anything is written.
        pub fn scatter_add<'i, 'v, I: RowIndex>(
            self: $receiver,
            indices: impl Into<View<'i, I>>,
            updates: impl Into<View<'v, T>>,
        ) -> Result<()> {
            self.scatter_add_with(indices, updates, CopyOptions::new())
        }

        /// [`scatter_add`](Self::scatter_add), with options.
        pub fn scatter_add_with<'i, 'v, I: RowIndex>(
            self: $receiver,
            indices: impl Into<View<'i, I>>,
            updates: impl Into<View<'v, T>>,
            options: CopyOptions,
        ) -> Result<()> {
            let (indices, updates) = (indices.into().layout, updates.into().layout);
            // SAFETY: `self` may be written, and the others are shared borrows.
            unsafe { call!($scatter_add(self.raw(), &indices.0, &updates.0, &options.0)) }
        }
    };
}
