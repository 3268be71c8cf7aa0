//! rnpp: a drop-in replacement for NVIDIA NPP's `libnpps` and `libnppist`.
//!
//! The modules are layers, listed here from the top. Each imports only those below it, and the two
//! backends never import each other; `tests/layers.rs` holds them to that. `docs/architecture.md`
//! follows one call from end to end.
//!
//! A call may come from a constructor, on a thread that holds the dynamic loader's lock, and both
//! rnpp and the driver call the loader. So no call ever waits for another: what is set up once is
//! set up through `once_cell::race`, where threads that meet each do the work and one result stays.

// Turns a C caller's arguments into a job, and an error into a status.
mod abi;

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
