//! One C program, built for each release of NVIDIA's NPP, runs unchanged on rnpp.

use super::*;

pub fn add(suite: &mut Suite, machine: &'static Machine) {
    for release in machine.releases() {
        checks! { suite, release;
            builds_for_nvidia,
            by_ld_preload,
            by_ld_library_path,
            by_rnpp_run,
            by_rnpp_run_despite_an_rpath,
            linked_shared,
            linked_static,
            beside_nvidias_other_libraries,
            allocates_as_nvidias_does if GPU,
        }
    }
}

pub fn builds_for_nvidia(t: &Case) {
    t.for_nvidia(cmd!(t, "cc -o core programs/core.c"));
}

fn by_ld_preload(t @ Case { ours, theirs, .. }: &Case) {
    builds_for_nvidia(t);
    cmd!(t, "env LD_LIBRARY_PATH={theirs} LD_PRELOAD={ours}/librnpp.so ./core")
        .serves(t.declared());
}

fn by_ld_library_path(t @ Case { ours, theirs, .. }: &Case) {
    builds_for_nvidia(t);
    cmd!(t, "env LD_LIBRARY_PATH={ours}:{theirs} ./core").serves(t.declared());
}

fn by_rnpp_run(t @ Case { rnpp, theirs, .. }: &Case) {
    builds_for_nvidia(t);
    cmd!(t, "env LD_LIBRARY_PATH={theirs} {rnpp} run -- ./core").serves(t.declared());
}

fn by_rnpp_run_despite_an_rpath(t @ Case { rnpp, theirs, .. }: &Case) {
    t.for_nvidia(cmd!(t, "cc -o pinned programs/core.c -Wl,--disable-new-dtags,-rpath,{theirs}"));
    cmd!(t, "{rnpp} run -- ./pinned").serves(t.declared());
}

/// The plain header gives CUDA 13 all 88 symbols back.
fn linked_directly(t @ Case { prefix, ours, their_headers, .. }: &Case, libraries: &[&str]) {
    cmd!(t, "cc -o direct programs/core.c -DPLAIN -include rnpp/rnpp_plain.h -I{prefix}/include")
        .args(their_headers)
        .args(["-L", ours])
        .args(libraries)
        .compiles();
    cmd!(t, "env LD_LIBRARY_PATH= ./direct").serves(88);
}

fn linked_shared(t: &Case) {
    linked_directly(t, &[&format!("-Wl,-rpath,{}", t.ours), "-lnpps", "-lnppist"]);
}

fn linked_static(t: &Case) {
    linked_directly(t, &["-lnpps_static", "-lnppist_static"]);
    assert_none(
        cmd!(t, "readelf -d direct").succeeds().matching("NEEDED.*npp"),
        "shared libraries",
    );
}

fn beside_nvidias_other_libraries(t @ Case { rnpp, ours, theirs, .. }: &Case) {
    t.for_nvidia(cmd!(t, "cc -o mixed programs/mixed.c -lnppial -lnppc"));
    cmd!(t, "env LD_LIBRARY_PATH={ours}:{theirs} ./mixed").serves(1);
    cmd!(t, "env LD_LIBRARY_PATH={theirs} {rnpp} run -- ./mixed").serves(1);
}

fn allocates_as_nvidias_does(t @ Case { ours, theirs, .. }: &Case) {
    t.for_nvidia(cmd!(t, "cc -o allocators programs/allocators.c"));
    let on = |libraries: &str| cmd!(t, "env LD_LIBRARY_PATH={libraries} ./allocators").succeeds();
    assert_eq!(on(theirs), on(ours));
}
