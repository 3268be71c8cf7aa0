//! The functions of `baselines.cu`, from the `libbaselines.so` beside this program.

use crate::shapes::Rows;
use anyhow::{Context, Result, ensure};
use libloading::Library;
use rnpp_catalog::{Layout, Reduction, Type};
use rnpp_harness::cuda::Stream;
use std::env;
use std::path::PathBuf;

#[repr(C)]
pub struct CubCall {
    pub source: u64,
    pub count: u64,
    pub result: u64,
    pub scratch: u64,
    pub scratch_bytes: usize,
    pub stream: usize,
}

pub type Cub = unsafe extern "C" fn(&CubCall) -> i32;

pub struct Baselines {
    library: &'static Library,
    floor: unsafe extern "C" fn(*const Rows, usize, u32, u64, usize) -> i32,
    fill: unsafe extern "C" fn(u64, u64, u32, usize) -> i32,
}

impl Baselines {
    pub fn path() -> Result<PathBuf> {
        Ok(env::current_exe()?.with_file_name("libbaselines.so"))
    }

    pub fn load() -> Result<Baselines> {
        let path = Baselines::path()?;
        // SAFETY: the library is built from baselines.cu, which has these signatures.
        unsafe {
            let library =
                Library::new(&path).context("run the benchmark from `make gpu-bundle`")?;
            let library: &Library = Box::leak(Box::new(library));
            Ok(Baselines {
                library,
                floor: *library.get("floor_read")?,
                fill: *library.get("fill_random")?,
            })
        }
    }

    /// CUB's version of a function on dense data, if it has one.
    pub fn cub(&self, row: &Reduction) -> Option<Cub> {
        let name = format!("cub_{}_{}", row.operator.name, row.element());
        // SAFETY: every function named so has this signature.
        unsafe {
            self.library.get(name).ok().map(|found| *found).filter(|_| row.layout == Layout::C1)
        }
    }

    /// # Safety
    /// The planes, at most three, are device memory, and so are four bytes at `spare`.
    pub unsafe fn floor(
        &self,
        planes: &[Rows],
        most_blocks: u32,
        spare: u64,
        stream: &Stream,
    ) -> i32 {
        // SAFETY: the caller vouches for the memory.
        unsafe {
            (self.floor)(planes.as_ptr(), planes.len(), most_blocks, spare, stream.context.stream)
        }
    }

    /// # Safety
    /// The range is device memory.
    pub unsafe fn fill(
        &self,
        address: u64,
        bytes: u64,
        element: Type,
        stream: &Stream,
    ) -> Result<()> {
        let float_bytes = if element.is_float() { element.part().bytes() as u32 } else { 0 };
        // SAFETY: the caller vouches for the range.
        let code = unsafe { (self.fill)(address, bytes, float_bytes, stream.context.stream) };
        ensure!(code == 0, "filling failed with {code}");
        Ok(())
    }
}
