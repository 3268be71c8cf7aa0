//! Turns the catalog into exports, headers and compiled kernels.

// Without the kernels, what only they and the C exports need is left unused.
#![cfg_attr(not(feature = "cuda"), allow(dead_code))]

#[path = "build/api.rs"]
mod api;
#[path = "build/embed.rs"]
mod embed;
#[path = "build/exports.rs"]
mod exports;
#[cfg(feature = "cuda")]
#[path = "build/fatbin.rs"]
mod fatbin;
#[path = "build/functions.rs"]
mod functions;
#[cfg(feature = "cuda")]
#[path = "build/headers.rs"]
mod headers;
#[cfg(feature = "cuda")]
#[path = "build/kernels.rs"]
mod kernels;
#[path = "build/kinds/mod.rs"]
mod kinds;
#[cfg(feature = "cuda")]
#[path = "build/nvcc.rs"]
mod nvcc;

use anyhow::{Context, Result};
use rnpp_catalog::{Abi, Kind};
use std::path::{Path, PathBuf};
use std::{env, fs};

/// Whether rnpp is being built for its own sake. As another crate's dependency it has no C exports,
/// which would hide NVIDIA's functions in that crate's program.
const IS_PRIMARY: bool = option_env!("CARGO_PRIMARY_PACKAGE").is_some();

/// The ABI of a build without C exports. It has no effect on the Rust API.
const NEWEST_ABI: Abi = Abi::ALL[Abi::ALL.len() - 1];

type Kinds = [(Kind, kinds::Generated)];

fn main() -> Result<()> {
    for input in ["cbindgen.toml", "cuda", "build"] {
        println!("cargo::rerun-if-changed={input}");
    }
    println!("cargo::rustc-check-cfg=cfg(c_exports)");
    let out = PathBuf::from(env::var_os("OUT_DIR").context("cargo sets OUT_DIR")?);
    let kinds = Kind::ALL.map(|kind| (kind, kinds::generate(kind)));
    let modules: Vec<_> = kinds.iter().flat_map(|(_, generated)| &generated.modules).collect();
    fs::write(out.join("kernels.rs"), embed::kernels(&modules)?)?;
    fs::write(out.join("functions.rs"), functions::functions(&kinds))?;
    fs::write(out.join("tables.rs"), api::tables(&kinds))?;

    #[cfg(not(feature = "cuda"))]
    for (name, _) in modules {
        fs::write(out.join(format!("{name}.fatbin")), [])?;
    }
    #[cfg(feature = "cuda")]
    {
        let nvcc = nvcc::Nvcc::find()?;
        if IS_PRIMARY {
            let abi = choose_abi(&nvcc)?;
            configure(abi);
            println!("cargo::warning=building the ABI {} with {nvcc}", abi.name);
            // This cache is outside `OUT_DIR`, so that all profiles and ABIs share it.
            kernels::build(&nvcc, &modules, Path::new("target/kernels"), &out)?;
            return headers::write_public(&write_exports(&kinds, &out)?, &out.join("include"));
        }
        let cache = setting("RNPP_KERNEL_CACHE").map_or(out.join("kernels"), PathBuf::from);
        kernels::build(&nvcc, &modules, &cache, &out)?;
    }
    configure(NEWEST_ABI);
    Ok(())
}

/// Writes the C exports, and returns their source for the headers.
fn write_exports(kinds: &Kinds, out: &Path) -> Result<exports::Exports> {
    println!("cargo::rustc-cfg=c_exports");
    let mut params = functions::Params::default();
    let mut exports = exports::generate(kinds, &mut params);
    let descriptors =
        kinds.iter().map(|(kind, generated)| functions::descriptors(*kind, generated));
    fs::write(out.join("descriptors.rs"), params.module() + &descriptors.collect::<String>())?;
    fs::write(out.join("exports.rs"), exports.values().cloned().collect::<String>())?;
    let image_allocators = exports::image_allocators();
    fs::write(out.join("image_allocators.rs"), &image_allocators)?;
    exports.insert("nppi_support_functions.h", image_allocators);
    Ok(exports)
}

/// A variable that steers the build. An empty one counts as unset, as in make.
fn setting(name: &str) -> Option<String> {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).ok().filter(|value| !value.is_empty())
}

#[cfg(feature = "cuda")]
fn choose_abi(nvcc: &nvcc::Nvcc) -> Result<Abi> {
    let names = Abi::ALL.map(|abi| abi.name).join(", ");
    match setting("RNPP_ABI") {
        Some(name) => Abi::named(&name).context(format!("RNPP_ABI is {name}; use one of {names}")),
        None => Abi::of_toolkit(nvcc.version).context(format!("set RNPP_ABI to one of {names}")),
    }
}

fn configure(abi: Abi) {
    for (name, set) in [
        ("int_lengths", abi.has_int_lengths()),
        ("exact_bins", abi.has_exact_bins()),
        ("negative_steps", abi.has_negative_steps()),
        ("refuses_no_window", abi.refuses_no_window()),
        ("renumbered_statuses", abi.has_renumbered_statuses()),
    ] {
        println!("cargo::rustc-check-cfg=cfg({name})");
        if set {
            println!("cargo::rustc-cfg={name}");
        }
    }
    println!("cargo::rustc-env=RNPP_ABI_NAME={}", abi.name);
    let index = Abi::ALL.iter().take_while(|&&other| other != abi).count();
    println!("cargo::rustc-env=RNPP_ABI_INDEX={index}");
    println!("cargo::rustc-env=RNPP_SONAME_VERSION={}", abi.soname_version());
    // The driver keeps pointers into the embedded kernels, so dlclose must not unmap them.
    if env::var_os("CARGO_CFG_UNIX").is_some() {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    }
}
