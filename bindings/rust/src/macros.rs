//! The C API's conventions for errors, results and constants.

/// Calls a function of `ffi` whose last parameter is the error, which this supplies. It gives a
/// `Result<()>`, and is as unsafe as the function.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {{
        let mut error = std::mem::MaybeUninit::uninit();
        match $crate::ffi::$function($($argument,)* error.as_mut_ptr()) {
            $crate::ffi::GBT_OK => Ok(()),
            _ => Err($crate::Error::from_raw(error.as_ptr())),
        }
    }};
}

/// `call!` for a function whose last parameters are its result and the error. It gives the result.
macro_rules! fetch {
    ($function:ident($($argument:expr),* $(,)?)) => {{
        // C may leave the unused end of an array as it is.
        let mut result = std::mem::MaybeUninit::zeroed();
        call!($function($($argument,)* result.as_mut_ptr())).map(|()| result.assume_init())
    }};
}

/// `fetch!` for a function whose result is a new handle. It gives the `Handle` that owns it.
macro_rules! create {
    ($($call:tt)*) => { fetch!($($call)*).map(|raw| $crate::handle::Handle::new(raw)) };
}

/// Declares an enum whose variants are constants of `ffi`. `as i32` and `try_from` convert it.
macro_rules! c_enum {
    (
        $(#[$attribute:meta])*
        pub enum $name:ident {
            $($(#[$variant_attribute:meta])* $variant:ident = $constant:ident,)*
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[repr(i32)]
        pub enum $name {
            $($(#[$variant_attribute])* $variant = $crate::ffi::$constant,)*
        }

        /// Reads the C API's number.
        impl TryFrom<i32> for $name {
            type Error = $crate::Error;

            fn try_from(number: i32) -> $crate::Result<Self> {
                match number {
                    $($crate::ffi::$constant => Ok(Self::$variant),)*
                    _ => Err($crate::Error::new(
                        $crate::ErrorCode::InvalidArgument,
                        format_args!("no {} has the number {number}", stringify!($name)),
                    )),
                }
            }
        }
    };
}
