//! `cargo xtask nuget`.

use crate::files::{self, DATA};
use crate::settings::Settings;
use crate::toolchain::Toolchain;
use crate::{package, stage};
use anyhow::Result;
use rnpp_catalog::{Abi, Library};
use std::path::Path;

/// Writes a package for each ABI, with the libraries of each toolchain in `platforms`.
pub fn run(tools: &Toolchain, platforms: &[Toolchain], settings: &Settings) -> Result<()> {
    let dotnet = if cfg!(windows) { "dotnet".into() } else { tools.fetch(&["dotnet"])? };
    let output = settings.package_folder()?;
    for abi in settings.abis(|| Ok("all".into()))? {
        let project = tempfile::tempdir()?;
        let contents = project.path().join("files");
        platforms.iter().try_for_each(|platform| add_libraries(platform, abi, &contents))?;
        let licences = ["LICENSE-APACHE", "LICENSE-MIT"].map(|file| tools.source(file));
        stage::install_data(&licences, &contents)?;
        for file in ["rnpp.csproj", "rnpp.targets"] {
            let text = tools.shell.read_file(format!("packaging/nuget/{file}.in"))?;
            let text = text.replace("@ABI@", abi.name).replace("@VERSION@", stage::VERSION);
            let text = text.replace("@MAJOR@", &abi.soname_version().to_string());
            tools.shell.write_file(project.path().join(file), text)?;
        }
        let pack = tools.shell.cmd(&dotnet).arg("pack").arg(project.path());
        pack.args(["--disable-build-servers", "--verbosity", "quiet"])
            .envs(["NOLOGO", "CLI_TELEMETRY_OPTOUT"].map(|name| (format!("DOTNET_{name}"), "1")))
            .env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1")
            .env("DOTNET_GENERATE_ASPNET_CERTIFICATE", "false")
            .quiet()
            .run()?;
        // MSBuild would expand parts of the user's path, so it is not given that as its output.
        let name = format!("rnpp.{}.{}.nupkg", abi.name, stage::VERSION);
        let (packed, package) = (project.path().join("packed").join(&name), output.join(name));
        files::install(&packed, &tools.shell.current_dir().join(&package), DATA)?;
        println!("Wrote {}", package.display());
    }
    Ok(())
}

/// Builds a platform's libnpps and libnppist, and puts them where .NET looks for them. The
/// standalone libraries stay out, because they would hide NVIDIA's from NPP's other libraries.
fn add_libraries(tools: &Toolchain, abi: Abi, contents: &Path) -> Result<()> {
    let (platform, tree, libdir) = (&tools.platform, tempfile::tempdir()?, Path::new("lib"));
    package::choose_kernels(tools, abi)?;
    stage::run(tools, &[abi], tree.path(), libdir)?;
    let folder = tree.path().join(stage::abi_folder(libdir, abi));
    let libraries = Library::ALL.into_iter().filter(|library| !library.is_standalone());
    let files: Vec<_> = libraries.map(|it| folder.join((platform.library_name)(it, abi))).collect();
    stage::install_data(
        &files,
        &contents.join(format!("runtimes/{}/native", runtime(&platform.name))),
    )
}

/// The name that .NET has for a platform, such as `win-x64`.
fn runtime(platform: &str) -> String {
    platform.replace("windows", "win").replace("x86_64", "x64").replace("aarch64", "arm64")
}
