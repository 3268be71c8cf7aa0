//! The safe Rust API. Like the C exports, it checks its arguments into a job and dispatches it.

mod buffer;
mod call;
mod element;
mod error;
mod fidelity;
mod find;
#[doc(hidden)]
pub mod foreign;
mod histogram;
mod image;
mod integral;
mod matching;
mod profile;
mod quality;
mod reduction;
mod regions;
mod scratch;
pub mod signal;
mod statistics;
mod tables;

pub use buffer::{Signal, SignalMut};
pub use element::Element;
pub use error::{Error, ErrorKind, Result};
pub use fidelity::*;
pub use find::*;
pub use histogram::{histogram, histogram_with_edges};
pub use image::{Image, ImageMut};
pub use integral::{integral, integral_with_squares, window_std_dev};
pub use matching::{Border, Score, match_template};
pub use profile::{Ring, radial_profile};
pub use quality::*;
pub use reduction::Reduction;
pub use regions::*;
pub use statistics::*;
