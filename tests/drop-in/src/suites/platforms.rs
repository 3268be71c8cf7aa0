//! The packages of `make package PLATFORM=...` for Linux: on glibc 2.17, and for Arm under qemu.

use super::*;
use std::collections::BTreeSet;
use std::env;

/// `ci/test-platforms` builds the packages of this ABI, and names their folder.
pub const ABI: &str = "cuda-13.0";
pub const PACKAGES: Need =
    Need("make test-platforms runs it", |_| env::var_os("PLATFORM_PACKAGES").is_some());

const NVIDIAS_RELEASE: &str = "13.0.1.2";

/// Debian's C library for Arm. NVIDIA's libnppc needs a later one than 2.17 there.
const NEW_ARM_ROOT: &str = "/usr/aarch64-linux-gnu";

pub fn add(suite: &mut Suite, machine: &'static Machine) {
    let Some(release) = machine.releases().find(|t| t.abi == ABI) else { return };
    for processor in ["x86_64", "aarch64"] {
        checks! { suite, release;
            needs_only_glibc_2_17(processor) if PACKAGES,
            the_example_and_the_command_run_on_glibc_2_17(processor) if PACKAGES,
            the_static_libraries_link_on_glibc_2_17(processor) if PACKAGES,
        }
    }
    checks! { suite, release;
        packages_have_the_gpus_of_their_processor if PACKAGES,
        an_unknown_platform_is_refused if REPOSITORY,
        rnpp_run_serves_on_glibc_2_17 if PACKAGES,
        arm_exports_what_nvidias_does("libnpps.so.13") if PACKAGES,
        arm_exports_what_nvidias_does("libnppist.so.13") if PACKAGES,
        arm_serves_a_program_for_nvidia("core") if PACKAGES,
        arm_serves_a_program_for_nvidia("by_value") if PACKAGES,
        arm_serves_a_program_for_nvidia("mixed") if PACKAGES,
    }
}

fn tool(t: &Case, request: &[&str]) -> String {
    let repository = t.repository();
    cmd!(t, "{repository}/ci/tool {request...}").succeeds().trim_end().into()
}

/// The same case with a package, which is unpacked in a folder with an awkward name.
fn unpack(t @ Case { here, .. }: &Case, processor: &str) -> Case {
    let (folder, version) = (t.var("PLATFORM_PACKAGES").unwrap(), env!("CARGO_PKG_VERSION"));
    let name = format!("rnpp-{version}-{ABI}-linux-{processor}");
    cmd!(t, "tar -xzf {folder}/{name}.tar.gz").succeeds();
    cmd!(t, "mv {name} 'rnpp é 名'").succeeds();
    t.with_install(ABI, &format!("{here}/rnpp é 名"), "lib")
}

/// The command that runs a program on glibc 2.17. It changes the program to that end.
fn on_old_glibc<'a>(t: &'a Case, processor: &str, program: &str) -> Cmd<'a> {
    let (gcc, patchelf) = (tool(t, &["gcc", processor]), tool(t, &["patchelf"]));
    let ask = |option: &str| cmd!(t, "{gcc} {option}").succeeds().trim_end().to_owned();
    let (root, libgcc) = (ask("-print-sysroot"), ask("-print-file-name=libgcc_s.so.1"));
    assert!(t.path_exists(format!("{root}/lib64/libc-2.17.so")));
    let folders = format!("{root}/lib64:{}", libgcc.rsplit_once('/').unwrap().0);
    if processor == "aarch64" {
        return cmd!(t, "qemu-aarch64 -L {root} -E LD_LIBRARY_PATH={folders} {program}");
    }
    // Unlike LD_LIBRARY_PATH, a run path leaves the programs that this one starts alone.
    cmd!(t, "{patchelf} --force-rpath --add-rpath {folders} {program}").succeeds();
    cmd!(t, "{patchelf} --set-interpreter {root}/lib64/ld-linux-x86-64.so.2 {program}").succeeds();
    cmd!(t, "{program}")
}

fn needs_only_glibc_2_17(t: &Case, processor: &str) {
    let Case { prefix, rnpp, .. } = &unpack(t, processor);
    let libraries = cmd!(t, "find {prefix} -type f -name '*.so*'").succeeds();
    assert_eq!(libraries.lines().count(), 7, "{libraries}");
    let example = format!("{prefix}/share/rnpp/example/photo");
    for file in libraries.lines().chain([rnpp.as_str(), &example]) {
        let facts = cmd!(t, "readelf --wide -h -d -V {file}").succeeds();
        facts.assert_matches(&format!("(?i)Machine:.*{}", processor.replace('_', "-")));
        // GCC 4.8 is the compiler of the distributions that have glibc 2.17.
        let allowed = r"Name: (GLIBC_2\.([0-9]|1[0-7])(\.\d+)?|GCC_(3\.\S+|4\.[0-8]\S*)) ";
        let needed = facts.assert_has("Name: GLIBC_").matching(r"Name: \S+ +Flags");
        assert_eq!(needed, facts.matching(allowed), "in {file}");
        let paths = facts.matching(r"\((RPATH|RUNPATH)\)");
        assert_eq!(paths, facts.matching(r"path: \[\$ORIGIN[^:]*\]"), "in {file}");
    }
}

fn the_example_and_the_command_run_on_glibc_2_17(t: &Case, processor: &str) {
    let Case { prefix, rnpp, .. } = &unpack(t, processor);
    let example = format!("{prefix}/share/rnpp/example/photo");
    let input = t.read_binary_file(format!("{example}.ppm")).unwrap();
    on_old_glibc(t, processor, &example)
        .stdin(input)
        .env("RNPP_BACKEND", "host")
        .succeeds()
        .assert_has_line(&format!("backend  host (ABI {ABI})"))
        .assert_matches("^red +min 0, max 255$");
    let info = on_old_glibc(t, processor, rnpp).arg("info").succeeds();
    info.assert_has_line(&format!("ABIs     {ABI}"));
}

fn the_static_libraries_link_on_glibc_2_17(t: &Case, processor: &str) {
    let (Case { ours, our_headers, .. }, gcc) =
        (&unpack(t, processor), tool(t, &["gcc", processor]));
    cmd!(t, "{gcc} -o core programs/core.c {our_headers...} -L{ours}")
        .args(["-lnpps_static", "-lnppist_static"])
        .compiles();
    on_old_glibc(t, processor, "./core").serves(88);
}

/// NVIDIA's libnppc 13 needs glibc 2.18, so the program opens a stand-in.
fn rnpp_run_serves_on_glibc_2_17(t @ Case { their_headers, .. }: &Case) {
    // The loader cannot preload from a folder whose name has a space.
    unpack(t, "x86_64").copy_install("plain");
    let (gcc, library) = (tool(t, &["gcc", "x86_64"]), "theirs/libnpps.so.13");
    t.stand_in(library, "int nppsNormInfGetBufferSize_32f_Ctx(void) { return -1; }", None);
    cmd!(t, "{gcc} -o opener programs/opener.c {their_headers...}").compiles();
    on_old_glibc(t, "x86_64", "./opener").arg(library).fails_saying("== NPP_SUCCESS");
    on_old_glibc(t, "x86_64", "plain/bin/rnpp")
        .args(["run", "--abi", ABI, "--", "./opener", library])
        .serves(1);
}

/// This compares the symbols that NVIDIA's headers declare, with their versions.
fn arm_exports_what_nvidias_does(t: &Case, library: &str) {
    let Case { ours, their_headers, .. } = &unpack(t, "aarch64");
    let theirs = tool(t, &["npp-aarch64", NVIDIAS_RELEASE]) + "/lib";
    let declared = t.functions_in("npp.h", their_headers);
    let [ours, theirs] = [ours, &theirs].map(|folder| {
        let listing = cmd!(t, "nm -D --defined-only -j {folder}/{library}").succeeds();
        let is_declared = |line: &&str| declared.contains(line.split('@').next().unwrap());
        BTreeSet::from_iter(listing.lines().filter(is_declared).map(String::from))
    });
    assert!(theirs.len() > 500, "NVIDIA's has only {} functions", theirs.len());
    assert_none(theirs.difference(&ours), "missing");
}

/// Each build names its targets, and then stops at a stand-in for nvcc.
fn packages_have_the_gpus_of_their_processor(t @ Case { here, .. }: &Case) {
    let chooses = |platform: &str, release: &str, known: &str, targets: &str| {
        let answers = format!("--version) echo release {release}, ;; --list-gpu-code)");
        let script = format!("case $1 in {answers} printf 'sm_%s\\n' {known} ;; *) exit 1; esac");
        t.write_script(release, &format!("#!/bin/sh\n{script}"));
        let repository = t.repository();
        cmd!(t, "make -C {repository} package PLATFORM={platform} ABI={release} LIBDIR=")
            .args([format!("CUDACXX={here}/{release}"), format!("DESTDIR={here}")])
            .env_remove("CUDAARCHS")
            .env_remove("MAKEFLAGS")
            .fails_saying(&format!("with nvcc {release} for {targets}\n"));
    };
    let (of_12, of_13) = ("61 70 75 80 87 90 100 101 120 121", "75 80 87 88 90 100 110 120 121");
    chooses("linux-x86_64", "12.9", of_12, "sm_70, sm_80, sm_90, sm_100, sm_120, PTX 120");
    chooses("linux-x86_64", "13.0", of_13, "sm_75, sm_80, sm_90, sm_100, sm_120, PTX 120");
    chooses("linux-aarch64", "12.9", of_12, "sm_70, sm_80, sm_87, sm_90, sm_100, PTX 100");
    let all = "sm_75, sm_80, sm_87, sm_90, sm_100, sm_110, sm_120, PTX 120";
    chooses("linux-aarch64", "13.0", of_13, all);
}

fn an_unknown_platform_is_refused(t: &Case) {
    cmd!(t, "make package PLATFORM=linux-mips -C")
        .arg(t.repository())
        .fails_saying("use one of linux-x86_64, linux-aarch64, windows-x86_64.");
}

/// The program is linked with NVIDIA's libraries, and gets rnpp's by search path and by preloading.
fn arm_serves_a_program_for_nvidia(t @ Case { their_headers, .. }: &Case, name: &str) {
    unpack(t, "aarch64").copy_install("plain");
    let (gcc, ours) = (tool(t, &["gcc", "aarch64"]), format!("plain/lib/rnpp/{ABI}"));
    let theirs = tool(t, &["npp-aarch64", NVIDIAS_RELEASE]) + "/lib";
    cmd!(t, "{gcc} -o program programs/{name}.c {their_headers...} -L{theirs}")
        .args(["npps", "nppist", "nppial", "nppc"].map(|it| format!("-l:lib{it}.so.13")))
        .arg("-Wl,--allow-shlib-undefined")
        .compiles();
    let core_symbols = match name {
        "core" => t.declared(),
        "mixed" => 1,
        _ => 0,
    };
    let on_arm = |path: &str, preload: &str| {
        cmd!(t, "qemu-aarch64 -L {NEW_ARM_ROOT} -E LD_LIBRARY_PATH={path} -E LD_PRELOAD={preload}")
            .arg("./program")
            .env("EXPECTED_BACKEND", "host")
            .serves(core_symbols)
    };
    on_arm(&format!("{ours}:{theirs}"), "");
    on_arm(&theirs, &format!("{ours}/preload/librnpp_run.so:{ours}/librnpp.so"));
}
