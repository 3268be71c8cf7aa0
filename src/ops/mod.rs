//! Checks a call's raw arguments once, then hands it to the backend.

mod backend;
mod check;
#[cfg(feature = "standalone")]
pub mod device;
mod memory;
mod plain_stream;
mod reduce;
mod results;

pub use backend::Backend;
pub use check::Image;
#[cfg(feature = "standalone")]
pub use memory::allocate_image;
pub use memory::{allocate_signal, free};
pub use reduce::{Reduction, image_scratch_size, signal_scratch_size};
pub use results::{Element, Kind, Results};
