//! Writes the Rust source that embeds the compiled modules and names their kernels.

use crate::kinds::Module;
use rnpp_catalog::Domain;
use std::fmt::{Error, Write};

/// The source of `gpu::kernels`.
pub fn kernels(modules: &[(&String, &Module)]) -> Result<String, Error> {
    let mut rust = String::new();
    for (domain, library) in [(Domain::Signal, "SIGNAL"), (Domain::Image, "IMAGE")] {
        let mut all = String::new();
        for (name, Module { kernels, .. }) in modules.iter().filter(|(_, it)| it.domain == domain) {
            writeln!(rust, "embed_module!({name}, {library}, \"/{name}.fatbin\");")?;
            for kernel in kernels {
                writeln!(
                    rust,
                    "pub static {kernel}: Kernel = Kernel::new(&{name}, c\"{kernel}\");"
                )?;
                write!(all, "&{kernel}, ")?;
            }
        }
        writeln!(rust, "pub static {library}: Library = Library(&[{all}]);")?;
    }
    Ok(rust)
}
