mod bucketizer;
mod description;
mod options;
mod queries;
mod resource;
mod row;
mod summaries;
mod transaction;

pub use bucketizer::{BucketId, Bucketizer, FeatureBuckets, SparseIds};
pub use description::Bucket;
pub use options::{BucketizerOptions, CutMode, Cuts, QuantileOptions, Rule};
pub use queries::{FeatureStats, Value};
pub use resource::QuantileResource;
pub use row::{RowLayout, RowValue};
pub use summaries::{Summaries, Summary};
pub use transaction::Transaction;
