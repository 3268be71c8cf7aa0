//! The symbols of libnpps and libnppist, and what the catalog says of each.

use crate::shapes::{Context, INVOKERS, NAMES, SHAPES};
use rnpp_catalog::matching::{self, Matching};
use rnpp_catalog::quality::{self, Quality};
use rnpp_catalog::{Kind, Reduction, Signature, differences, map, reductions};
use std::collections::HashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy, PartialEq)]
pub struct Symbol(pub(crate) usize);

/// What is known of a function besides its signature.
pub(crate) enum Row {
    Reduction(Reduction),
    Map(map::Operator),
    Matching(Matching),
    Quality(Quality),
    Other,
}

pub(crate) struct Function {
    pub signature: Signature,
    pub row: Row,
    /// Those of `docs/differences.md` that apply to it.
    pub headings: Vec<&'static str>,
}

static FUNCTIONS: LazyLock<HashMap<String, Function>> = LazyLock::new(|| {
    let mut rows = HashMap::new();
    rows.extend(reductions().into_iter().map(|it| (it.name.clone(), Row::Reduction(it))));
    rows.extend(map::rows().into_iter().map(|it| (it.signature.name, Row::Map(it.operator))));
    rows.extend(matching::rows().into_iter().map(|it| (it.name(), Row::Matching(it))));
    rows.extend(quality::rows().into_iter().map(|it| (it.signature().name, Row::Quality(it))));
    let mut functions = HashMap::new();
    for kind in Kind::ALL {
        for signature in kind.signatures() {
            let row = rows.remove(&signature.name).unwrap_or(Row::Other);
            let headings = match &row {
                Row::Reduction(row) => differences::of_reduction(row),
                _ => differences::of(kind, &signature),
            };
            functions.insert(signature.name.clone(), Function { signature, row, headings });
        }
    }
    functions
});

impl Symbol {
    pub const COUNT: usize = NAMES.len();

    /// In alphabetical order.
    pub fn all() -> impl Iterator<Item = Symbol> {
        (0..Symbol::COUNT).map(Symbol)
    }

    pub fn named(name: &str) -> Option<Symbol> {
        NAMES.binary_search(&name).ok().map(Symbol)
    }

    pub fn name(self) -> &'static str {
        NAMES[self.0]
    }

    /// Whether it is one of `nppsMalloc` and `nppsFree`, which have no signature in the catalog.
    pub(crate) fn is_allocator(self) -> bool {
        SHAPES[self.0].is_none()
    }

    /// Whether it works on data in device memory, unlike a size query or an allocator.
    pub fn uses_the_gpu(self) -> bool {
        let on_device = |param: &rnpp_catalog::Param| param.space == rnpp_catalog::Space::Device;
        !self.is_allocator() && self.function().signature.params.iter().any(on_device)
    }

    /// It panics for an allocator.
    pub(crate) fn function(self) -> &'static Function {
        &FUNCTIONS[self.name().trim_end_matches("_Ctx")]
    }

    /// The `_Ctx` form of a function, or its plain form if it has no other.
    pub(crate) fn newest_of(signature: &Signature) -> Symbol {
        let name = signature.symbols().last().unwrap_or_default();
        Symbol::named(&name).expect("the table has every symbol of the catalog")
    }

    /// # Safety
    /// `address` is this function in some NPP, and the arguments keep its contract.
    pub(crate) unsafe fn invoke(self, address: usize, values: &[u128], context: &Context) -> i32 {
        let shape = SHAPES[self.0].expect("an allocator has no shape");
        // SAFETY: by this function's contract, and the shape has the function's types.
        unsafe { INVOKERS[usize::from(shape)](address, values, context) }
    }
}
