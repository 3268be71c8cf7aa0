//! The NPP symbols of an ELF file.

use anyhow::{Context, Result};
use object::{Object, ObjectSymbol, ReadCache};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::Path;

pub struct Symbols {
    /// Each with the soname of its library, if the file records one.
    pub imports: BTreeMap<String, Option<String>>,
    pub exports: BTreeSet<String>,
}

/// Gives nothing for a file that is not ELF.
pub fn npp_symbols(path: &Path) -> Result<Option<Symbols>> {
    let unreadable = || format!("cannot open {}; check the path", path.display());
    let bytes = ReadCache::new(File::open(path).with_context(unreadable)?);
    let Ok(file) = object::File::parse(&bytes) else { return Ok(None) };
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    let damaged = || format!("{} is damaged", path.display());

    let mut imports = BTreeMap::new();
    // An object file has no dynamic symbols.
    for symbol in file.symbols().filter(|symbol| symbol.is_undefined() && !symbol.is_weak()) {
        let name = text(symbol.name_bytes().with_context(damaged)?);
        imports.insert(name.split('@').next().unwrap_or_default().into(), None);
    }
    for import in file.imports().with_context(damaged)? {
        imports.insert(text(import.name()), Some(text(import.library())).filter(|l| !l.is_empty()));
    }
    imports.retain(|name, _| name.starts_with("npp"));
    let exports = file.exports().with_context(damaged)?;
    Ok(Some(Symbols { imports, exports: exports.iter().map(|each| text(each.name())).collect() }))
}
