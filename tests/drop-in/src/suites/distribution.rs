//! `make package`, and `make install` from a clone. These make real builds.

use super::build_systems::{builds_and_serves, configure};
use super::*;
use std::env::consts::ARCH;

const GIT: Need = Need("this is no git repository", |t| {
    cmd!(t, "git -C").args([t.repository(), "rev-parse", "HEAD"]).output().is_ok()
});

pub fn add(suite: &mut Suite, machine: &'static Machine) {
    let release = machine.newest_release();
    checks! { suite, release.with_abi("cuda-11.0");
        installs_from_a_clone_into_destdir if REPOSITORY if GIT,
    }
    checks! { suite, release.with_abi("cuda-12.4");
        package_runs_the_example_wherever_it_is_unpacked if REPOSITORY,
        an_unknown_abi_installs_nothing if REPOSITORY,
    }
    checks! { suite, release.clone().unlabelled(); builds_choose_their_architectures if REPOSITORY }
}

fn make<'a>(t: &'a Case, arguments: &[&str]) -> Cmd<'a> {
    cmd!(t, "make -C").arg(t.repository()).args(arguments)
}

/// Each build names its targets, and then stops at a stand-in for nvcc.
fn builds_choose_their_architectures(t @ Case { here, .. }: &Case) {
    let nvcc = r#"#!/bin/sh
        case $1 in
          --version) echo "release 12.8, a stand-in" ;;
          --list-gpu-code) printf "sm_%s\n" 61 70 75 80 86 87 90 100 120 ;;
          *) exit 1 ;;
        esac"#;
    t.write_script("bin/nvcc", nvcc);
    t.write_script("bin/nvidia-smi", "#!/bin/sh");
    let chooses = |targets: &str, goal: &str| {
        make(t, &[goal, &format!("CUDACXX={here}/bin/nvcc"), &format!("PREFIX={here}/unfinished")])
            .env_remove("CUDAARCHS")
            .env_remove("MAKEFLAGS")
            .env("PATH", format!("{here}/bin:{}", t.var("PATH").unwrap()))
            .fails_saying(&format!("with nvcc 12.8 for {targets}\n"));
    };
    let tegra = if ARCH == "aarch64" { " sm_87," } else { "" };
    chooses(&format!("sm_70, sm_80,{tegra} sm_90, sm_100, sm_120, PTX 120"), "install");
    chooses("PTX 70", "build");
    // The second GPU is newer than this nvcc, and runs its major version's machine code.
    t.write_script("bin/nvidia-smi", "#!/bin/sh\necho 8.6; echo 10.3");
    chooses("sm_86, sm_100, PTX 70", "install");
}

fn package_runs_the_example_wherever_it_is_unpacked(t @ Case { abi, here, .. }: &Case) {
    let variables = [format!("ABI={abi}"), "CUDAARCHS=70".into(), format!("DESTDIR={here}/{ODD}")];
    let built = make(t, &["package"]).args(variables).exits_with(0).stderr;
    built.assert_matches(&format!(r"building the ABI {abi} with nvcc 12\..* for sm_70"));
    let name = format!("rnpp-{}-{abi}-linux-{ARCH}", env!("CARGO_PKG_VERSION"));
    cmd!(t, "tar -xzf {ODD}/{name}.tar.gz").succeeds();
    cmd!(t, "mv {name} {ODD}/moved").succeeds();
    cmd!(t, "env -i {ODD}/moved/share/rnpp/example/run")
        .succeeds()
        .assert_has_line(&format!("backend  {} (ABI {abi})", t.machine.backend))
        .assert_matches("^red +min 0, max 255$");
    cmd!(t, "{ODD}/moved/bin/rnpp info").succeeds().assert_has_line(&format!("ABIs     {abi}"));
}

/// It builds as a distribution does, with `LIBDIR` and `LDFLAGS`.
fn installs_from_a_clone_into_destdir(t @ Case { abi, here, .. }: &Case) {
    let (repository, libdir) = (t.repository(), "lib/a-multiarch-name");
    let architectures = t.var("CUDAARCHS").unwrap_or("native".into());
    cmd!(t, "git clone --quiet file://{repository} 'a clone'").succeeds();
    t.create_dir("a clone/target").unwrap();
    cmd!(t, "cp -R {repository}/target/kernels 'a clone/target'").succeeds();
    cmd!(t, "make -C 'a clone' install ABI={abi} CUDAARCHS={architectures} DESTDIR={here}/{ODD}")
        .args([format!("PREFIX=/opt/{ODD}"), format!("LIBDIR=/opt/{ODD}/{libdir}")])
        .arg("LDFLAGS=-Xlinker '--build-id=0x1234abcd'")
        .succeeds();
    t.remove_path("a clone").unwrap();

    let staged @ Case { prefix, rnpp, ours, .. } =
        &t.with_install(abi, &format!("{here}/{ODD}/opt/{ODD}"), libdir);
    staged.for_rnpp(cmd!(t, "cc -o core programs/core.c"));
    cmd!(t, "{rnpp} run -- ./core").serves(88);
    let folders = ["", "/standalone", "/preload"].map(|folder| format!("{ours}{folder}"));
    let libraries = folders.map(|folder| t.files(&folder, |name| name.ends_with(".so"))).concat();
    for file in libraries.iter().chain([rnpp]) {
        cmd!(t, "readelf -n {file}").succeeds().assert_has("Build ID: 1234abcd");
    }

    cmd!(t, "mv {prefix} moved").succeeds();
    let moved = &t.with_install(abi, &format!("{here}/moved"), libdir);
    cmd!(t, "moved/bin/rnpp run -- ./core").serves(88);
    configure(moved, "native")
        .arg(format!("-Drnpp_DIR={here}/moved/{libdir}/cmake/rnpp"))
        .succeeds();
    builds_and_serves(moved, 88);
}

fn an_unknown_abi_installs_nothing(t @ Case { here, .. }: &Case) {
    make(t, &["install", "ABI=cuda-9", &format!("PREFIX={here}/nothing")])
        .fails_saying("use all or one of cuda-10.1");
    assert!(!t.path_exists("nothing"));
}
