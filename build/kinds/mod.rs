//! Each kind of function turns its rows of the catalog into exports and kernel instances.

mod histogram;
mod integral;
mod map;
mod matching;
mod profile;
mod quality;
mod reduce;

use rnpp_catalog::{Domain, Signature};

/// All that is generated for one kind.
#[derive(Default)]
pub struct Kind {
    pub exports: Vec<Export>,
    pub modules: Vec<Module>,
}

pub struct Export {
    pub signature: Signature,
    /// The inside of an `unsafe` block that gives the status. It sees the parameters, `call` (an
    /// `ops::Call`), and the modules `ops`, `host`, `kernels` and `catalog`.
    pub body: String,
}

/// Kernels that are compiled and loaded together.
pub struct Module {
    /// Whether it belongs to libnpps or to libnppist.
    pub domain: Domain,
    /// In lower case.
    pub name: String,
    /// CUDA, whose includes are relative to `cuda/`.
    pub source: String,
    /// The entry points. Each becomes a `static` of that name in `gpu::kernels`.
    pub kernels: Vec<String>,
}

impl Module {
    pub fn new(domain: Domain, name: impl Into<String>, includes: &[&str]) -> Module {
        let source = includes.iter().map(|file| format!("#include \"{file}\"\n")).collect();
        Module { domain, name: name.into(), source, kernels: Vec::new() }
    }

    /// Adds the line `MACRO(kernel, arguments)`, unless the module has that kernel.
    pub fn instantiate(&mut self, r#macro: &str, kernel: &str, arguments: &str) {
        if !self.kernels.iter().any(|known| known == kernel) {
            self.source += &format!("{macro}({kernel}, {arguments})\n");
            self.kernels.push(kernel.into());
        }
    }
}

/// The `ops::RawPlane` of the parameters `pNAME` and `nNAMEStep`.
pub fn plane(name: &str, channels: usize) -> String {
    format!("ops::RawPlane::new(\"p{name}\", p{name}, \"n{name}Step\", n{name}Step, {channels})")
}

pub fn generate() -> Vec<Kind> {
    vec![
        reduce::generate(),
        histogram::generate(),
        integral::generate(),
        map::generate(),
        matching::generate(),
        profile::generate(),
        quality::generate(),
    ]
}
