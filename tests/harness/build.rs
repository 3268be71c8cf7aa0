//! Compiles the kernel that keeps a stream busy in the tests, and the stand-in driver.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=gated_copy.cu");
    let nvcc = env::var_os("CUDACXX").filter(|path| !path.is_empty()).unwrap_or("nvcc".into());
    let status = Command::new(nvcc)
        .args(["--fatbin", "--Werror=all-warnings", "gated_copy.cu"])
        .args([75, 90].map(|arch| format!("-gencode=arch=compute_{arch},code=compute_{arch}")))
        .arg("-o")
        .arg(Path::new(&env::var_os("OUT_DIR").unwrap()).join("gated_copy.fatbin"))
        .status();
    assert!(status.expect("cannot run nvcc: set CUDACXX, or use `make`").success());

    println!("cargo::rerun-if-changed=../driver/libcuda.c");
    let status = Command::new("cc")
        .args(["-shared", "-fPIC", "-Wl,-soname,libcuda.so.1", "../driver/libcuda.c", "-o"])
        .arg(Path::new(&env::var_os("OUT_DIR").unwrap()).join("libcuda.so.1"))
        .status();
    assert!(status.expect("cannot run cc").success());
}
