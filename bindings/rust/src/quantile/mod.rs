mod bucketizer;
mod options;
mod queries;
mod resource;
mod summaries;
mod transaction;

pub use bucketizer::{BucketId, Bucketizer, FeatureBuckets, SparseIds};
pub use options::{BucketizerOptions, CutMode, Cuts, QuantileOptions, Rule};
pub use queries::{FeatureStats, Value};
pub use resource::QuantileResource;
pub use summaries::{Summaries, Summary};
pub use transaction::Transaction;
