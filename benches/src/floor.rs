//! The kernel of `floor.cu`, which only reads.

use anyhow::{Context, Result};
use libloading::Library;
use rnpp_harness::cuda::Stream;
use std::env;
use std::path::PathBuf;

/// Where a plane's pixels lie, in bytes. `floor.cu` has the same struct.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Rows {
    origin: u64,
    row_bytes: u64,
    step: u64,
    rows: u64,
}

impl Rows {
    /// Rows without padding are joined into one.
    pub fn new(origin: u64, row_bytes: usize, step: usize, rows: usize) -> Rows {
        let (row_bytes, rows) =
            if step == row_bytes { (row_bytes * rows, 1) } else { (row_bytes, rows) };
        Rows { origin, row_bytes: row_bytes as u64, step: step as u64, rows: rows as u64 }
    }
}

/// The library with the floor and CUB's functions, which lies beside this program.
pub fn baselines() -> Result<PathBuf> {
    Ok(env::current_exe()?.with_file_name("libbaselines.so"))
}

pub struct Floor(unsafe extern "C" fn(*const Rows, usize, u32, u64, usize) -> i32);

impl Floor {
    pub fn load() -> Result<Floor> {
        // SAFETY: the library is built from this folder, and this is the function's signature.
        unsafe {
            let library =
                Library::new(baselines()?).context("run the benchmark from `make gpu-bundle`")?;
            Ok(Floor(*Box::leak(Box::new(library)).get("floor_read")?))
        }
    }

    /// # Safety
    /// The planes, at most three, are device memory, and so are four bytes at `spare`.
    pub unsafe fn read(&self, planes: &[Rows], most_blocks: u32, spare: u64, on: &Stream) -> i32 {
        // SAFETY: the caller vouches for the memory.
        unsafe { self.0(planes.as_ptr(), planes.len(), most_blocks, spare, on.context.stream) }
    }
}
