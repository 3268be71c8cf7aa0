//! Runs a call on NVIDIA's NPP and on rnpp, and compares the results. `docs/compare.md` describes
//! the commands that are built on it.
//!
//! A program's call enters at [`intercept`], and a saved one at [`replay`]. Both make a `Call`,
//! whose memory (`region`) follows from the catalog. A `Trial` runs it on both libraries, `judge`
//! compares the outputs, and the verdict goes into the [`session`] that all processes share.

#![cfg(target_os = "linux")]

mod accuracy;
pub mod allocators;
mod bind;
mod call;
mod difference;
pub mod driver;
mod gpu;
mod headings;
pub mod intercept;
mod judge;
mod loader;
mod memory;
mod region;
pub mod replay;
mod saved;
pub mod session;
pub mod shapes;
mod skip;
mod symbol;
mod timer;
mod trial;

pub use judge::Verdict;
pub use skip::Skip;
pub use symbol::Symbol;
