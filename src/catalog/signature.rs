//! The C side of a function: its name, its parameters and the forms in which it is exported.

use crate::Type;
use std::fmt;

/// The type of a parameter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CType {
    Int,
    /// A length or a count of bytes: `int` or `size_t`, by the ABI.
    Size,
    Element(Type),
    /// A struct of `src/abi/types.rs`.
    Struct(&'static str),
    /// An enum of `src/abi/types.rs`. The library takes it as an `int`.
    Enum(&'static str),
    Const(Box<CType>),
    Mut(Box<CType>),
}

impl CType {
    pub const ROI: CType = CType::Struct("NppiSize");

    /// A pointer to elements that are only read.
    pub fn source(element: Type) -> CType {
        CType::Element(element).const_pointer()
    }

    /// A pointer to elements that are written.
    pub fn target(element: Type) -> CType {
        CType::Element(element).mut_pointer()
    }

    pub fn const_pointer(self) -> CType {
        CType::Const(self.into())
    }

    pub fn mut_pointer(self) -> CType {
        CType::Mut(self.into())
    }
}

/// As Rust spells it.
impl fmt::Display for CType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            CType::Int => write!(f, "c_int"),
            CType::Size => write!(f, "RnppSize"),
            CType::Element(element) => write!(f, "Npp{element}"),
            CType::Struct(name) | CType::Enum(name) => write!(f, "{name}"),
            CType::Const(target) => write!(f, "*const {target}"),
            CType::Mut(target) => write!(f, "*mut {target}"),
        }
    }
}

/// Which of `NAME` and `NAME_Ctx` are exported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Forms {
    Both,
    Plain,
    Ctx,
}

/// A function that returns a status.
#[derive(Clone, Debug)]
pub struct Signature {
    /// Without `_Ctx`.
    pub name: String,
    /// Its line of documentation, without the full stop.
    pub summary: String,
    /// In C's order, without the stream context.
    pub params: Vec<(String, CType)>,
    pub forms: Forms,
    /// The file of `include/` that declares it.
    pub header: &'static str,
}

impl Signature {
    /// In both forms, among the statistics functions of its library, and with no parameters yet.
    pub fn new(name: impl Into<String>, summary: impl Into<String>) -> Signature {
        let name = name.into();
        let header = match &name[..4] {
            "nppi" => "nppi_statistics_functions.h",
            "npps" => "npps_statistics_functions.h",
            _ => "rnpp_signal_functions.h",
        };
        Signature { name, summary: summary.into(), params: Vec::new(), forms: Forms::Both, header }
    }

    /// The query called `name` for the scratch of `user`. Its parameters are `params` and then
    /// `hpBufferSize`.
    pub fn size_query(name: impl Into<String>, user: &str, params: &[(&str, CType)]) -> Signature {
        let summary = format!("Writes to host memory the bytes of scratch that {user} needs");
        let add = |query: Signature, (name, ctype): &(&str, CType)| query.with(name, ctype.clone());
        let query = params.iter().fold(Signature::new(name, summary), add);
        query.with("hpBufferSize", CType::Size.mut_pointer())
    }

    /// With one more parameter.
    pub fn with(mut self, name: &str, ctype: CType) -> Signature {
        self.params.push((name.into(), ctype));
        self
    }

    /// With the pointer `pNAME` and the step `nNAMEStep`.
    pub fn with_image(self, name: &str, pointer: CType) -> Signature {
        self.with(&format!("p{name}"), pointer).with(&format!("n{name}Step"), CType::Int)
    }

    pub fn in_forms(self, forms: Forms) -> Signature {
        Signature { forms, ..self }
    }

    pub fn in_header(self, header: &'static str) -> Signature {
        Signature { header, ..self }
    }

    /// The plain symbol and then the `_Ctx` one, where they exist.
    pub fn symbols(&self) -> impl Iterator<Item = String> + use<> {
        let plain = (self.forms != Forms::Ctx).then(|| self.name.clone());
        plain.into_iter().chain((self.forms != Forms::Plain).then(|| format!("{}_Ctx", self.name)))
    }
}

/// A symbol without its types, layout and form, such as `nppiMinMax`.
pub fn family_of(symbol: &str) -> &str {
    let starts_types = |at: &usize| symbol[at + 1..].starts_with(|c: char| c.is_ascii_digit());
    let types = symbol.match_indices('_').map(|(at, _)| at).find(starts_types);
    types.map_or(symbol.trim_end_matches("_Ctx"), |at| &symbol[..at])
}
