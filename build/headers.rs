//! Runs cbindgen: for the public headers, and for the parameters that Rust passes to kernels.

use crate::exports::Exports;
use anyhow::{Result, anyhow};
use cbindgen::{Builder, Config, ItemType, Language};
use std::fs;
use std::path::Path;

/// The header in which kernels find their parameters and the tuned numbers.
pub const KERNEL_PARAMS: &str = "params.h";

/// Headers whose functions are ordinary Rust modules, with or without catalog exports.
const WRITTEN: [(&str, &str); 2] =
    [("npps_support_functions.h", "src/exports/free.rs"), ("rnpp.h", "src/exports/extensions.rs")];

const DEFINITIONS: [&str; 2] = ["src/abi/types.rs", "src/abi/status.rs"];

/// Writes the generated part of `include/` into `folder`.
pub fn write_public(exports: &Exports, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    let mut config = public_config("nppdefs.h", "rnpp_abi.h")?;
    for source in DEFINITIONS {
        config.export.include.extend(public_types(&fs::read_to_string(source)?));
    }
    generate(config, &DEFINITIONS, &folder.join("nppdefs.h"))?;

    let mut functions = exports.clone();
    for (header, source) in WRITTEN {
        println!("cargo::rerun-if-changed={source}");
        let generated = functions.remove(header).unwrap_or_default();
        functions.insert(header, fs::read_to_string(source)? + &generated);
    }
    let scratch = tempfile::tempdir()?;
    for (header, text) in functions {
        let source = scratch.path().join("exports.rs");
        fs::write(&source, text)?;
        let mut config = public_config(header, "nppdefs.h")?;
        config.export.item_types = vec![ItemType::Functions];
        let builder = Builder::new().with_config(config).with_src(source);
        builder.generate()?.write_to_file(folder.join(header));
    }
    Ok(())
}

pub fn write_kernel_params(folder: &Path) -> Result<()> {
    let mut config = Config { language: Language::Cxx, pragma_once: true, ..Config::default() };
    config.no_includes = true;
    config.sys_includes = vec!["cstdint".into()];
    config.documentation = false;
    config.export.include = vec!["ReduceParams".into()];
    let sources = ["src/gpu/params.rs", "src/gpu/tuning.rs", "src/ops/results.rs"];
    generate(config, &sources, &folder.join(KERNEL_PARAMS))
}

fn public_config(header: &str, includes: &str) -> Result<Config> {
    let mut config = Config::from_file("cbindgen.toml").map_err(|error| anyhow!(error))?;
    config.include_guard = Some(format!("RNPP_{}", header.replace('.', "_").to_uppercase()));
    config.includes = vec![includes.into()];
    Ok(config)
}

/// The names of a file's public types. cbindgen leaves out a type that nothing names.
fn public_types(source: &str) -> impl Iterator<Item = String> {
    source.lines().filter_map(|line| match line.split(' ').collect::<Vec<_>>()[..] {
        ["pub", "type" | "struct" | "enum", name, ..] => Some(name.into()),
        _ => None,
    })
}

fn generate(config: Config, sources: &[&str], header: &Path) -> Result<()> {
    let mut builder = Builder::new().with_config(config);
    for source in sources {
        println!("cargo::rerun-if-changed={source}");
        builder = builder.with_src(source);
    }
    builder.generate()?.write_to_file(header);
    Ok(())
}
