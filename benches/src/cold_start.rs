//! Measures the time from `dlopen` to the first result, in a process that already has a CUDA
//! context.

use crate::kinds::Timed;
use crate::timing::median;
use anyhow::{Context, Result, ensure};
use rnpp_catalog::Domain;
use rnpp_harness::TRAVERSALS;
use rnpp_harness::call::Staged;
use rnpp_harness::cuda::Gpu;
use rnpp_harness::library::{self, Npp};
use rnpp_harness::memory::Device;
use std::env;
use std::process::{Command, Stdio};
use std::time::Instant;

const PROCESSES: usize = 3;

pub fn compare() -> Result<()> {
    println!("| First call | rnpp, ms | NPP, ms |\n|---|--:|--:|");
    for function in TRAVERSALS {
        let milliseconds = |library| {
            (0..PROCESSES)
                .map(|_| in_new_process(library, function))
                .collect::<Result<_>>()
                .map(median)
        };
        // NPP lacks rnpp's own functions.
        let npp = (!function.starts_with("rnpp")).then(|| milliseconds("npp")).transpose()?;
        let npp = npp.map_or(String::new(), |time| format!("{time:.2}"));
        println!("| `{function}` | {:.2} | {npp} |", milliseconds("rnpp")?);
    }
    Ok(())
}

fn in_new_process(library: &str, function: &str) -> Result<f64> {
    let mut command = Command::new(env::current_exe()?);
    command.args(["first-result", library, function]).env("CUDA_CACHE_DISABLE", "1");
    let output = command.stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "the first call of {library} failed");
    Ok(String::from_utf8(output.stdout)?.trim().parse()?)
}

/// Measures one cold start in this process, and prints it in milliseconds.
pub fn first_result(library: &str, function: &str) -> Result<()> {
    let timed = Timed::named(function)?;
    let case = timed.of_size([256, 256])?;
    let domain = if function.starts_with("npps") { Domain::Signal } else { Domain::Image };
    let gpu = Gpu::open()?.context("this needs a GPU")?;
    gpu.bind()?;
    let mut device = Device::new(gpu.stream()?)?;
    let (rnpp, nvidia) =
        (library::rnpp_path()?, library::nvidia_folder().context("no NPP of NVIDIA's")?);

    let start = Instant::now();
    let npp = if library == "rnpp" { Npp::rnpp(&rnpp)? } else { Npp::nvidia(&nvidia, &[domain])? };
    let loaded = start.elapsed();
    // The time to copy the input to the GPU is not counted.
    let staged = Staged::new(&npp, &timed.signature, &case, Default::default(), &mut device)?;
    device.stream.wait()?;
    let start = Instant::now();
    let status = staged.call(&device.stream.context);
    device.stream.wait()?;
    let elapsed = loaded + start.elapsed();
    ensure!(
        status == 0 && !staged.is_untouched(&device)?,
        "it returned {status}, or wrote nothing"
    );
    if !npp.is_nvidia() {
        // The conformance tests do not check a process's first call. rnpp's results are
        // reproducible, so the first result must be bit-identical to a later one.
        let first = staged.collect(status, &device)?;
        staged.wipe_outputs(&device)?;
        ensure!(first == staged.run(&device)?, "the first result is not that of a later call");
    }
    println!("{}", elapsed.as_secs_f64() * 1e3);
    Ok(())
}
