//! `rnpp info`: what would serve a program on this machine.

use crate::installation::{Installation, names};
use anyhow::{Result, ensure};
use libloading::Library;
use std::env;
use std::ffi::{CStr, c_char, c_int};
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

pub fn report(installation: &Installation, out: &mut impl Write) -> Result<ExitCode> {
    let backend = backend(&installation.any()?.combined())?;
    writeln!(out, "version  {}", env!("CARGO_PKG_VERSION"))?;
    writeln!(out, "backend  {}", backend.as_deref().unwrap_or("none (RNPP_LOG=error says why)"))?;
    // SAFETY: this is the CUDA driver, whose initialisers any program may run.
    match unsafe { Library::new("libcuda.so.1") } {
        Ok(driver) => {
            for gpu in gpus(&driver).unwrap_or_else(|error| vec![format!("none ({error})")]) {
                writeln!(out, "GPU      {gpu}")?;
            }
            writeln!(out, "driver   {}", version(&driver)?)?;
        }
        Err(_) => writeln!(out, "GPU      none\ndriver   none (libcuda.so.1 does not load)")?,
    }
    writeln!(out, "ABIs     {}", names(installation.abis.iter().copied(), " "))?;
    writeln!(out, "folder   {}", installation.root.display())?;
    Ok(if backend.is_some() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn backend(library: &Path) -> Result<Option<String>> {
    // SAFETY: this is rnpp's own library and the signature in rnpp.h; the name is null or static.
    unsafe {
        let library = Library::new(library)?;
        let name = library.get::<unsafe extern "C" fn() -> *const c_char>("rnppGetBackendName")?();
        Ok((!name.is_null()).then(|| CStr::from_ptr(name).to_string_lossy().into()))
    }
}

/// Calls the driver, as `call!(driver, cuName(argument => Type, ...))`, inside an `unsafe` block.
macro_rules! call {
    ($driver:expr, $name:ident($($argument:expr => $type:ty),*)) => {{
        let function = $driver.get::<unsafe extern "C" fn($($type),*) -> c_int>(stringify!($name))?;
        let code = function($($argument),*);
        ensure!(code == 0, "{} failed with {code}", stringify!($name));
    }};
}

fn version(driver: &Library) -> Result<String> {
    let mut version = 0;
    // SAFETY: this is its signature in the driver API.
    unsafe { call!(driver, cuDriverGetVersion(&mut version => *mut c_int)) };
    Ok(format!("for CUDA {}.{}", version / 1000, version % 1000 / 10))
}

fn gpus(driver: &Library) -> Result<Vec<String>> {
    let mut count = 0;
    // SAFETY: these are their signatures in the driver API.
    unsafe {
        call!(driver, cuInit(0 => c_int));
        call!(driver, cuDeviceGetCount(&mut count => *mut c_int));
    }
    (0..count).map(|device| describe(driver, device)).collect()
}

fn describe(driver: &Library, device: c_int) -> Result<String> {
    const COMPUTE_CAPABILITY: [c_int; 2] = [75, 76];
    let (mut name, mut capability) = ([0u8; 256], [0; 2]);
    // SAFETY: these are their signatures in the driver API, and the name has room for 255 bytes.
    unsafe {
        call!(driver, cuDeviceGetName(name.as_mut_ptr() => *mut u8, 255 => c_int, device => c_int));
        for (part, which) in capability.iter_mut().zip(COMPUTE_CAPABILITY) {
            call!(driver, cuDeviceGetAttribute(part => *mut c_int, which => c_int, device => c_int));
        }
    }
    let name = CStr::from_bytes_until_nul(&name)?.to_string_lossy();
    Ok(format!("{name} (sm_{}{})", capability[0], capability[1]))
}
