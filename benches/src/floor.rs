//! Loads the kernel of `floor.cu`, which only reads its input. Its time is the floor: what a
//! function would take if it were limited only by reading memory.

use anyhow::{Context, Result};
use libloading::Library;
use rnpp_harness::cuda::Stream;
use std::env;
use std::path::PathBuf;

/// The layout of one source or mask in device memory, in bytes. `floor.cu` declares the same
/// struct.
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

/// The path of the library that holds the floor kernel and the CUB baselines. It is in the same
/// folder as this program.
pub fn baselines() -> Result<PathBuf> {
    Ok(env::current_exe()?.with_file_name("libbaselines.so"))
}

pub struct Floor {
    read: unsafe extern "C" fn(*const Rows, usize, u32, u64, usize) -> i32,
    /// Takes an address, a number of bytes, four spare bytes of device memory and a stream.
    pub cache_load: unsafe extern "C" fn(u64, usize, u64, usize) -> i32,
}

impl Floor {
    pub fn load() -> Result<Floor> {
        // SAFETY: the library is built from this benchmark's own sources, and its functions have
        // these signatures. The library is leaked, so the function pointers stay valid.
        unsafe {
            let library =
                Library::new(baselines()?).context("run the benchmark from `make gpu-bundle`")?;
            let library = Box::leak(Box::new(library));
            Ok(Floor { read: *library.get("floor_read")?, cache_load: *library.get("cache_load")? })
        }
    }

    /// # Safety
    /// There must be at most three planes. They and the four bytes at `spare` must be device
    /// memory.
    pub unsafe fn read(&self, planes: &[Rows], most_blocks: u32, spare: u64, on: &Stream) -> i32 {
        // SAFETY: the pointer and the length come from one slice, and the planes and `spare` are
        // device memory by this function's contract.
        unsafe { (self.read)(planes.as_ptr(), planes.len(), most_blocks, spare, on.context.stream) }
    }
}
