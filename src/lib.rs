//! Signal processing and image statistics on NVIDIA GPUs and on the host.
//!
//! rnpp is a drop-in replacement for NVIDIA NPP's `libnpps` and `libnppist`. This crate is the safe
//! way to the same kernels: it needs no size queries, no scratch buffers and no `unsafe`.
//!
//! ```
//! let pixels = [12u8, 7, 200, 31, 5, 90];
//! let image = rnpp::Image::<u8>::new(&pixels, 3, 2)?;
//! assert_eq!(rnpp::min_max(image).get()?, [[5], [200]]);
//! assert_eq!(rnpp::mean(image.roi(0, 0, 2, 1)?).get()?, [9.5]);
//! # Ok::<(), rnpp::Error>(())
//! ```
//!
//! An operation runs where its data is: on the host for slices, and on the GPU for the buffers of
//! [`cudarc`]. On the GPU it is enqueued on the stream of its first source, unless `Image::on` or
//! `Signal::on` names another. Only [`Reduction::get`] waits.
//!
//! The default feature `cuda` compiles the kernels, which needs nvcc. Without it, the crate has only
//! the host backend.

// The modules are layers, listed here from the top. Each imports only those below it, and the two
// backends never import each other; `tests/layers.rs` holds them to that. `docs/architecture.md`
// follows one call from end to end.
//
// A C call may come from a constructor, on a thread that holds the dynamic loader's lock, and both
// rnpp and the driver call the loader. So no call ever waits for another: what is set up once is
// set up through `once_cell::race`, where threads that meet each do the work and one result stays.

#![warn(missing_docs)]
// Parts of the lower layers serve only the C exports.
#![cfg_attr(not(c_exports), allow(unused, unfulfilled_lint_expectations))]

// The front ends, which turn a caller's arguments into a job.
#[cfg(c_exports)]
mod abi;
mod api;

pub use api::*;
/// The release of cudarc whose streams and buffers this crate takes.
pub use cudarc;

// Hands a job to a backend.
mod dispatch;

// The backends, which run a job.
mod gpu;
mod host;

// Checked views of memory, and each kind's job.
mod job;

// What all layers use.
mod error;
mod heap;
mod line;
mod platform;
mod types;
