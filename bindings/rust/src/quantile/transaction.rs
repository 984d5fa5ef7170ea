use crate::error::Cause;
use crate::handle::Handle;
use crate::{Batch, Error, ErrorCode, QuantileResource, Result, ffi};

/// Batches that join a resource all together, or not at all: dropping it discards them. Until the
/// commit, the resource is neither locked nor changed.
///
/// ```
/// use gbtkit::{QuantileResource, View};
///
/// let resource = QuantileResource::new(1)?;
/// let transaction = resource.begin()?;
/// transaction.add(&View::matrix(&[1.0f32, 4.0], 2, 1)?)?;
/// assert_eq!(resource.stats(0)?.rows, 0);
/// transaction.commit()?;
/// assert_eq!(resource.stats(0)?.rows, 2);
/// # Ok::<(), gbtkit::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "its batches are discarded unless it is committed"]
pub struct Transaction(Handle<ffi::gbt_transaction>);

impl Transaction {
    /// Takes a batch, as an empty resource would.
    pub fn add(&self, batch: &(impl Batch + ?Sized)) -> Result<()> {
        // SAFETY: the batch may be read.
        batch.with_raw(|batch, _| unsafe { call!(gbt_transaction_add(self.0.get(), batch)) })
    }

    /// Merges the batches into the resource.
    pub fn commit(self) -> Result<()> {
        // SAFETY: a transaction may outlive its resource.
        unsafe { call!(gbt_transaction_commit(self.0.get())) }
    }
}

/// Adding many batches as one.
impl QuantileResource {
    /// Begins a transaction.
    pub fn begin(&self) -> Result<Transaction> {
        // SAFETY: the handle is live.
        unsafe { create!(gbt_quantile_resource_begin(self.0.get())) }.map(Transaction)
    }

    /// Adds every batch in one transaction: none, if one is refused or the iterator panics.
    pub fn add_all(&self, batches: impl IntoIterator<Item: Batch>) -> Result<()> {
        self.try_add_all(batches.into_iter().map(Ok::<_, !>))
    }

    /// [`add_all`](Self::add_all) for a reader that can fail, such as Arrow's `RecordBatchReader`.
    /// Its error becomes the source of an [`ErrorCode::SourceFailed`].
    ///
    /// ```
    /// use gbtkit::{ErrorCode, QuantileResource, Tensor};
    ///
    /// let row = |text: &str| text.parse().map(|x: f32| Tensor::new(vec![x], &[1, 1]).unwrap());
    /// let resource = QuantileResource::new(1)?;
    /// let error = resource.try_add_all(["1.5", "two"].map(row)).unwrap_err();
    /// assert_eq!(error.code(), ErrorCode::SourceFailed);
    /// assert_eq!(resource.stats(0)?.rows, 0);
    /// # Ok::<(), gbtkit::Error>(())
    /// ```
    pub fn try_add_all<B: Batch, E: Into<Cause>>(
        &self,
        batches: impl IntoIterator<Item = Result<B, E>>,
    ) -> Result<()> {
        let failed = |cause| Error::caused(ErrorCode::SourceFailed, "the source failed", cause);
        let transaction = self.begin()?;
        for batch in batches {
            transaction.add(&batch.map_err(failed)?)?;
        }
        transaction.commit()
    }
}
