//! The `rnpp` command. `programs` and `dotnet` test its main uses, and `reach` the awkward ones.

use super::programs::builds_for_nvidia;
use super::*;

pub fn add(suite: &mut Suite, machine: &'static Machine) {
    checks! { suite, machine.newest_release();
        works_from_an_odd_path,
        hands_over_arguments_variables_and_status,
        leaves_an_unserved_symbol_to_nvidia,
        check_sorts_the_imports,
        check_follows_the_libraries,
        supplies_what_a_machine_without_npp_lacks,
        says_what_to_do,
        info_describes_the_machine,
    }
}

/// Makes `core`, `script`, and a tree with one ABI under a name that `LD_PRELOAD` would split.
fn set_up(t: &Case) {
    builds_for_nvidia(t);
    t.write_wrapper();
    t.copy_install(ODD);
}

fn works_from_an_odd_path(t @ Case { abi, theirs, .. }: &Case) {
    set_up(t);
    cmd!(t, "cp core ./{ODD}/-{ODD}").succeeds();
    cmd!(t, "env LD_LIBRARY_PATH={theirs} ./{ODD}/bin/rnpp run -- ./{ODD}/-{ODD}")
        .serves(t.declared());
    cmd!(t, "./{ODD}/bin/rnpp run --abi {abi} -- ./script ./core").serves(t.declared());
}

fn hands_over_arguments_variables_and_status(t @ Case { rnpp, abi, ours, .. }: &Case) {
    let script = r#"printf "%s|" "$@" "$LD_LIBRARY_PATH"; exit 7"#;
    let run = cmd!(t, "env LD_LIBRARY_PATH=/old {rnpp} run --abi {abi} -- sh -c {script} sh");
    assert_eq!(
        run.args([ODD, "", "--abi"]).exits_with(7).stdout,
        format!("{ODD}||--abi|{ours}:/old|")
    );
}

/// Makes `mixed`, which also imports a symbol that rnpp lacks. Returns that symbol's library.
fn build_mixed(t @ Case { major, theirs, their_headers, .. }: &Case) -> String {
    let extra = format!("extra/libnppist.so.{major}");
    t.stand_in(&extra, "int nppsUnserved(void) { return 42; }", None);
    cmd!(t, "cc -o mixed programs/mixed.c -DUNSERVED {their_headers...} {extra} -L{theirs}")
        .args(["-lnpps", "-lnppial", "-lnppc"])
        .compiles();
    extra
}

fn leaves_an_unserved_symbol_to_nvidia(t @ Case { rnpp, theirs, .. }: &Case) {
    build_mixed(t);
    cmd!(t, "env LD_LIBRARY_PATH=extra:{theirs} {rnpp} run -- ./mixed").serves(1);
}

fn check_sorts_the_imports(t @ Case { rnpp, major, .. }: &Case) {
    build_mixed(t);
    builds_for_nvidia(t);
    cmd!(t, "{rnpp} check mixed core")
        .fails_saying("mixed: rnpp serves 1 of 4 NPP symbols")
        .assert_matches("^  nppsNormInfGetBufferSize_32f_Ctx +rnpp$")
        .assert_matches("^  nppsUnserved +not served")
        .assert_matches(&format!("^  nppiAbs_16s_C1IR_Ctx +NVIDIA's libnppial.so.{major}$"))
        .assert_matches("^  nppGetLibVersion .*standalone");
    t.for_nvidia(cmd!(t, "cc -o core.o programs/core.c -c"));
    let (shown, count) = (cmd!(t, "{rnpp} check core core.o").succeeds(), t.declared() + 2);
    assert_eq!(shown.matching(&format!(": rnpp serves {count} of {count} NPP symbols$")).len(), 2);
    cmd!(t, "{rnpp} check {rnpp}").succeeds().assert_has("0 of 0");
}

fn check_follows_the_libraries(t @ Case { rnpp, theirs, .. }: &Case) {
    let calling = |output: &str, caller: &str, callee: &str| {
        let source = format!("int {callee}(void); int {caller}(void) {{ return {callee}(); }}");
        cmd!(t, "cc -xc - -xnone -o {output}").stdin(source)
    };
    let own = ["-Lapp/lib", "-Wl,--allow-shlib-undefined"];
    t.create_dir("app/lib").unwrap();
    t.for_nvidia(cmd!(t, "cc -o app/lib/libinner.so programs/query.c -DPLUG_IN -shared -fPIC"));
    let outer = calling("app/lib/libouter.so", "outer", "query").args(own);
    outer.args(["-shared", "-fPIC", "-linner", "-Wl,-rpath,$ORIGIN"]).succeeds();
    let program = calling("app/program", "main", "outer").args(own);
    program.args(["-louter", "-Wl,-rpath,$ORIGIN/lib"]).succeeds();
    cmd!(t, "ln -s app/program link").succeeds();
    for file in ["app/program", "link", "app/lib/libouter.so"] {
        cmd!(t, "env LD_LIBRARY_PATH={theirs} {rnpp} check {file}")
            .succeeds()
            .assert_has_line(&format!("{file}: rnpp serves 1 of 1 NPP symbols"))
            .assert_matches(
                "^  through .*/libinner.so:\n    nppsNormInfGetBufferSize_32f_Ctx +rnpp$",
            );
    }

    let check = || cmd!(t, "{rnpp} check link");
    let inner = calling("app/lib/libinner.so", "query", "nppsUnserved");
    inner.args(["-shared", "-fPIC", &build_mixed(t)]).succeeds();
    check().fails_saying("serves 0 of 1").assert_matches("^    nppsUnserved +not served");

    t.remove_path("app/lib/libinner.so").unwrap();
    check().succeeds().assert_has("libinner.so is not found");
    t.write_file("app/lib/libinner.so", "no library\n").unwrap();
    check().succeeds().assert_matches("libraries cannot be listed.*libinner.so");
}

/// Makes a program whose libraries are in the folder `gone`, where the loader does not look.
fn needing(t: &Case, output: &str, sonames: &[&str]) {
    t.remove_path("gone").unwrap();
    let files: Vec<_> = sonames.iter().map(|soname| format!("gone/{soname}")).collect();
    files.iter().for_each(|file| t.stand_in(file, "void nppsFree(void) {}", None));
    let cc = cmd!(t, "cc -xc - -xnone -o {output} -Wl,--no-as-needed {files...}");
    cc.stdin("int main(void) {}").succeeds();
}

fn supplies_what_a_machine_without_npp_lacks(t @ Case { rnpp, .. }: &Case) {
    needing(t, "old", &["libnppc.so.10", "libnppisu.so.10", "libnpps.so.10"]);
    cmd!(t, "{rnpp} run -- ./old").succeeds();
}

fn says_what_to_do(t @ Case { rnpp, theirs, .. }: &Case) {
    set_up(t);
    t.stand_in("mute/libnppc.so.12", "void nppNothing(void) {}", None);
    needing(t, "unknown", &["libnpps.so.12"]);
    cmd!(t, "env LD_LIBRARY_PATH=gone:mute {rnpp} run -- ./unknown")
        .fails_saying("ambiguous")
        .assert_has("add --abi with cuda-12.0 or cuda-12.4");
    cmd!(t, "env LD_LIBRARY_PATH=gone:mute {rnpp} run --abi cuda-12.0 -- ./unknown").succeeds();
    cmd!(t, "env LD_LIBRARY_PATH={theirs} {rnpp} run --abi cuda-11.0 ./core")
        .fails_saying("not cuda-11.0; change or drop --abi");
    cmd!(t, "./{ODD}/bin/rnpp run --abi cuda-10.1 -- true")
        .fails_saying("make install ABI=cuda-10.1");
    needing(t, "two", &["libnppist.so.12", "libnpps.so.11"]);
    needing(t, "future", &["libnpps.so.99"]);
    for (arguments, text) in [
        ("run --abi cuda-9 -- true", "possible values: cuda-10.1"),
        ("run -- true", "if it opens NPP at run time, add --abi"),
        ("run -- ./script", "not an ELF file, so its NPP is unknown; name the ABI"),
        ("run -- ./absent", "./absent is not an executable file"),
        ("check absent", "cannot open absent; check the path: No such file"),
        ("check script", "script is not an ELF file; name the program"),
        ("run -- ./two", "no one ABI fits"),
        ("run -- ./future", "no ABI for NPP 99"),
    ] {
        t.cmd(rnpp).args(arguments.split(' ')).fails_saying(text);
    }
    cmd!(t, "install -D {rnpp} alone/bin/rnpp").succeeds();
    cmd!(t, "alone/bin/rnpp info").fails_saying("make install");
}

fn info_describes_the_machine(t @ Case { rnpp, .. }: &Case) {
    let shown = cmd!(t, "{rnpp} info").succeeds();
    shown.assert_has_line("ABIs     cuda-10.1 cuda-11.0 cuda-12.0 cuda-12.4 cuda-13.0 cuda-13.4");
    if t.has_gpu() {
        let gpus = cmd!(t, "nvidia-smi --query-gpu=name --format=csv,noheader").succeeds();
        shown.assert_has(&format!("GPU      {} (sm_", gpus.lines().next().unwrap()));
        shown.assert_matches(r"^driver   for CUDA 1[2-9]\.");
    } else {
        shown.assert_has_line("backend  host").assert_matches("^driver ");
    }
    cmd!(t, "env RNPP_BACKEND=wrong {rnpp} info").fails_saying("backend  none");
}
