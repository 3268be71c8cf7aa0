//! pkg-config and CMake.

use super::*;

pub const PKG_CONFIG: Need =
    Need("no pkg-config", |t| cmd!(t, "pkg-config --version").output().is_ok());
const NO_SYSTEM_NPP: Need =
    Need("CMake would find the system's NPP", |t @ Case { toolkit, .. }| {
        cmd!(t, "test {toolkit} -ef /usr/local/cuda").output().is_err()
    });

pub fn add(suite: &mut Suite, machine: &'static Machine) {
    for release in machine.releases() {
        checks! { suite, release; cmake_switches_in_two_lines }
    }
    checks! { suite, machine.newest_release();
        pkg_config_links_each_way if PKG_CONFIG,
        cmake_switches_a_toolkit_without_npp if NO_SYSTEM_NPP,
        cmake_comes_before_the_projects_own_run_path,
        cmake_reaches_through_a_static_library,
        cmake_takes_a_prefix_with_a_space,
        cmake_warns_where_run_paths_are_off,
        cmake_needs_nothing_from_nvidia,
        cmake_does_not_guess_the_abi,
    }
}

fn pkg_config_links_each_way(t @ Case { abi, prefix, theirs, .. }: &Case) {
    let build = |program: &str, kinds: &[&str]| {
        let packages = kinds.iter().map(|kind| format!("rnpp-{abi}{kind}"));
        let query =
            cmd!(t, "env PKG_CONFIG_PATH={prefix}/lib/pkgconfig pkg-config --cflags --libs");
        let flags = shlex::split(&query.args(packages).succeeds()).unwrap();
        cmd!(t, "cc -o program programs/{program}.c {flags...} -ldl -lpthread").succeeds();
    };
    for kind in ["", "-static"] {
        build("core", &[kind]);
        cmd!(t, "env LD_LIBRARY_PATH= ./program").serves(88);
        cmd!(t, "env LD_LIBRARY_PATH={theirs} ./program").serves(88);
    }
    build("standalone", &["", "-standalone"]);
    cmd!(t, "env LD_LIBRARY_PATH= ./program refusals").succeeds();
}

/// The command that configures one of the projects in `cmake/`, in a fresh folder.
pub fn configure<'a>(t @ Case { prefix, .. }: &'a Case, project: &str) -> Cmd<'a> {
    let Machine { cmake, sources, .. } = t.machine;
    t.remove_path("build").unwrap();
    // CMake would prefer the toolkit of CUDACXX.
    cmd!(t, "{cmake} -S {sources}/cmake/{project} -B build -DCMAKE_PREFIX_PATH={prefix}")
        .env_remove("CUDACXX")
}

fn configure_with_toolkit<'a>(t: &'a Case, project: &str) -> Cmd<'a> {
    configure(t, project).arg(format!("-DCUDAToolkit_ROOT={}", t.toolkit))
}

/// Builds and installs the project. Returns the dynamic section of the installed `shared`.
pub fn builds_and_serves(t @ Case { theirs, .. }: &Case, count: usize) -> String {
    let cmake = &t.machine.cmake;
    cmd!(t, "{cmake} --build build --parallel 3").succeeds();
    cmd!(t, "{cmake} --install build --prefix installed").succeeds();
    for program in ["build/shared", "build/static", "installed/bin/shared", "installed/bin/static"]
    {
        cmd!(t, "env LD_LIBRARY_PATH= {program}").serves(count);
        cmd!(t, "env LD_LIBRARY_PATH={theirs} {program}").serves(count);
    }
    let dynamic = cmd!(t, "readelf -d").args(t.files("installed/bin", |_| true)).succeeds();
    // An empty entry would mean the current folder.
    assert_none(dynamic.matching(r"path: .*(\[:|::|:\])"), "run paths with an empty entry");
    cmd!(t, "readelf -d installed/bin/shared").succeeds()
}

fn cmake_switches_in_two_lines(t: &Case) {
    configure_with_toolkit(t, "switched").succeeds();
    builds_and_serves(t, t.declared());
}

fn cmake_comes_before_the_projects_own_run_path(t @ Case { theirs, .. }: &Case) {
    configure_with_toolkit(t, "switched").arg(format!("-DCMAKE_INSTALL_RPATH={theirs}")).succeeds();
    builds_and_serves(t, t.declared()).assert_has(&format!(":{theirs}"));
}

fn cmake_reaches_through_a_static_library(t @ Case { theirs, .. }: &Case) {
    configure_with_toolkit(t, "layered").arg(format!("-DCMAKE_INSTALL_RPATH={theirs}")).succeeds();
    builds_and_serves(t, t.declared());
}

fn cmake_takes_a_prefix_with_a_space(t @ Case { abi, prefix, ours, here, .. }: &Case) {
    let moved = &format!("{here}/it's moved");
    cmd!(t, "mkdir -p {moved}/lib/rnpp").succeeds();
    cmd!(t, "cp -R {prefix}/include {moved}").succeeds();
    cmd!(t, "cp -R {prefix}/lib/cmake {moved}/lib").succeeds();
    cmd!(t, "ln -s {ours} {moved}/lib/rnpp").succeeds();
    let t = &t.with_install(abi, moved, "lib");
    configure_with_toolkit(t, "switched").succeeds();
    builds_and_serves(t, t.declared()).assert_has(&format!("[{moved}/"));
}

fn cmake_warns_where_run_paths_are_off(t: &Case) {
    let said =
        configure_with_toolkit(t, "switched").arg("-DCMAKE_SKIP_INSTALL_RPATH=ON").exits_with(0);
    said.stderr.assert_matches(r"may\s+load\s+NVIDIA's");
    t.cmd(&t.machine.cmake).args(["--build", "build", "--target", "shared"]).succeeds();
    cmd!(t, "env LD_LIBRARY_PATH= build/shared").serves(t.declared());
}

fn cmake_switches_a_toolkit_without_npp(t @ Case { abi, toolkit, here, .. }: &Case) {
    t.write_file("bare/version.txt", "CUDA Version 13.0.0\n").unwrap();
    cmd!(t, "cp -RsL {toolkit}/include {toolkit}/lib64 bare").succeeds();
    let headers = t.files("bare/include", |name| name.starts_with("npp"));
    let libraries = t.files("bare/lib64", |name| name.starts_with("libnpp"));
    cmd!(t, "rm {headers...} {libraries...}").succeeds();
    let options = [format!("-DCUDAToolkit_ROOT={here}/bare"), format!("-DRNPP_ABI={abi}")];
    configure(t, "switched").args(options).succeeds();
    builds_and_serves(t, 88);
}

fn cmake_needs_nothing_from_nvidia(t @ Case { abi, .. }: &Case) {
    configure(t, "native").arg(format!("-DRNPP_ABI={abi}")).succeeds();
    builds_and_serves(t, 88);
    for folder in ["build", "installed/bin"] {
        cmd!(t, "env LD_LIBRARY_PATH= {folder}/standalone refusals").succeeds();
    }
}

fn cmake_does_not_guess_the_abi(t @ Case { abi, .. }: &Case) {
    configure(t, "native").fails_saying("The ABI is ambiguous");
    let mismatched = configure_with_toolkit(t, "switched").arg("-DRNPP_ABI=cuda-10.1");
    mismatched.fails_saying(&format!("headers are for {abi}"));
}
