//! `rnpp info`: what would serve a program on this machine.

use crate::installation::{Installation, names};
use anyhow::Result;
use libloading::Library;
use std::ffi::{CStr, c_char};
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

pub fn report(installation: &Installation, out: &mut impl Write) -> Result<ExitCode> {
    let (backend, driver) = ask(&installation.any()?.main_library())?;
    writeln!(out, "version  {}", env!("CARGO_PKG_VERSION"))?;
    writeln!(out, "backend  {}", backend.as_deref().unwrap_or("none (RNPP_LOG=error says why)"))?;
    write!(out, "{driver}")?;
    writeln!(out, "ABIs     {}", names(installation.abis.iter().copied(), " "))?;
    writeln!(out, "folder   {}", installation.root.display())?;
    Ok(if backend.is_some() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The library's backend, if it has one, and its report on the GPUs and their driver.
fn ask(library: &Path) -> Result<(Option<String>, String)> {
    let text = |text: &CStr| text.to_string_lossy().into_owned();
    let mut report = [0u8; 1 << 14];
    // SAFETY: this is rnpp's own library, with the signatures of rnpp.h. The name is null or static.
    unsafe {
        let library = Library::new(library)?;
        let name = library.get::<unsafe extern "C" fn() -> *const c_char>("rnppGetBackendName")?();
        let write = library.get::<unsafe extern "C" fn(*mut u8, usize)>("rnppGetDriverReport")?;
        write(report.as_mut_ptr(), report.len());
        let name = (!name.is_null()).then(|| text(CStr::from_ptr(name)));
        Ok((name, text(CStr::from_bytes_until_nul(&report)?)))
    }
}
