//! The `rnpp` command. The drop-in suites `command` and `reach` test it on real programs.

// It has commands of its own, and tests in `compare/tests`.
mod compare;

mod check;
#[cfg_attr(windows, path = "windows/dependencies.rs")]
mod dependencies;
mod info;
mod installation;
mod linked;
#[cfg_attr(windows, path = "windows/run.rs")]
mod run;

#[cfg(unix)]
mod elf;
#[cfg(unix)]
mod environment;
#[cfg(unix)]
mod full_names;
#[cfg(unix)]
mod holding;
#[cfg(unix)]
mod privilege;
#[cfg(unix)]
use {elf::Elf as Binary, holding::remark};

#[cfg(windows)]
#[path = "windows/pe.rs"]
mod pe;
#[cfg(windows)]
#[path = "windows/rivals.rs"]
mod rivals;
#[cfg(windows)]
use {pe::Pe as Binary, rivals::remark};

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Parser, Subcommand};
use installation::Installation;
use rnpp_catalog::Abi;
use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

/// Puts rnpp, a replacement for NVIDIA's libnpps and libnppist, under unchanged programs.
#[derive(Parser)]
#[command(name = "rnpp", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Runs a program on rnpp, in the ABI of the NPP that it would load
    Run {
        /// The ABI, for a script or a program that opens NPP itself, such as dotnet
        #[arg(long, value_parser = abi_parser())]
        abi: Option<Abi>,
        /// Also replaces libnppc and libnppisu, which NVIDIA's other NPP libraries cannot work with
        #[arg(long)]
        standalone: bool,
        /// The program and its arguments
        #[arg(required = true, trailing_var_arg = true, value_name = "PROGRAM")]
        words: Vec<OsString>,
    },
    /// Lists the NPP symbols that programs or libraries import, and which of them rnpp serves
    ///
    /// It follows the libraries that each file loads. Exits with 1 if rnpp lacks a symbol that may
    /// belong to libnpps or libnppist, or if NVIDIA's NPP is linked in statically.
    Check {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    #[command(flatten)]
    Compare(compare::Command),
    /// Shows the backend, the GPUs, the driver and the installed ABIs
    Info,
}

fn abi_parser() -> impl TypedValueParser<Value = Abi> {
    let names = PossibleValuesParser::new(Abi::ALL.map(|abi| abi.name));
    names.try_map(|name| Abi::named(&name).ok_or("not an ABI"))
}

fn perform(command: Command) -> Result<ExitCode> {
    let installation = Installation::find()?;
    match command {
        Command::Run { abi, standalone, words } => {
            Err(run::exec(&installation, abi, standalone, &words)?)
        }
        Command::Check { files } => check::report(&installation, &files, &mut io::stdout()),
        Command::Compare(command) => compare::perform(&installation, command),
        Command::Info => info::report(&installation, &mut io::stdout()),
    }
}

fn main() -> ExitCode {
    perform(Arguments::parse().command).unwrap_or_else(|error| {
        eprintln!("rnpp: {error:#}");
        ExitCode::from(2)
    })
}
