//! Runs cbindgen: for the public headers, and for the parameters that Rust passes to kernels.

use crate::exports::Exports;
use anyhow::{Result, anyhow};
use cbindgen::{Bindings, Builder, Config, DocumentationLength, ItemType, Language, Layout};
use rnpp_catalog::Kind;
use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::Path;

/// The header in which kernels find their parameters and the tuned numbers.
pub const KERNEL_PARAMS: &str = "params.h";

/// Headers whose functions or types are ordinary Rust modules, with or without catalog exports.
const WRITTEN: [(&str, &str); 5] = [
    (CORE, "src/abi/exports/standalone/core.rs"),
    ("nppi_support_functions.h", "src/abi/exports/standalone/free.rs"),
    ("npps_support_functions.h", "src/abi/exports/free.rs"),
    (EXTENSIONS, "src/abi/exports/extensions.rs"),
    (IMAGE_EXTENSIONS, "src/types/extensions.rs"),
];

const CORE: &str = "nppcore.h";
const EXTENSIONS: &str = "rnpp.h";
const SIGNAL_EXTENSIONS: &str = "rnpp_signal_functions.h";
const IMAGE_EXTENSIONS: &str = "rnpp_image_functions.h";
const PLAIN: &str = "rnpp_plain_functions.h";

/// What libnppc's functions have before their names until that library is linked.
const CORE_PREFIX: &str = "rnpp_standalone_";

const DEFINITIONS: [&str; 2] = ["src/types.rs", "src/abi/status.rs"];

/// Writes the generated part of `include/` into `folder`.
pub fn write_public(exports: &Exports, folder: &Path) -> Result<()> {
    // A header of an earlier build would be taken for a current one.
    let _ = fs::remove_dir_all(folder);
    fs::create_dir_all(folder)?;
    let mut config = public_config("nppdefs.h", "rnpp_abi.h")?;
    config.includes.push("rnpp_limits.h".into());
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
    let mut declared = BTreeMap::new();
    for (header, source) in functions {
        let mut config = public_config(header, "nppdefs.h")?;
        // These must also compile beside NVIDIA's headers.
        if [EXTENSIONS, SIGNAL_EXTENSIONS, IMAGE_EXTENSIONS].contains(&header) {
            config.includes = vec!["rnpp_signals.h".into()];
        }
        let bindings = prototypes(config, &source.replace(CORE_PREFIX, ""))?;
        bindings.write_to_file(folder.join(header));
        declared.insert(header, bindings.functions);
    }

    // What CUDA 13 took out of NPP's headers: libnppc's functions, and those with a _Ctx twin.
    let mut plain = prototypes(plain_config()?, "")?;
    declared.remove(SIGNAL_EXTENSIONS);
    declared.remove(IMAGE_EXTENSIONS);
    for (header, functions) in declared {
        let twins =
            functions.iter().filter_map(|function| function.path.name().strip_suffix("_Ctx"));
        let twins: HashSet<_> = twins.collect();
        let removed = functions.iter().filter(|f| header == CORE || twins.contains(f.path.name()));
        plain.functions.extend(removed.cloned());
    }
    plain.write_to_file(folder.join(PLAIN));
    Ok(())
}

fn prototypes(mut config: Config, rust: &str) -> Result<Bindings> {
    let source = tempfile::NamedTempFile::with_suffix(".rs")?;
    fs::write(&source, rust)?;
    config.documentation_length = DocumentationLength::Full;
    config.export.item_types = vec![ItemType::Functions, ItemType::Structs];
    Ok(Builder::new().with_config(config).with_src(&source).generate()?)
}

/// One line a function. Their documentation is in the other headers.
fn plain_config() -> Result<Config> {
    let mut config = public_config(PLAIN, "")?;
    config.includes.clear();
    config.sys_includes = vec!["npp.h".into()];
    config.documentation = false;
    config.function.args = Layout::Horizontal;
    Ok(config)
}

/// The catalog's enums that the kernels' parameters hold.
const CATALOG_TYPES: [&str; 4] = [
    "src/catalog/map/rounding.rs",
    "src/catalog/quality/metric.rs",
    "src/catalog/reduce/statistic.rs",
    "src/catalog/types.rs",
];

/// Writes `params.h` from `src/gpu/params.rs`, and `KIND/params.h` from whichever of its
/// `params.rs` and `tuning.rs` a kind has. So a change to one kind leaves the others' kernels in the
/// cache.
pub fn write_kernel_params(folder: &Path) -> Result<()> {
    let write = |sources: &[&str], header: &Path, shared: Option<&str>| {
        let mut config = Config { language: Language::Cxx, pragma_once: true, ..Config::default() };
        config.no_includes = true;
        config.sys_includes = vec!["cstdint".into()];
        config.includes.extend(shared.map(String::from));
        config.documentation = false;
        for source in sources {
            config.export.include.extend(public_types(&fs::read_to_string(source)?));
        }
        generate(config, &[sources, &CATALOG_TYPES].concat(), header)
    };
    write(&["src/gpu/params.rs"], &folder.join(KERNEL_PARAMS), None)?;
    for kind in Kind::ALL.map(Kind::name) {
        let own = [("job", "params"), ("gpu", "params"), ("gpu", "tuning")];
        let own = own.map(|(layer, file)| format!("src/{layer}/{kind}/{file}.rs"));
        let sources: Vec<_> =
            own.iter().map(String::as_str).filter(|it| Path::new(it).exists()).collect();
        write(&sources, &folder.join(kind).join(KERNEL_PARAMS), Some("../params.h"))?;
    }
    Ok(())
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
