//! Feeding a resource from an iterator, through C's callback.

use std::any::Any;
use std::convert::Infallible;
use std::ffi::c_void;
use std::panic::{self, AssertUnwindSafe};

use crate::error::{Cause, call};
use crate::{Batch, Error, ErrorCode, QuantileResource, Result, ffi};

impl QuantileResource {
    /// Adds every batch, or none if one is refused or the iterator panics.
    ///
    /// The resource is locked meanwhile. This takes `&mut self` so that the iterator cannot use it:
    ///
    /// ```compile_fail,E0502
    /// # use gbtkit::{QuantileResource, View};
    /// let mut resource = QuantileResource::new(1).unwrap();
    /// let batch = View::matrix(&[1.0], 1, 1).unwrap();
    /// resource.add_all([batch].iter().inspect(|_| drop(resource.stats(0))));
    /// ```
    pub fn add_all(&mut self, batches: impl IntoIterator<Item: Batch>) -> Result<()> {
        self.try_add_all(batches.into_iter().map(Ok::<_, Infallible>))
    }

    /// [`add_all`](Self::add_all) for a reader that can fail, such as Arrow's `RecordBatchReader`.
    /// Its error becomes the source of an [`ErrorCode::SourceFailed`].
    ///
    /// ```
    /// use gbtkit::{ErrorCode, QuantileResource, Tensor};
    ///
    /// let row = |text: &str| text.parse().map(|x: f32| Tensor::new(vec![x], &[1, 1]).unwrap());
    /// let mut resource = QuantileResource::new(1)?;
    /// let error = resource.try_add_all(["1.5", "two"].map(row)).unwrap_err();
    /// assert_eq!(error.code(), ErrorCode::SourceFailed);
    /// assert_eq!(resource.stats(0)?.rows, 0);
    /// # Ok::<(), gbtkit::Error>(())
    /// ```
    pub fn try_add_all<B: Batch, E: Into<Cause>>(
        &mut self,
        batches: impl IntoIterator<Item = Result<B, E>>,
    ) -> Result<()> {
        let mut batches = batches.into_iter();
        let mut current = None;
        self.pull(&mut || {
            // Only one batch is alive at a time.
            current = None;
            let Some(next) = batches.next() else { return Ok(Default::default()) };
            let batch = next.map_err(|cause| source_failed(cause.into()))?;
            let (batch, scratch) = current.insert((batch, B::Scratch::default()));
            batch.describe(scratch)
        })
    }

    /// Each batch from `next` stays valid until it is called again. A zeroed one is the end.
    fn pull(&mut self, next: &mut dyn FnMut() -> Result<ffi::gbt_batch>) -> Result<()> {
        let mut source = Source { next, stop: None };
        let context = (&raw mut source).cast();
        // SAFETY: the handle is live, and C calls back only on this thread and during this call.
        let result = unsafe {
            call(|error| ffi::gbt_quantile_resource_add_all(self.handle, produce, context, error))
        };
        match source.stop {
            None => result,
            Some(Stop::Failed(error)) => Err(error),
            Some(Stop::Panicked(payload)) => panic::resume_unwind(payload),
        }
    }
}

fn source_failed(cause: Cause) -> Error {
    Error::new(ErrorCode::SourceFailed, format_args!("the source failed: {cause}")).caused_by(cause)
}

struct Source<'a> {
    next: &'a mut dyn FnMut() -> Result<ffi::gbt_batch>,
    stop: Option<Stop>,
}

enum Stop {
    Failed(Error),
    Panicked(Box<dyn Any + Send>),
}

/// # Safety
/// `context` is a `Source` that nothing else is using, and `batch` may be written.
unsafe extern "C" fn produce(
    context: *mut c_void,
    batch: *mut ffi::gbt_batch,
    _: *mut ffi::gbt_error,
) -> ffi::gbt_status {
    // SAFETY: the caller's promise.
    let (source, batch) = unsafe { (&mut *context.cast::<Source<'_>>(), &mut *batch) };
    // A panic must not unwind through C. It resumes once C has returned.
    source.stop = Some(match panic::catch_unwind(AssertUnwindSafe(&mut *source.next)) {
        Ok(Ok(next)) => {
            *batch = next;
            return ffi::GBT_OK;
        }
        Ok(Err(error)) => Stop::Failed(error),
        Err(payload) => Stop::Panicked(payload),
    });
    ffi::GBT_SOURCE_FAILED
}
