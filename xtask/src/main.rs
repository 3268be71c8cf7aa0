//! `cargo xtask` builds, links, installs and packages rnpp. The make targets of the same names run
//! it, and `docs/building.md` describes the variables that it reads.

mod demo;
mod files;
mod install;
mod linux;
mod nuget;
mod package;
mod platform;
mod settings;
mod stage;
mod toolchain;
mod windows;

use anyhow::Result;
use clap::Parser;
use settings::{Settings, text_variable};
use std::ffi::OsString;
use std::path::{self, PathBuf};
use std::process::ExitCode;
use toolchain::Toolchain;

/// Builds, links, installs and packages rnpp.
///
/// CUDACXX, CUDAARCHS, RNPP_ABI, CC, CPPFLAGS, CFLAGS and LDFLAGS come from the environment.
#[derive(Parser)]
#[command(name = "cargo xtask", bin_name = "cargo xtask")]
enum Task {
    /// Builds the combined library in target/release
    Build,
    /// Installs one ABI, or all of them
    Install(Settings),
    /// Writes a relocatable archive of each ABI
    Package {
        #[command(flatten)]
        settings: Settings,
        /// Such as linux-aarch64 [default: $PLATFORM, or else this machine with its own compilers]
        #[arg(long)]
        platform: Option<String>,
    },
    /// Writes a NuGet package of each ABI
    Nuget {
        #[command(flatten)]
        settings: Settings,
        /// The one platform whose libraries it holds [default: $PLATFORM, or else all]
        #[arg(long)]
        platform: Option<String>,
    },
    /// Runs cargo with the compilers of a platform, such as `cargo linux-aarch64 test --lib`
    ///
    /// CARGO_TARGET_<TRIPLE>_RUNNER names the emulator that runs the tests.
    Cargo {
        platform: String,
        #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Builds examples/photo.c, and runs it on $IMAGE or on the photograph beside it
    Demo,
    /// Puts the compiled example, its input and a `run` script into a folder
    ///
    /// The script needs no toolchain, and looks for the combined library in the folder above.
    DemoBundle { folder: PathBuf },
    /// Prints the value of the headers' RNPP_ABI macro for the library that `build` makes
    AbiNumber,
}

fn perform(task: Task) -> Result<()> {
    files::make_new_files_public();
    let name = match &task {
        Task::Package { platform, .. } => platform.clone().or_else(|| text_variable("PLATFORM")),
        Task::Cargo { platform, .. } => Some(platform.clone()),
        _ => None,
    };
    let tools = Toolchain::new(name.as_deref().map_or(Ok(platform::native()), platform::named)?)?;
    match task {
        Task::Build => {
            tools.use_any_nvcc()?;
            tools.cargo_rustc(&["--lib"])
        }
        Task::Install(settings) => install::run(&tools, &settings),
        Task::Package { settings, .. } => package::run(&tools, &settings),
        Task::Nuget { settings, platform } => {
            let platforms = match platform.or_else(|| text_variable("PLATFORM")) {
                Some(name) => vec![platform::named(&name)?],
                None => platform::all(),
            };
            let toolchains = platforms.into_iter().map(Toolchain::new);
            nuget::run(&tools, &toolchains.collect::<Result<Vec<_>>>()?, &settings)
        }
        Task::Cargo { arguments, .. } => {
            tools.use_any_nvcc()?;
            Ok(tools.cargo().args(arguments).run()?)
        }
        Task::Demo => demo::run(&tools),
        Task::DemoBundle { folder } => demo::bundle(&tools, &path::absolute(folder)?),
        Task::AbiNumber => {
            tools.use_any_nvcc()?;
            println!("{}", tools.default_abi()?.number());
            Ok(())
        }
    }
}

fn main() -> ExitCode {
    let Err(error) = perform(Task::parse()) else { return ExitCode::SUCCESS };
    eprintln!("{error:#}");
    ExitCode::FAILURE
}
