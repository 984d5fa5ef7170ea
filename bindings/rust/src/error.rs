use std::ffi::CStr;
use std::fmt;
use std::mem::MaybeUninit;

use crate::{convert, ffi};

/// The result of a call that can be refused.
pub type Result<T, E = Error> = std::result::Result<T, E>;

pub(crate) type Cause = Box<dyn std::error::Error + Send + Sync>;

/// Why a call was refused.
///
/// ```
/// use gbtkit::{ErrorCode, QuantileResource};
///
/// let error = QuantileResource::new(3)?.bucketizer().unwrap_err();
/// assert_eq!(error.code(), ErrorCode::FailedPrecondition);
/// assert!(error.message().contains("flush or deserialize"));
/// # Ok::<(), gbtkit::Error>(())
/// ```
#[derive(Debug)]
pub struct Error {
    code: ErrorCode,
    message: Box<str>,
    source: Option<Cause>,
}

/// The kind of an [`Error`]. `code as i32` is the C API's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum ErrorCode {
    /// A value that makes no sense.
    InvalidArgument = ffi::GBT_INVALID_ARGUMENT,
    /// An element type that the call cannot take or cannot fill.
    TypeMismatch = ffi::GBT_TYPE_MISMATCH,
    /// Ranks, extents, counts or column names that do not agree.
    ShapeMismatch = ffi::GBT_SHAPE_MISMATCH,
    /// An index outside its tensor or table, or a view outside its memory.
    OutOfRange = ffi::GBT_OUT_OF_RANGE,
    /// Past a documented limit, or a size or total that overflows.
    LimitExceeded = ffi::GBT_LIMIT_EXCEEDED,
    /// The handle is not in a state for this call.
    FailedPrecondition = ffi::GBT_FAILED_PRECONDITION,
    /// Saved bytes that are cut short, damaged or of another kind.
    CorruptData = ffi::GBT_CORRUPT_DATA,
    /// Saved bytes in a newer format than this library reads.
    UnsupportedVersion = ffi::GBT_UNSUPPORTED_VERSION,
    /// The handle is unchanged, or else refuses further use.
    OutOfMemory = ffi::GBT_OUT_OF_MEMORY,
    /// A producer of batches failed. Its own error is the [source](std::error::Error::source).
    SourceFailed = ffi::GBT_SOURCE_FAILED,
    /// A fault in gbtkit.
    Internal = ffi::GBT_INTERNAL,
}

impl ErrorCode {
    /// The name of the C constant, such as `"GBT_OUT_OF_RANGE"`.
    pub fn name(self) -> &'static str {
        // SAFETY: the string is static.
        unsafe { convert::static_text(ffi::gbt_status_name(self as i32)) }
    }

    fn from_status(status: ffi::gbt_status) -> Self {
        match status {
            ffi::GBT_INVALID_ARGUMENT => Self::InvalidArgument,
            ffi::GBT_TYPE_MISMATCH => Self::TypeMismatch,
            ffi::GBT_SHAPE_MISMATCH => Self::ShapeMismatch,
            ffi::GBT_OUT_OF_RANGE => Self::OutOfRange,
            ffi::GBT_LIMIT_EXCEEDED => Self::LimitExceeded,
            ffi::GBT_FAILED_PRECONDITION => Self::FailedPrecondition,
            ffi::GBT_CORRUPT_DATA => Self::CorruptData,
            ffi::GBT_UNSUPPORTED_VERSION => Self::UnsupportedVersion,
            ffi::GBT_OUT_OF_MEMORY => Self::OutOfMemory,
            ffi::GBT_SOURCE_FAILED => Self::SourceFailed,
            _ => Self::Internal,
        }
    }
}

impl Error {
    /// The kind of refusal.
    pub fn code(&self) -> ErrorCode {
        self.code
    }

    /// The cause, naming the argument, feature or row.
    pub fn message(&self) -> &str {
        &self.message
    }

    #[cold]
    pub(crate) fn new(code: ErrorCode, message: impl fmt::Display) -> Self {
        Self { code, message: message.to_string().into(), source: None }
    }

    pub(crate) fn caused_by(self, source: Cause) -> Self {
        Self { source: Some(source), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.source.as_deref()?)
    }
}

/// Runs a C function, given the place for its error.
///
/// # Safety
/// `function` must fill the error if it fails.
#[inline]
pub(crate) unsafe fn call(
    function: impl FnOnce(*mut ffi::gbt_error) -> ffi::gbt_status,
) -> Result<()> {
    let mut error = MaybeUninit::uninit();
    match function(error.as_mut_ptr()) {
        ffi::GBT_OK => Ok(()),
        status => {
            // SAFETY: the message is filled up to its NUL, and no reference covers the rest.
            let message = unsafe { CStr::from_ptr((&raw const (*error.as_ptr()).message).cast()) };
            Err(Error::new(ErrorCode::from_status(status), message.to_string_lossy()))
        }
    }
}

/// Runs a C function, given the places for its result and its error.
///
/// # Safety
/// `function` must fill the error if it fails, and zeros must be a valid `T`.
#[inline]
pub(crate) unsafe fn fetch<T>(
    function: impl FnOnce(*mut T, *mut ffi::gbt_error) -> ffi::gbt_status,
) -> Result<T> {
    // C may leave the unused end of an array as it is.
    let mut result = MaybeUninit::zeroed();
    // SAFETY: the caller's promises.
    unsafe {
        call(|error| function(result.as_mut_ptr(), error))?;
        Ok(result.assume_init())
    }
}
