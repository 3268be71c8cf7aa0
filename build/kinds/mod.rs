//! Each kind turns its rows of the catalog into exports, functions and kernel instances.

mod fidelity;
mod find;
mod histogram;
mod integral;
mod map;
mod matching;
mod profile;
mod quality;
mod reduce;
mod regions;

use rnpp_catalog::{Domain, Kind, Query, Signature};
use std::collections::BTreeMap;
use std::fmt::Debug;

/// All that is generated for one kind.
#[derive(Default)]
pub struct Generated {
    pub exports: Vec<Export>,
    /// The `dispatch::Function`s, by name.
    pub functions: BTreeMap<String, Function>,
    /// By name.
    pub modules: BTreeMap<String, Module>,
    /// The paths in `rnpp_catalog` that the exports' descriptors need in scope.
    pub imports: &'static str,
}

pub struct Export {
    pub signature: Signature,
    /// A value of the catalog, as `Debug` prints it, which describes the function.
    pub descriptor: String,
    /// The name of the function that runs its job, if it has one.
    pub function: Option<String>,
}

/// How each backend runs a job.
pub struct Function {
    /// The path of its job's type within `job`.
    pub job: &'static str,
    /// The value of its `Launch::Kernels`.
    pub kernels: String,
    /// The path of its host implementation.
    pub on_host: String,
}

impl Generated {
    pub fn new(imports: &'static str) -> Generated {
        Generated { imports, ..Generated::default() }
    }

    /// Adds an export whose job `function`, called `name`, runs. Exports may share a function.
    pub fn export(
        &mut self,
        signature: Signature,
        row: impl Debug,
        name: &str,
        function: Function,
    ) {
        self.functions.entry(name.into()).or_insert(function);
        self.exports.push(Export {
            signature,
            descriptor: format!("{row:?}"),
            function: Some(name.into()),
        });
    }

    /// Adds an export that runs no job.
    pub fn on_host(&mut self, signature: Signature, descriptor: impl Debug) {
        self.exports.push(Export {
            signature,
            descriptor: format!("{descriptor:?}"),
            function: None,
        });
    }

    pub fn query(&mut self, signature: Signature, query: Query) {
        self.on_host(signature, format_args!("Query::{query:?}"));
    }

    /// The module called `name`, which is made at its first use.
    pub fn module(&mut self, domain: Domain, name: &str, includes: &[&str]) -> &mut Module {
        self.modules.entry(name.to_lowercase()).or_insert_with(|| Module {
            domain,
            source: includes.iter().map(|file| format!("#include \"{file}\"\n")).collect(),
            kernels: Vec::new(),
        })
    }
}

impl Function {
    pub fn of_kernel(job: &'static str, kernel: &str, on_host: String) -> Function {
        Function { job, kernels: format!("&kernels::{kernel}"), on_host }
    }

    /// One whose job knows its kernels.
    pub fn of_job(job: &'static str, on_host: &str) -> Function {
        Function { job, kernels: "()".into(), on_host: on_host.into() }
    }
}

/// Kernels that are compiled and loaded together.
pub struct Module {
    /// Whether it belongs to libnpps or to libnppist.
    pub domain: Domain,
    /// CUDA, whose includes are relative to `cuda/`.
    pub source: String,
    /// The entry points. Each becomes a `static` of that name in `gpu::kernels`.
    pub kernels: Vec<String>,
}

impl Module {
    /// Adds the line `MACRO(kernel, arguments)`, unless the module has that kernel.
    pub fn instantiate(&mut self, r#macro: &str, kernel: &str, arguments: &str) {
        if !self.kernels.iter().any(|known| known == kernel) {
            self.source += &format!("{macro}({kernel}, {arguments})\n");
            self.kernels.push(kernel.into());
        }
    }
}

pub fn generate(kind: Kind) -> Generated {
    macro_rules! generate {
        ($module:ident) => {
            $module::generate()
        };
    }
    rnpp_catalog::by_module!(kind, generate)
}
