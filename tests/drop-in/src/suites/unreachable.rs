//! The second half of the suite `reach`: where `rnpp run` cannot get under a program, it says why.

use super::reach::{builds_and_runs, set_up, under};
use super::*;

const ARCHIVES: Need =
    Need("no libnpps_static.a", |t| t.path_exists(format!("{}/libnpps_static.a", t.theirs)));
const STATIC_LIBC: Need = Need("no static C library", |t| builds_and_runs(t, "-static"));
const SET_ID: Need = Need("needs root, and a folder that allows setuid", |t| {
    let probe = r#"install -m 4755 -o 65534 "$(command -v id)" probe && ./probe -u"#;
    cmd!(t, "sh -c {probe}").ends().stdout == "65534\n"
});
const CAPABILITIES: Need = Need("needs setcap and setpriv", |t| {
    cmd!(t, "setcap cap_net_raw+p probe").output().is_ok()
        && cmd!(t, "setpriv --reuid=65534 true").output().is_ok()
});

pub fn add(suite: &mut Suite, release: &Case) {
    checks! { suite, release;
        a_path_that_the_loader_would_expand,
        another_major_version_is_named,
        linked_statically,
        linked_statically_with_nvidias_archives if ARCHIVES,
        no_false_alarm_of_static_linking,
        a_static_program_is_named if STATIC_LIBC,
        set_id("4755", "65534", "setuid") if SET_ID,
        set_id("2755", ":65534", "setgid") if SET_ID,
        file_capabilities if SET_ID if CAPABILITIES,
    }
}

fn a_path_that_the_loader_would_expand(t: &Case) {
    set_up(t);
    t.copy_install("$LIB");
    cmd!(t, "$LIB/bin/rnpp run -- ./query").fails_saying("the loader cannot take");
}

fn another_major_version_is_named(t @ Case { abi, here, .. }: &Case) {
    set_up(t);
    t.stand_in("other/libnpps.so.9", "int nppsOld(void) { return 0; }", None);
    let text = format!("other/libnpps.so.9 is of another NPP than the ABI {abi}");
    under(t, &["./host", "other/libnpps.so.9", "nppsOld"]).warns(&text);
    cmd!(t, "cc -xc - -xnone -o old other/libnpps.so.9 -Wl,-rpath,{here}/other")
        .stdin("int nppsOld(void); int main(void) { return nppsOld(); }")
        .succeeds();
    under(t, &["./script", "./old"]).warns(&text);
}

/// `npp` is the compiler's arguments that put NPP into a file.
fn linked_statically_from(t @ Case { rnpp, here, their_headers, .. }: &Case, npp: &[&str]) {
    set_up(t);
    let text = "has NVIDIA's NPP linked in statically";
    for strip in [None, Some("-s")] {
        let cc = || cmd!(t, "cc programs/query.c {their_headers...} {strip...} {npp...}");
        cc().args(["-o", "inside"]).compiles();
        cc().args(["-o", "libinside.so", "-DPLUG_IN", "-shared", "-fPIC"]).compiles();
        cmd!(t, "cc -xc - -o outside -L. -linside -Wl,-rpath,{here}")
            .stdin("int query(void); int main(void) { return query(); }")
            .succeeds();
        for name in ["inside", "outside"] {
            let program = &format!("./{name}");
            cmd!(t, "{rnpp} run -- {program}").fails_saying(text);
            cmd!(t, "{rnpp} check {name}").fails_saying(text);
            under(t, &[program]).warns(text);
            under(t, &["./script", program]).warns(text);
        }
        under(t, &["./host", "./libinside.so", "query"]).warns(&format!("libinside.so {text}"));
    }
}

fn linked_statically(t: &Case) {
    linked_statically_from(t, &["programs/static_npp.c"]);
}

fn linked_statically_with_nvidias_archives(t: &Case) {
    let flags = ["-DIDLE", "-L", &t.theirs, "-Wl,-u,nppsSum_32f_Ctx"];
    let libraries =
        ["-lnpps_static", "-lnppc_static", "-lculibos", "-lcudart_static", "-lstdc++", "-lrt"];
    linked_statically_from(t, &[&flags[..], &libraries].concat());
}

fn no_false_alarm_of_static_linking(t @ Case { rnpp, ours, theirs, our_headers, .. }: &Case) {
    t.write_wrapper();
    let sources = ["programs/query.c", "-DTHROWER", "programs/static_npp.c"];
    t.for_nvidia(cmd!(t, "cc -o thrower {sources...} -Wl,-rpath,{theirs}"));
    cmd!(t, "{rnpp} run -- ./thrower").serves(1);
    under(t, &["./script", "./thrower"]).serves(1);
    for strip in [None, Some("-s")] {
        cmd!(t, "cc -o own {sources...} {strip...} {our_headers...} -L{ours} -lnpps_static")
            .compiles();
        under(t, &["./own"]).serves(1);
        under(t, &["./script", "./own"]).serves(1);
        cmd!(t, "{rnpp} check own").succeeds().assert_has("has rnpp linked in statically");
        cmd!(t, "{rnpp} run -- ./own").fails_saying("has rnpp linked in statically");
    }
}

fn a_static_program_is_named(t @ Case { rnpp, .. }: &Case) {
    cmd!(t, "cc -static -xc - -o alone").stdin("int main(void) {}").succeeds();
    cmd!(t, "{rnpp} run -- ./alone").fails_saying("alone is statically linked");
    under(t, &["./alone"]).warns("alone is statically linked");
}

fn set_id(t @ Case { rnpp, .. }: &Case, mode: &str, owner: &str, kind: &str) {
    set_up(t);
    // The bit changes nothing on a file of the user's own.
    cmd!(t, "install -m {mode} query unchanged").succeeds();
    cmd!(t, "{rnpp} run -- ./unchanged").serves(1);
    cmd!(t, "chown {owner} query host").succeeds();
    cmd!(t, "chmod {mode} query host").succeeds();
    let text = format!("is {kind}, so the loader ignores");
    cmd!(t, "{rnpp} run -- ./query").fails_saying(&text);
    under(t, &["./host", "libc.so.6", "sched_yield"]).warns(&text);
    under(t, &["./script", "./host", "libc.so.6", "sched_yield"])
        .warns("rnpp-is-not-under-this-program");
}

/// Capabilities change nothing for root. The other user needs an install that it can read.
fn file_capabilities(t @ Case { abi, here, .. }: &Case) {
    set_up(t);
    t.copy_install(here);
    cmd!(t, "chmod -R a+rX {here}").succeeds();
    cmd!(t, "setcap cap_net_raw+p host").succeeds();
    let (rnpp, host) = (&format!("{here}/bin/rnpp"), &format!("{here}/host"));
    let arguments = ["run", "--abi", abi, "--", host, "libc.so.6", "sched_yield"];
    cmd!(t, "{rnpp} {arguments...}").serves(0);
    cmd!(
        t,
        "setpriv --reuid=65534 --regid=65534 --clear-groups env RNPP_CACHE= LD_LIBRARY_PATH= {rnpp}"
    )
    .args(arguments)
    .warns("has file capabilities, so the loader ignores");
}
