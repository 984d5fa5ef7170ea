#[macro_use]
mod copies;
mod element;
mod layout;
mod options;
mod owned;
mod slice;
mod variable;
mod view;
mod view_mut;

pub use element::{DType, Element, RowIndex, Untyped};
pub(crate) use layout::Layout;
pub use options::CopyOptions;
pub use owned::Tensor;
pub use slice::{Masks, NewAxis, Slice, SliceEntry, SliceIndex, SliceRange};
pub use variable::Variable;
pub use view::{AnyView, View};
pub use view_mut::ViewMut;
