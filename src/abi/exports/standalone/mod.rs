//! libnppc and libnppisu, for machines without NVIDIA's NPP. They are never part of librnpp.so,
//! where they would hide NVIDIA's.

mod core;
mod free;

use crate::abi::memory;
use crate::types::*;
use std::ffi::c_int;

include!(concat!(env!("OUT_DIR"), "/image_allocators.rs"));
