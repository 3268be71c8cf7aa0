//! What the Makefile, xtask and the scripts decide. They run in a copy of the repository whose
//! compilers are stand-ins, so nothing is built. The suite `distribution` makes real builds.

use super::build_systems::PKG_CONFIG;
use super::*;

pub fn add(suite: &mut Suite, machine: &'static Machine) {
    checks! { suite, machine.newest_release().unlabelled();
        a_tilde_means_the_home_folder if REPOSITORY,
        other_tildes_stay_text if REPOSITORY,
        an_install_has_machine_code_for_the_gpus_it_may_meet if REPOSITORY,
        libdir_is_any_folder_inside_the_prefix if REPOSITORY,
        pkg_config_finds_the_libdir_of_a_moved_tree if REPOSITORY if PKG_CONFIG,
        the_users_compiler_and_flags_reach_every_link if REPOSITORY,
        fuzzing_without_valgrind_is_skipped_aloud if REPOSITORY,
    }
}

fn script(t: &Case, file: &str, body: &str) {
    t.write_script(file, &format!("#!/usr/bin/env bash\n{body}"));
}

/// Makes `copy`, `home` and `bin`. Each stand-in appends its arguments to `commands`, and cargo's
/// also writes its environment to `variables`.
fn set_up(t: &Case) {
    let repository = t.repository();
    let parts =
        ["Makefile", "LICENSE-APACHE", "LICENSE-MIT", "ci", "cli", "docs", "include", "packaging"];
    cmd!(t, "mkdir copy bin home").succeeds();
    cmd!(t, "cp -R -t copy").args(parts.map(|part| format!("{repository}/{part}"))).succeeds();
    cmd!(t, "ln -s {repository}/target/release/xtask bin").succeeds();
    let link = r#"for tool; do ln -s "$(type -P "$tool")" bin; done"#;
    cmd!(t, "bash -ec {link} - bash make env dirname mkdir rm flock").succeeds();

    let record = r#"{ printf '[%s]' "${0##*/}" "$@"; echo; } >>"$HOME/../commands""#;
    for tool in ["cc", "other-cc", "ld", "objcopy", "ar"] {
        script(t, &format!("bin/{tool}"), record);
    }
    let xtask = r#"if [[ $1 == xtask ]]; then CARGO_MANIFEST_DIR=$PWD/xtask exec "$@"; fi"#;
    script(t, "bin/cargo", &format!("{xtask}\n{record}\nenv >\"$HOME/../variables\""));
    script(t, "copy/target/release/rnpp", "");
    script(t, "copy/target/release/librnpp_compare_preload.so", "");
    script(t, "copy/target/release/conformance", r#"echo "ran $SUITE${CHECKER:-} ${SHARD:-}""#);
}

/// Runs a program with no tools but those in `bin`.
fn alone<'a>(t @ Case { here, .. }: &'a Case, words: &[&str]) -> Cmd<'a> {
    cmd!(t, "env -i HOME={here}/home PATH={here}/bin CUDACXX=nvcc RNPP_ABI=cuda-13.0 {words...}")
}

fn install<'a>(t: &'a Case, variables: &[&str]) -> Cmd<'a> {
    alone(t, &["make", "-C", "copy", "install"]).args(variables)
}

#[track_caller]
fn assert_exists(t: &Case, path: &str) {
    assert!(t.path_exists(path), "there is no {path}");
}

fn a_tilde_means_the_home_folder(t @ Case { here, .. }: &Case) {
    set_up(t);
    let paths =
        ["PREFIX=~/", "RNPP_CACHE=~/", "CUDACXX=~root/"].map(|start| format!("{start}{ODD}"));
    install(t, &["IMAGE=~"]).args(paths).succeeds();
    assert_exists(t, &format!("home/{ODD}/bin/rnpp"));
    let roots = cmd!(t, "bash -c 'echo ~root'").read().unwrap();
    t.read_file("variables")
        .unwrap()
        .assert_has_line(&format!("IMAGE={here}/home"))
        .assert_has_line(&format!("RNPP_CACHE={here}/home/{ODD}"))
        .assert_has_line(&format!("CUDACXX={roots}/{ODD}"));
    install(t, &["DESTDIR=~/staged", "PREFIX=/opt"]).succeeds();
    assert_exists(t, "home/staged/opt/bin/rnpp");
    assert!(!t.path_exists("copy/~"));
}

fn other_tildes_stay_text(t: &Case) {
    set_up(t);
    for folder in ["./~", "a/~/b", &format!("~{ODD}")] {
        install(t, &[&format!("PREFIX={folder}")]).succeeds();
        assert_exists(t, &format!("copy/{folder}/bin/rnpp"));
    }
}

fn an_install_has_machine_code_for_the_gpus_it_may_meet(t: &Case) {
    set_up(t);
    let installs_for = |architectures: &str, variables: &[&str]| {
        install(t, variables).arg("PREFIX=for").succeeds();
        t.read_file("variables").unwrap().assert_has_line(&format!("CUDAARCHS={architectures}"));
    };
    installs_for("all-major", &[]);
    installs_for("80-real;90", &["CUDAARCHS=80-real;90"]);
    script(t, "bin/nvidia-smi", "echo 'No devices were found'; exit 6");
    installs_for("all-major", &[]);
    script(t, "bin/nvidia-smi", "echo 9.0");
    installs_for("native", &[]);
    installs_for("all-major", &["DESTDIR=."]);
}

fn libdir_is_any_folder_inside_the_prefix(t: &Case) {
    set_up(t);
    let staged = |libdir: &str| {
        install(t, &["DESTDIR=../staged", "PREFIX=/usr/", &format!("LIBDIR={libdir}")])
    };
    for (given, libdir) in
        [("", "lib"), ("./lib64/", "lib64"), ("/usr/lib/a-b", "lib/a-b"), (ODD, ODD)]
    {
        staged(given).succeeds();
        for file in ["rnpp/cuda-13.0/standalone", "pkgconfig/rnpp-cuda-13.0.pc", "cmake/rnpp"] {
            assert_exists(t, &format!("staged/usr/{libdir}/{file}"));
        }
        assert_eq!(t.path_exists("staged/usr/lib/rnpp"), libdir == "lib");
        t.read_file("variables").unwrap().assert_has_line(&format!("RNPP_LIBDIR={libdir}"));
        t.remove_path("staged").unwrap();
    }
    for outside in ["/usr", "/usr2/lib", "../lib", "/usr/../lib"] {
        staged(outside).fails_saying("not a folder inside the PREFIX");
        assert!(!t.path_exists("staged"));
    }
}

fn pkg_config_finds_the_libdir_of_a_moved_tree(t: &Case) {
    set_up(t);
    install(t, &["PREFIX=for", "LIBDIR=lib/a-b"]).succeeds();
    cmd!(t, "mv copy/for moved").succeeds();
    for (kind, option, folder) in [
        ("", "--cflags-only-I", "include/rnpp"),
        ("", "--libs-only-L", "lib/a-b/rnpp/cuda-13.0"),
        ("-static", "--cflags-only-I", "include/rnpp"),
        ("-static", "--libs-only-L", "lib/a-b/rnpp/cuda-13.0"),
        ("-standalone", "--libs-only-L", "lib/a-b/rnpp/cuda-13.0/standalone"),
    ] {
        let query = cmd!(t, "pkg-config {option} rnpp-cuda-13.0{kind}");
        let flag = query.env("PKG_CONFIG_PATH", "moved/lib/a-b/pkgconfig").succeeds();
        let found = &flag.trim()[2..];
        cmd!(t, "test {found} -ef moved/{folder}").succeeds();
    }
}

fn the_users_compiler_and_flags_reach_every_link(t: &Case) {
    set_up(t);
    let flags =
        ["CC=other-cc -m64", "CPPFLAGS=-DA", "CFLAGS=-O0 -g", r#"LDFLAGS=-L"a b" -L'`x`'\ *"#];
    install(t, &flags).arg("PREFIX=for").succeeds();
    alone(t, &["make", "-C", "copy"]).args(flags).succeeds();
    let commands = t.read_file("commands").unwrap();
    let count = |expression: &str| commands.matching(expression).len();
    // Five libraries from the crate and one from C; then the command, the archive, the comparing
    // library and `make`'s own.
    assert_eq!(
        [count(r"^\[cc\]"), count(r"^\[other-cc\]"), count(r"^\[cargo\]")],
        [0, 6, 4],
        "{commands}"
    );
    assert_eq!(count(r"^\[other-cc\]\[-m64\]\[-La b\]\[-L`x` \*\]"), 6, "{commands}");
    assert_eq!(count(r"\[--\]\[-Clink-arg=-La b\]\[-Clink-arg=-L`x` \*\]$"), 4, "{commands}");
    commands.assert_matches(r"\[-DA\]\[-O0\]\[-g\]\[-O2\].*/librnpp_run\.so\]");
    install(t, &["PREFIX=for", "LDFLAGS=-L'a"]).fails_saying("LDFLAGS has an unfinished quotation");
}

fn fuzzing_without_valgrind_is_skipped_aloud(t: &Case) {
    set_up(t);
    let shown = alone(t, &["copy/ci/fuzz"]).succeeds();
    assert_eq!(shown.matching("^ran fuzz [12]/2$").len(), 2, "{shown}");
    shown.lines().last().unwrap().assert_matches("^SKIPPED: .*valgrind");

    script(t, "bin/valgrind", r#"while [[ $1 == -* ]]; do shift; done; CHECKER=" checked" "$@""#);
    let shown = alone(t, &["copy/ci/fuzz"]).succeeds();
    assert_eq!(shown.matching("^ran fuzz checked [12]/2$").len(), 2, "{shown}");
    assert_none(shown.matching("SKIPPED"), "skipped");
}
