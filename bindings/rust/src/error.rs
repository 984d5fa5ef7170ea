use std::ffi::CStr;
use std::fmt;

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
    row: Option<usize>,
    feature: Option<usize>,
    source: Option<Cause>,
}

c_enum! {
    /// The kind of an [`Error`]. `code as i32` is the C API's number.
    pub enum ErrorCode {
        /// A value that makes no sense.
        InvalidArgument = GBT_INVALID_ARGUMENT,
        /// An element type that the call cannot take or cannot fill.
        TypeMismatch = GBT_TYPE_MISMATCH,
        /// Ranks, extents, counts or column names that do not agree.
        ShapeMismatch = GBT_SHAPE_MISMATCH,
        /// An index outside its tensor or table, or a view outside its memory.
        OutOfRange = GBT_OUT_OF_RANGE,
        /// Past a documented limit, or a size or total that overflows.
        LimitExceeded = GBT_LIMIT_EXCEEDED,
        /// The handle is not in a state for this call.
        FailedPrecondition = GBT_FAILED_PRECONDITION,
        /// Saved bytes that are cut short, damaged or of another kind.
        CorruptData = GBT_CORRUPT_DATA,
        /// Saved bytes in a newer format than this library reads.
        UnsupportedVersion = GBT_UNSUPPORTED_VERSION,
        /// The handle is unchanged, or else refuses further use.
        OutOfMemory = GBT_OUT_OF_MEMORY,
        /// A producer of batches failed. Its own error is the [source](std::error::Error::source).
        SourceFailed = GBT_SOURCE_FAILED,
        /// A fault in gbtkit.
        Internal = GBT_INTERNAL,
    }
}

impl ErrorCode {
    /// The name of the C constant, such as `"GBT_OUT_OF_RANGE"`.
    pub fn name(self) -> &'static str {
        // SAFETY: the string is static.
        unsafe { convert::static_text(ffi::gbt_status_name(self as i32)) }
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

    /// The row of the batch that is at fault, if one is.
    pub fn row(&self) -> Option<usize> {
        self.row
    }

    /// The index of the feature that is at fault, if one is.
    pub fn feature(&self) -> Option<usize> {
        self.feature
    }

    #[cold]
    pub(crate) fn new(code: ErrorCode, message: impl fmt::Display) -> Self {
        Self { code, message: message.to_string().into(), row: None, feature: None, source: None }
    }

    /// Wraps another library's error.
    pub(crate) fn caused(code: ErrorCode, context: &str, cause: impl Into<Cause>) -> Self {
        let cause = cause.into();
        let error = Self::new(code, format_args!("{context}: {cause}"));
        Self { source: Some(cause), ..error }
    }

    /// # Safety
    /// A call that failed has written `*raw`.
    #[cold]
    pub(crate) unsafe fn from_raw(raw: *const ffi::gbt_error) -> Self {
        // SAFETY: the message is written up to its NUL, and no reference covers the rest.
        unsafe {
            let code = (*raw).code.try_into().unwrap_or(ErrorCode::Internal);
            let message = CStr::from_ptr((&raw const (*raw).message).cast()).to_string_lossy();
            let (row, feature) = ((*raw).row.try_into().ok(), (*raw).feature.try_into().ok());
            Self { row, feature, ..Self::new(code, message) }
        }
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
