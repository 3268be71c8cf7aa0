//! A C# program that reaches NPP as ManagedCuda does.

use super::*;
use std::sync::OnceLock;

pub fn add(suite: &mut Suite, machine: &'static Machine) {
    if machine.dotnet_program.is_none() {
        checks! { suite, machine.newest_release().unlabelled(); builds }
    }
    for release in machine.releases() {
        release.set_var("RNPP_CACHE", format!("{}/cache", machine.scratch));
        checks! { suite, release;
            nvidias_full_name_beats_the_search_path,
            gets_all_88_from_rnpp,
            with_images_from_the_standalone_one,
            with_images_from_nvidias_libnppisu if GPU,
        }
    }
}

/// The path of `Core.dll`. The first test that needs it builds it.
fn assembly(t: &Case) -> &'static str {
    static BUILT: OnceLock<String> = OnceLock::new();
    let Machine { sources, dotnet, dotnet_program, scratch, .. } = t.machine;
    dotnet_program.as_ref().unwrap_or_else(|| {
        BUILT.get_or_init(|| {
            cmd!(t, "{sources}/dotnet/build {dotnet} {scratch}/built").succeeds();
            format!("{scratch}/built/Core.dll")
        })
    })
}

fn builds(t: &Case) {
    assert!(t.path_exists(assembly(t)));
}

/// The version in NVIDIA's full file names.
pub fn full_version(t @ Case { major, theirs, .. }: &Case) -> String {
    let files = t.files(theirs, |name| name.starts_with(&format!("libnpps.so.{major}.")));
    files[0].rsplit_once("/libnpps.so.").unwrap().1.into()
}

/// The program's command line.
fn program(t @ Case { abi, .. }: &Case) -> [String; 4] {
    [&t.machine.dotnet, assembly(t), abi, &full_version(t)].map(String::from)
}

fn nvidias_full_name_beats_the_search_path(t @ Case { ours, theirs, .. }: &Case) {
    cmd!(t, "env LD_LIBRARY_PATH={ours}:{theirs}")
        .args(program(t))
        .fails_saying("libnpps is NVIDIA's");
}

fn on_rnpp<'a>(t @ Case { rnpp, abi, theirs, .. }: &'a Case, options: &[&str]) -> Cmd<'a> {
    cmd!(t, "env LD_LIBRARY_PATH={theirs} {rnpp} run --abi {abi} {options...} --").args(program(t))
}

fn gets_all_88_from_rnpp(t: &Case) {
    on_rnpp(t, &[]).serves(88);
}

fn with_images_from_the_standalone_one(t: &Case) {
    on_rnpp(t, &["--standalone"]).arg("images").serves(88);
}

fn with_images_from_nvidias_libnppisu(t: &Case) {
    on_rnpp(t, &[]).arg("images").serves(88);
}
