//! rnpp: a drop-in replacement for NVIDIA NPP's `libnpps` and `libnppist`.
//!
//! A call enters through [`exports`], is checked in [`ops`], and runs in [`gpu`] or [`host`].
//! `docs/architecture.md` follows one call from end to end.
//!
//! A call may come from a constructor, on a thread that holds the dynamic loader's lock, and both
//! rnpp and the driver call the loader. So no call ever waits for another: what is set up once is
//! set up through `once_cell::race`, where threads that meet each do the work and one result stays.

mod abi;
mod exports;
mod gpu;
mod host;
mod line;
mod linux;
mod ops;
