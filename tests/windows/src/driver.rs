//! Where the DLLs take the driver from, and which stream they launch on. The driver is a stand-in.

use crate::assertions::{Outcome, Text};
use crate::case::*;
use crate::dlls::opener;
use std::{env, fs};

crate::tests! {
    comes_from_the_system_folder_alone,
    that_is_broken_is_not_taken_for_absent,
    gets_plain_calls_on_the_stream_of_the_standalone_libnppc,
    gets_plain_calls_on_the_stream_of_nvidias_libnppc,
}

/// An nvcuda.dll in Wine's system folder, until this is dropped.
struct Installed(String);

impl Installed {
    fn new(t: &Case, file: &str) -> Installed {
        let prefix = env::var("WINEPREFIX").unwrap();
        let path = format!("{prefix}/drive_c/windows/system32/nvcuda.dll");
        t.copy_file(file, &path).unwrap();
        Installed(path)
    }
}

impl Drop for Installed {
    fn drop(&mut self) {
        fs::remove_file(&self.0).unwrap();
    }
}

fn build_stand_in(t: &Case) {
    t.cc("windows/programs/driver.c", "nvcuda.dll").args(["-shared", "-static"]).succeeds();
}

fn comes_from_the_system_folder_alone(t: &Case) {
    opener(t);
    build_stand_in(t);
    for folder in [".", "on-path"] {
        t.copy("app", &["nvcuda.dll"], folder);
    }
    t.set_path(&[&format!("{}/on-path", t.current_dir().display())]);
    t.wine("app/opener.exe").arg(REPLACED[0]).succeeds().assert_has_line("host");

    let _driver = Installed::new(t, "app/nvcuda.dll");
    t.write_file("app/nvcuda.dll", "not a DLL").unwrap();
    assert_eq!(t.wine("app/opener.exe").arg(REPLACED[0]).succeeds(), "cuda\r\nit stays loaded\r\n");
}

fn that_is_broken_is_not_taken_for_absent(t: &Case) {
    opener(t);
    t.write_file("broken", "not a DLL").unwrap();
    let _driver = Installed::new(t, "broken");
    let ended = t.wine("app/opener.exe").arg(REPLACED[0]).env("RNPP_LOG", "error").exits_with(0);
    ended.stdout.assert_has_line("refused");
    ended.stderr.assert_matches(r"cannot load .*system32\\nvcuda.dll: Windows error \d+");
}

fn plain_calls_follow(t: &Case, folder: &str) {
    build_stand_in(t);
    let _driver = Installed::new(t, "app/nvcuda.dll");
    t.for_rnpp(t.cc("windows/programs/plain_stream.c", "plain.exe").arg("-municode"), 13000);
    t.copy(&t.ours, &REPLACED, "app");
    t.wine("app/plain.exe").arg(windows_path(&format!("{folder}/nppc64_13.dll"))).succeeds();
}

fn gets_plain_calls_on_the_stream_of_the_standalone_libnppc(t: &Case) {
    plain_calls_follow(t, &format!("{}/standalone", t.ours));
}

fn gets_plain_calls_on_the_stream_of_nvidias_libnppc(t: &Case) {
    plain_calls_follow(t, &theirs(RELEASE));
}
