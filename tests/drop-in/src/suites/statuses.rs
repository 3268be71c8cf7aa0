//! Bad arguments get the same status from rnpp as from each release. It runs the conformance tests.

use super::*;

pub fn add(suite: &mut Suite, machine: &'static Machine) {
    for release in machine.releases() {
        checks! { suite, release; agree_on_every_function if REPOSITORY }
    }
}

fn agree_on_every_function(t @ Case { ours, theirs, .. }: &Case) {
    let repository = t.repository();
    cmd!(t, "env CUDA_VISIBLE_DEVICES= RNPP_LIBRARY={ours}/librnpp.so NPP_LIBRARY_DIR={theirs}")
        .args([&format!("{repository}/target/release/conformance"), "--quiet", "statuses"])
        .succeeds()
        .assert_matches(r"ok\. [1-9][0-9]* passed; 0 failed; 0 ignored");
}
