//! Every tuned number. The kernels get them through cbindgen.

#![allow(dead_code, reason = "only the kernels read some of them")]

pub const REDUCE_THREADS: u32 = 512;

pub const REDUCE_BLOCKS_PER_SM: u32 = 2;

pub const VECTORS_IN_FLIGHT: u32 = 4;

pub const EDGE_PIXELS_IN_FLIGHT: u32 = 4;

pub const VECTORS_PER_THREAD: u64 = 2;

pub const EDGE_PIXELS_PER_THREAD: u64 = 4;

pub const LONE_BLOCK_LOADS_PER_THREAD: u64 = 4;
