//! The C symbols. Nearly all are generated from the catalog by `build/exports.rs`.

// NPP's names are kept.
#![allow(non_snake_case, non_upper_case_globals, clippy::too_many_arguments)]

mod extensions;
mod free;
#[cfg(feature = "standalone")]
mod standalone;

use super::arguments::{Arguments, Bits};
use super::call::{Call, Entry};
use super::memory;
use super::status::NppStatus;
use crate::types::*;
use std::ffi::c_int;

// The headers name the enums, but C can pass any integer as one.
type NppsZCType = c_int;
type NppRoundMode = c_int;
type NppCmpOp = c_int;

include!(concat!(env!("OUT_DIR"), "/descriptors.rs"));
include!(concat!(env!("OUT_DIR"), "/exports.rs"));
