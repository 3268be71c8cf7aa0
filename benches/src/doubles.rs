//! Counts each function's FP64 operations per byte with Nsight Compute.

use crate::bench::{self, Bench};
use crate::results::RNPP;
use crate::run::Selection;
use crate::timing::Effort;
use anyhow::{Context, Result, ensure};
use rnpp_harness::cuda::Gpu;
use rnpp_harness::library::{self, Npp};
use std::mem;

/// Calls each function once, and prints its name and the bytes that it reads and writes. Two
/// streams take turns, so that the profiler's list of launches shows where each call begins.
pub fn call_each(selection: &Selection) -> Result<()> {
    let mut bench = Bench::new(vec![(RNPP.into(), Npp::rnpp(&library::rnpp_path()?)?)])?;
    let mut other = Gpu::open()?.context("this needs a GPU")?.stream()?;
    for (_, timed) in selection.functions()? {
        let name = &timed.signature.name;
        if name.contains("64") {
            continue;
        }
        let has_template = timed.signature.params.iter().any(|param| param.name == "pTpl");
        let case = timed.of_size(if has_template { [2048; 2] } else { [8192; 2] })?;
        let staged =
            bench.stage(&timed.signature, &case, Effort { samples: 1, microseconds: 0.0 })?;
        ensure!((staged.contenders[0].call)(0) == 0, "{name} failed");
        bench.stream.wait()?;
        drop(staged);
        println!("{name},{}", bench::traffic(&case).iter().sum::<u64>());
        mem::swap(&mut bench.stream, &mut other);
    }
    Ok(())
}
