//! rnpp: a drop-in replacement for NVIDIA NPP's `libnpps` and `libnppist`.
//!
//! A call enters through [`exports`], is checked in [`ops`], and runs in [`gpu`] or [`host`].
//! `docs/architecture.md` follows one call from end to end.

mod abi;
mod exports;
mod gpu;
mod host;
mod linux;
mod ops;
