//! `rnpp compare` and `rnpp replay`. The crate `rnpp-compare` does the comparing.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
mod report;

#[cfg(target_os = "linux")]
pub use linux::perform;

use rnpp_catalog::Abi;
use std::ffi::OsString;
use std::path::PathBuf;

#[derive(clap::Subcommand)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub enum Command {
    /// Runs a program on NVIDIA's NPP, and reports what rnpp would change in results and time
    ///
    /// Each call to libnpps or libnppist also runs on rnpp. Exits with 0 if nothing differed, with 1
    /// if something did, and with 2 if the program failed or nothing could be compared.
    Compare(Options),
    /// Runs a call that `compare --save` has written on both libraries
    ///
    /// Exits with 0 if they agree, with 1 if they differ, and with 2 if it cannot be run.
    Replay { file: PathBuf },
}

#[derive(clap::Args)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub struct Options {
    /// The ABI, for a script or a program that opens NPP itself, such as dotnet
    #[arg(long, value_parser = crate::abi_parser())]
    abi: Option<Abi>,
    /// Also writes the report to this file, as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Writes the first three differing calls of each function into this folder, with their inputs
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// The most that the saved calls may take together
    #[arg(long, value_name = "MIB", default_value_t = 256, requires = "save")]
    save_limit: u32,
    /// Writes a line of JSON for each call to this file
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "PROGRAM")]
    words: Vec<OsString>,
}

#[cfg(not(target_os = "linux"))]
pub fn perform(_: &crate::Installation, _: Command) -> anyhow::Result<std::process::ExitCode> {
    anyhow::bail!("`rnpp compare` and `rnpp replay` need Linux")
}
