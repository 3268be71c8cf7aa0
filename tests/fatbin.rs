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

/// Only nvcc 12 compresses with LZ4, so this takes a module that it made of `SOURCE` for sm_90.
#[test]
fn a_recompressed_image_is_smaller_and_holds_the_same() {
    let before = &include_bytes!("recorded/twice-nvcc-12.fatbin")[..];
    let after = fatbin::recompress(before).unwrap();
    let contents = |fatbin: &[u8]| {
        let (header, payload) = fatbin[16..].split_at(64);
        let word = |at: usize| i32::from_le_bytes(*header[at..].first_chunk().unwrap());
        assert!(payload.len() == word(8) as usize && payload.len().is_multiple_of(8));
        let plain = lz4::block::decompress(&payload[..word(16) as usize], Some(word(56))).unwrap();
        [&header[..8], &header[20..], &plain].concat()
    };
    assert!(after.len() < before.len());
    assert_eq!(contents(&after), contents(before));
    assert_eq!(fatbin::split(&after).unwrap(), [(Machine(90), after)]);
}
