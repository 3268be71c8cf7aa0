//! The build caches each image of a module apart. It must end with the images that nvcc made.
#![cfg(feature = "cuda")]

#[path = "../build/fatbin.rs"]
mod fatbin;

use fatbin::Target::{Machine, Ptx};
use std::process::Command;
use std::{env, fs};

const SOURCE: &str = "extern \"C\" __global__ void twice(float* x) { x[threadIdx.x] *= 2; }";

#[test]
fn images_are_the_same_whether_compiled_together_or_apart() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("twice.cu"), SOURCE).unwrap();
    let compile = |codes: &[&str]| {
        let nvcc = env::var_os("CUDACXX").filter(|path| !path.is_empty());
        let mut nvcc = Command::new(nvcc.unwrap_or("nvcc".into()));
        nvcc.args(["--fatbin", "-Xfatbin=-compress-all", "twice.cu"]).current_dir(&folder);
        nvcc.args(codes.iter().map(|code| format!("-gencode=arch=compute_{code}")));
        assert!(nvcc.status().unwrap().success());
        fs::read(folder.path().join("twice.fatbin")).unwrap()
    };
    let codes = ["87,code=sm_87", "90,code=sm_90", "90,code=compute_90"];
    let whole = compile(&codes);

    let mut parts = fatbin::split(&whole).unwrap();
    let in_order: Vec<_> = parts.iter().map(|(_, part)| part.clone()).collect();
    assert_eq!(fatbin::join(&in_order).unwrap(), whole);
    parts.sort();
    let apart = [Machine(87), Machine(90), Ptx(90)].into_iter().zip(codes.map(|it| compile(&[it])));
    assert_eq!(parts, Vec::from_iter(apart));

    for length in [0, 12, 40, whole.len() - 1] {
        assert!(fatbin::split(&whole[..length]).is_err(), "{length} bytes were accepted");
    }
}
