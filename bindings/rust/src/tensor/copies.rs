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
