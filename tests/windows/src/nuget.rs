//! The C# program, with copies of the DLLs and with the NuGet package from a local feed.

use crate::assertions::Outcome;
use crate::case::*;
use std::env;
use xshell::{Cmd, cmd};

crate::tests! {
    is_not_needed_if_the_dlls_are_copied,
    serves_a_portable_program_beside_nvidias_npp,
    serves_a_program_for_win_x64,
    copies_the_dlls_for_net_framework,
}

/// The command that builds the program into `app`.
fn build(t: &Case) -> Cmd<'_> {
    let (sdk, app) = (tool(&["dotnet"]), t.create_dir("app").unwrap());
    cmd!(t, "{REPOSITORY}/tests/drop-in/dotnet/build {sdk} {app}")
}

fn build_with_package(t: &Case) -> Cmd<'_> {
    let feed = env::var("RNPP_FEED").expect("run ci/test-windows");
    build(t)
        .args(["--source", &feed, &format!("-p:Package=rnpp.{ABI}")])
        .env("NUGET_PACKAGES", t.current_dir().join("packages"))
}

fn program(t: &Case) -> Cmd<'_> {
    t.wine(&format!("{}/dotnet/dotnet.exe", tool(&["windows-libraries"])))
        .args(["app/Core.dll", ABI, RELEASE])
        // .NET needs the mscoree.dll that the other programs run without.
        .env("WINEDLLOVERRIDES", "")
}

fn is_not_needed_if_the_dlls_are_copied(t: &Case) {
    build(t).succeeds();
    t.copy(&t.ours, &REPLACED, "app");
    t.set_path(&[&format!("{}/standalone", t.ours)]);
    program(t).arg("images").serves(88);
}

fn serves_a_portable_program_beside_nvidias_npp(t: &Case) {
    build_with_package(t).succeeds();
    program(t).serves(88);
    t.set_path(&[&theirs(RELEASE)]);
    program(t).serves(88);
}

fn serves_a_program_for_win_x64(t: &Case) {
    build_with_package(t).args(["--runtime", "win-x64"]).succeeds();
    assert!(!t.path_exists("app/runtimes"));
    t.set_path(&[&theirs(RELEASE)]);
    program(t).serves(88);
}

/// Only Windows has the assemblies to compile for it, so this runs just the steps that copy files.
fn copies_the_dlls_for_net_framework(t: &Case) {
    for runtime in ["", "win-x64"] {
        t.remove_path("app").unwrap();
        build_with_package(t)
            .args(["-p:TestedFramework=net48", &format!("-p:RuntimeIdentifier={runtime}")])
            .arg("-p:AutomaticallyUseReferenceAssemblyPackages=false")
            .arg("-t:PrepareResourceNames;_CopySourceItemsToOutputDirectory")
            .succeeds();
        for name in REPLACED {
            let read = |folder: &str| t.read_binary_file(format!("{folder}/{name}")).unwrap();
            assert!(read("app") == read(&t.ours), "app has another {name}");
        }
    }
}
