//! Checks a call's raw arguments once, then hands it to the backend.

mod backend;
mod call;
mod check;
#[cfg(feature = "standalone")]
pub mod device;
mod memory;
mod plain_stream;
mod scratch;
mod sources;

pub mod histogram;
pub mod integral;
pub mod map;
pub mod matching;
pub mod profile;
pub mod quality;
pub mod reduce;

pub use backend::Backend;
pub use call::{Call, On};
pub use check::RawPlane;
#[cfg(feature = "standalone")]
pub use memory::allocate_image;
pub use memory::{allocate_signal, free};
pub use scratch::{image_scratch_size, signal_scratch_size};
pub use sources::{Plane, Sources};
