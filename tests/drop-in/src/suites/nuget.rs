//! The NuGet package, as the one reference of the C# program, from a local feed.

use super::dotnet::full_version;
use super::platforms::{ABI, PACKAGES};
use super::*;

pub fn add(suite: &mut Suite, machine: &'static Machine) {
    let Some(release) = machine.releases().find(|t| t.abi == ABI) else { return };
    checks! { suite, release;
        has_two_libraries_for_each_platform if PACKAGES,
        serves_a_portable_program_beside_nvidias_npp if PACKAGES,
        serves_a_program_for_one_runtime_that_names_nvidias_release if PACKAGES,
    }
}

fn has_two_libraries_for_each_platform(t: &Case) {
    let (feed, version) = (t.var("PLATFORM_PACKAGES").unwrap(), env!("CARGO_PKG_VERSION"));
    let listing = cmd!(t, "unzip -Z1 {feed}/rnpp.{ABI}.{version}.nupkg").succeeds();
    let mut libraries = listing.matching("^runtimes/");
    libraries.sort();
    let expected = [
        "runtimes/linux-arm64/native/libnppist.so.13",
        "runtimes/linux-arm64/native/libnpps.so.13",
        "runtimes/linux-x64/native/libnppist.so.13",
        "runtimes/linux-x64/native/libnpps.so.13",
        "runtimes/win-x64/native/nppist64_13.dll",
        "runtimes/win-x64/native/npps64_13.dll",
    ];
    assert_eq!(libraries, expected);
    listing.assert_has_line("LICENSE-MIT").assert_has_line("LICENSE-APACHE");
}

/// The command that builds the program with the package, into `built`.
fn build<'a>(t @ Case { here, .. }: &'a Case) -> Cmd<'a> {
    let (Machine { sources, dotnet, .. }, feed) = (t.machine, t.var("PLATFORM_PACKAGES").unwrap());
    cmd!(t, "{sources}/dotnet/build {dotnet} {here}/built --source {feed} -p:Package=rnpp.{ABI}")
        .env("NUGET_PACKAGES", format!("{here}/packages é"))
}

fn serves_with_libraries_in(t: &Case, folder: &str) {
    let (dotnet, version) = (&t.machine.dotnet, full_version(t));
    cmd!(t, "env LD_LIBRARY_PATH={folder} {dotnet} built/Core.dll {ABI} {version}").serves(88);
}

fn serves_a_portable_program_beside_nvidias_npp(t @ Case { theirs, .. }: &Case) {
    build(t).env("LD_LIBRARY_PATH", format!("/nowhere:{theirs}")).succeeds();
    serves_with_libraries_in(t, theirs);
    serves_with_libraries_in(t, "");
}

fn serves_a_program_for_one_runtime_that_names_nvidias_release(t @ Case { theirs, .. }: &Case) {
    build(t)
        .args(["--runtime", "linux-x64", &format!("-p:NppRelease={}", full_version(t))])
        .env_remove("LD_LIBRARY_PATH")
        .succeeds();
    assert!(!t.path_exists("built/runtimes"));
    serves_with_libraries_in(t, theirs);
}
