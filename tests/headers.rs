//! The committed headers are current, and they compile.

use rnpp_catalog::Abi;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

#[test]
fn committed_headers_are_what_cbindgen_writes() {
    let mut compared = 0;
    for entry in fs::read_dir(concat!(env!("OUT_DIR"), "/include")).unwrap() {
        let fresh = entry.unwrap().path();
        let committed = Path::new("include").join(fresh.file_name().unwrap());
        if env::var_os("RNPP_UPDATE").is_some() {
            fs::copy(&fresh, &committed).unwrap();
        }
        let same = fs::read(&committed).ok() == Some(fs::read(&fresh).unwrap());
        assert!(same, "{} is stale: run `make headers`", committed.display());
        compared += 1;
    }
    assert!(compared > 0);
}

#[test]
fn each_header_compiles_alone_as_c99_and_cpp_in_every_abi() {
    let folder = tempfile::tempdir().unwrap();
    let sources: Vec<_> = fs::read_dir("include")
        .unwrap()
        .map(|entry| {
            let name = entry.unwrap().file_name().into_string().unwrap();
            let source = folder.path().join(format!("{name}.c"));
            fs::write(&source, format!("#include <{name}>\nint main(void) {{ return 0; }}\n"))
                .unwrap();
            source
        })
        .collect();
    for abi in Abi::ALL {
        for [compiler, language, standard] in
            [["cc", "-xc", "-std=c99"], ["c++", "-xc++", "-std=c++11"]]
        {
            let status = Command::new(compiler)
                .args([language, standard, "-fsyntax-only", "-Iinclude"])
                .args(["-Wall", "-Wextra", "-pedantic", "-Werror"])
                .arg(format!("-DRNPP_ABI={}", abi.number()))
                .args(&sources)
                .status();
            assert!(status.unwrap().success(), "{compiler} {standard} for {}", abi.name);
        }
    }
}

/// Whether C source compiles with these macros, and without `RNPP_ABI`.
fn compiles(text: &str, macros: &[&str]) -> bool {
    let source = tempfile::NamedTempFile::with_suffix(".c").unwrap();
    fs::write(&source, text).unwrap();
    let flags = ["-fsyntax-only", "-Iinclude", "-Wall", "-Werror"];
    Command::new("cc").args(flags).args(macros).arg(source.path()).status().unwrap().success()
}

#[test]
fn rnpp_h_needs_no_other_header() {
    assert!(compiles("#include <rnpp.h>\nconst char* (*name)(void) = rnppGetAbiName;", &[]));
}

#[test]
fn rnpp_h_needs_none_of_the_newer_types_from_an_old_npp() {
    let text = "typedef int NppStatus; typedef float Npp32f; typedef double Npp64f;
        typedef struct { void* hStream; } NppStreamContext;
        #include <rnpp.h>
        NppStatus (*function)(Npp32f*, int) = rnppsLog1p_32f_I;";
    assert!(compiles(text, &["-DNPP_VER_MAJOR=10", "-DNPP_VER_MINOR=2", "-DNPP_VER_PATCH=1"]));
}
