//! `rnpp info`: what would serve a program on this machine.

use crate::installation::{Installation, names};
use anyhow::{Result, ensure};
use cudarc::driver::sys::CUdevice_attribute_enum::*;
use cudarc::driver::sys::{self, CUdevice, CUdevice_attribute};
use libloading::{Library, Symbol};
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

/// Calls the driver, as `call!(driver, cuName(variable, ...))`, inside an `unsafe` block.
///
/// cudarc supplies the signature, but not the entry point: its loader prefers `libcuda.so`, which may
/// be the toolkit's stub, and its `CUresult` enum cannot hold a code from a newer driver.
macro_rules! call {
    ($driver:expr, $name:ident($($argument:ident),*)) => {{
        // Each argument lends its name to its type.
        #[allow(non_camel_case_types)]
        fn typed_as<$($argument),*>(
            _: unsafe fn($($argument),*) -> sys::CUresult,
            function: Symbol<unsafe extern "C" fn($($argument),*) -> c_int>,
        ) -> unsafe extern "C" fn($($argument),*) -> c_int {
            *function
        }
        let code = typed_as(sys::$name, $driver.get(stringify!($name))?)($($argument),*);
        ensure!(code == 0, "{} failed with {code}", stringify!($name));
    }};
}

fn version(driver: &Library) -> Result<String> {
    let mut version = 0;
    let out = &raw mut version;
    // SAFETY: the driver only writes the version.
    unsafe { call!(driver, cuDriverGetVersion(out)) };
    Ok(format!("for CUDA {}.{}", version / 1000, version % 1000 / 10))
}

fn gpus(driver: &Library) -> Result<Vec<String>> {
    let mut count = 0;
    let (flags, out) = (0, &raw mut count);
    // SAFETY: any program may initialise the driver, which then only writes the count.
    unsafe {
        call!(driver, cuInit(flags));
        call!(driver, cuDeviceGetCount(out));
    }
    (0..count).map(|device| describe(driver, device)).collect()
}

fn describe(driver: &Library, device: CUdevice) -> Result<String> {
    let mut name = [0u8; 256];
    let (out, room) = (name.as_mut_ptr().cast(), 255);
    // SAFETY: the name has room for that many bytes.
    unsafe { call!(driver, cuDeviceGetName(out, room, device)) };
    let major = attribute(driver, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device)?;
    let minor = attribute(driver, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device)?;
    Ok(format!("{} (sm_{major}{minor})", CStr::from_bytes_until_nul(&name)?.to_string_lossy()))
}

fn attribute(driver: &Library, which: CUdevice_attribute, device: CUdevice) -> Result<c_int> {
    let mut value = 0;
    let out = &raw mut value;
    // SAFETY: the driver only writes the value.
    unsafe { call!(driver, cuDeviceGetAttribute(out, which, device)) };
    Ok(value)
}
