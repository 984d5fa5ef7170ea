use crate::{convert, ffi};

/// Options for reading or writing a slice or rows.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct CopyOptions(pub(super) ffi::tensor_copy_options);

impl CopyOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stretches the source by NumPy's rules. By default the shapes must be equal.
    pub fn broadcast(mut self, broadcast: bool) -> Self {
        self.0.broadcast = broadcast;
        self
    }

    /// Limits the threads. The default, 0, is the cores that the process may use.
    pub fn max_threads(mut self, max_threads: usize) -> Self {
        self.0.max_threads = convert::saturate(max_threads);
        self
    }
}
