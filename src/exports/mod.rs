//! The C symbols. Nearly all are generated from the catalog by `build/exports.rs`.

// NPP's names are kept, and a size query has no use for its stream context.
#![allow(non_snake_case, unused_variables, clippy::too_many_arguments)]
// One body serves arguments of several types.
#![allow(clippy::useless_conversion)]

mod extensions;
mod free;
#[cfg(feature = "standalone")]
mod standalone;

use crate::abi::NppStatus;
use crate::abi::types::*;
use crate::gpu::kernels;
use crate::{host, ops};
use rnpp_catalog as catalog;
use std::ffi::c_int;

// The headers name the enums, but C can pass any integer as one.
type NppsZCType = c_int;
type NppRoundMode = c_int;
type NppCmpOp = c_int;

include!(concat!(env!("OUT_DIR"), "/exports.rs"));
