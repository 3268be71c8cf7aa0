//! A library of another ABI than the program's says so once, fails each call and writes nothing.

use super::*;
use rnpp_catalog::Abi;

pub fn add(suite: &mut Suite, machine: &'static Machine) {
    for release in machine.releases() {
        checks! { suite, release;
            preloaded,
            preloaded_under_a_plug_in,
            linked_statically,
            compiled_with_another_macro,
            not_when_compiled_for_it,
            not_when_opened_side_by_side,
        }
        if twin(&release).major == release.major {
            checks! { suite, release; under_the_same_soname }
        }
    }
}

fn others(t: &Case) -> impl Iterator<Item = Case> {
    Abi::ALL.iter().filter(|other| other.name != t.abi).map(|other| t.with_abi(other.name))
}

/// The other ABI of the same soname, if there is one.
fn twin(t: &Case) -> Case {
    others(t).find(|other| other.major == t.major).unwrap_or(t.with_abi("cuda-12.4"))
}

/// The program itself checks that its calls fail and write nothing.
#[track_caller]
fn refuses(t: &Case, wrong: &str, program: Cmd) {
    let said = program.exits_with(0).stderr;
    assert_eq!(said.matches('\n').count(), 1, "{said}");
    said.assert_matches(&format!(
        "^rnpp: this library is for {wrong} but .*libraries for {}$",
        t.abi
    ));
}

fn preloaded(t @ Case { theirs, .. }: &Case) {
    t.for_nvidia(cmd!(t, "cc -o refused programs/refused.c"));
    for Case { abi, ours: wrong, .. } in others(t) {
        refuses(
            t,
            abi,
            cmd!(t, "env LD_LIBRARY_PATH={theirs} LD_PRELOAD={wrong}/librnpp.so ./refused"),
        );
    }
}

fn preloaded_under_a_plug_in(t @ Case { theirs, .. }: &Case) {
    let Case { abi, ours: wrong, .. } = twin(t);
    t.for_nvidia(cmd!(
        t,
        "cc -o plug_in.so programs/refused.c -DPLUG_IN -shared -fPIC -Wl,-rpath,{theirs}"
    ));
    cmd!(t, "cc -o host programs/host.c").compiles();
    refuses(
        t,
        abi,
        cmd!(t, "env LD_PRELOAD={wrong}/librnpp.so ./host ./plug_in.so expect_refusals"),
    );
}

/// The program links no libnppc itself.
fn under_the_same_soname(t @ Case { theirs, .. }: &Case) {
    let Case { abi, ours: wrong, .. } = twin(t);
    t.for_nvidia(cmd!(t, "cc -o refused programs/refused.c -DSIGNALS_ONLY -Wl,--as-needed"));
    refuses(t, abi, cmd!(t, "env LD_LIBRARY_PATH={wrong}:{theirs} ./refused"));
}

fn linked_statically(t @ Case { theirs, their_headers, .. }: &Case) {
    let Case { abi, ours: wrong, .. } = twin(t);
    cmd!(t, "cc -o refused programs/refused.c -DSIGNALS_ONLY {their_headers...}")
        .arg(format!("{wrong}/libnpps_static.a"))
        .args(["-L", theirs, "-Wl,--no-as-needed", "-lnppc"])
        .compiles();
    refuses(t, abi, cmd!(t, "env LD_LIBRARY_PATH={theirs} ./refused"));
}

fn compiled_with_another_macro(t @ Case { our_headers, .. }: &Case) {
    let Case { abi, ours: wrong, .. } = twin(t);
    for library in ["libnpps.so", "libnpps_static.a"] {
        cmd!(
            t,
            "cc -o refused programs/refused.c -DSIGNALS_ONLY {our_headers...} {wrong}/{library}"
        )
        .compiles();
        refuses(t, abi, cmd!(t, "env LD_LIBRARY_PATH={wrong} ./refused"));
    }
}

/// rnpp's headers settle the ABI, whatever NPP the machine has.
fn not_when_compiled_for_it(t: &Case) {
    let t @ Case { ours, theirs, .. } = &twin(t);
    t.for_rnpp(cmd!(t, "cc -o core programs/core.c"));
    cmd!(t, "env LD_LIBRARY_PATH={ours}:{theirs} ./core").serves(88);
}

fn not_when_opened_side_by_side(t @ Case { theirs, .. }: &Case) {
    let other = twin(t).ours;
    cmd!(t, "cc -o host programs/host.c -L{theirs} -Wl,--no-as-needed -lnppc").compiles();
    // The host's exit status is a part of an address, so only the log shows the outcome.
    let host = cmd!(t, "env LD_LIBRARY_PATH={theirs} RNPP_LOG=trace ./host {other}/librnpp.so");
    assert_eq!(
        host.arg("rnppGetBackendName").ends().stderr,
        "rnpp: rnppGetBackendName: NPP_SUCCESS\n"
    );
}
