//! Writes the static values that the exports and the dispatch are made of. They are data alone: all
//! logic is in ordinary modules.

use crate::kinds::{Export, Function, Generated};
use rnpp_catalog::{Kind, Param};

/// The source of `dispatch::functions`.
pub fn functions(kinds: &[(Kind, Generated)]) -> String {
    let all = kinds.iter().flat_map(|(_, generated)| &generated.functions);
    all.map(|(name, Function { job, kernels, on_host })| {
        format!(
            "// SAFETY: a host function's contract is that of `Function::run`, its only caller.
pub static {name}: Function<job::{job}> = Function {{ kernels: {kernels}, on_host: {on_host} }};\n"
        )
    })
    .collect()
}

/// The distinct parameters, and the distinct lists of them. Sharing these keeps the library quick to
/// load, since the loader must relocate each pointer in them.
#[derive(Default)]
pub struct Params {
    single: Vec<Param>,
    lists: Vec<Vec<usize>>,
}

fn index_in<T: PartialEq>(all: &mut Vec<T>, item: T) -> usize {
    all.iter().position(|known| *known == item).unwrap_or_else(|| {
        all.push(item);
        all.len() - 1
    })
}

impl Params {
    /// The path of the static list of `params`.
    pub fn path(&mut self, params: &[Param]) -> String {
        let list = params.iter().map(|&param| index_in(&mut self.single, param)).collect();
        format!("params::LIST_{}", index_in(&mut self.lists, list))
    }

    /// The source of the module `params`.
    pub fn module(&self) -> String {
        let single = self.single.iter().enumerate();
        let single =
            single.map(|(index, param)| format!("static PARAM_{index}: Param = {param:?};\n"));
        let lists = self.lists.iter().enumerate().map(|(index, list)| {
            let items: String = list.iter().map(|item| format!("&PARAM_{item}, ")).collect();
            format!("pub static LIST_{index}: [&Param; {}] = [{items}];\n", list.len())
        });
        format!(
            "mod params {{
use rnpp_catalog::{{Direction::*, Element::*, Extent::*, ModeUse::*, Param, Role::*, Space::*}};
use rnpp_catalog::{{Statistic::*, Type::*, matching::Border::*}};
{}}}\n",
            single.chain(lists).collect::<String>()
        )
    }
}

/// The source of a module, named after the kind, with the descriptor of each of its exports.
pub fn descriptors(kind: Kind, generated: &Generated) -> String {
    let descriptor = |Export { signature, descriptor, function }: &Export| {
        let value = match function {
            Some(name) => format!("Export {{ row: {descriptor}, function: &functions::{name} }}"),
            None => descriptor.clone(),
        };
        format!("#[inline(always)]\npub fn {}() -> impl Entry {{ {value} }}\n", signature.name)
    };
    format!(
        "mod {} {{
use crate::abi::call::{{Entry, Export}};
use crate::dispatch::functions;
use rnpp_catalog::{{{}}};
{}}}\n",
        kind.name(),
        generated.imports,
        generated.exports.iter().map(descriptor).collect::<String>()
    )
}
