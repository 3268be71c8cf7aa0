//! The C side of a function: its name, its parameters and the forms in which it is exported.

use crate::{Direction, Element, Param, Role, Space};

/// Which of NPP's two libraries a function belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Domain {
    /// libnpps
    Signal,
    /// libnppist
    Image,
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
    /// The function's name, without the `_Ctx` suffix.
    pub name: String,
    /// A one-line description for the documentation, without the full stop.
    pub summary: String,
    /// The parameters in the order of the C prototype, without the stream context.
    pub params: Vec<Param>,
    /// The size query of each scratch parameter, in order.
    pub queries: Vec<Signature>,
    /// The library that exports it.
    pub domain: Domain,
    pub forms: Forms,
    /// The file of `include/` that declares it.
    pub header: &'static str,
}

impl Signature {
    /// Starts a signature with no parameters. By default it is exported with and without `_Ctx`,
    /// and is declared in its library's header of statistics functions.
    pub fn new(domain: Domain, name: impl Into<String>, summary: impl Into<String>) -> Signature {
        let header = match domain {
            Domain::Signal => "npps_statistics_functions.h",
            Domain::Image => "nppi_statistics_functions.h",
        };
        let (name, summary, params, queries) = (name.into(), summary.into(), vec![], vec![]);
        Signature { name, summary, params, queries, domain, forms: Forms::Both, header }
    }

    /// The size query `name`, which reports how much scratch the function `user` needs. Its
    /// parameters are `params` and then `hpBufferSize`.
    pub fn size_query(
        domain: Domain,
        name: impl Into<String>,
        user: &str,
        params: &[Param],
    ) -> Signature {
        let summary = format!("Writes to host memory the bytes of scratch that {user} needs");
        let size = Param::value("hpBufferSize", Role::ScratchSize, Element::Size);
        let size = Param { direction: Direction::Out, space: Space::Host, ..size };
        Signature::new(domain, name, summary).with_all(params.iter().copied()).with(size)
    }

    /// Appends a parameter.
    pub fn with(self, param: Param) -> Signature {
        self.with_all([param])
    }

    pub fn with_all(mut self, params: impl IntoIterator<Item = Param>) -> Signature {
        self.params.extend(params);
        self
    }

    /// Appends an image pointer and its step.
    pub fn with_image(self, image: Param) -> Signature {
        self.with_all(image.with_step())
    }

    /// Appends a scratch parameter, whose size `query` reports.
    pub fn with_scratch(mut self, scratch: Param, query: Signature) -> Signature {
        self.queries.push(query);
        self.with(scratch)
    }

    /// Its parameters that have this role, in order.
    pub fn all(&self, role: Role) -> impl Iterator<Item = &Param> {
        self.params.iter().filter(move |param| param.role == role)
    }

    /// The first parameter that has this role.
    pub fn param(&self, role: Role) -> Option<&Param> {
        self.all(role).next()
    }

    pub fn has(&self, role: Role) -> bool {
        self.param(role).is_some()
    }

    /// Each image parameter, paired with its step.
    pub fn images(&self) -> impl Iterator<Item = (&Param, &Param)> {
        self.params.iter().zip(&self.params[1..]).filter(|(_, next)| next.role == Role::Step)
    }

    pub fn in_forms(self, forms: Forms) -> Signature {
        Signature { forms, ..self }
    }

    pub fn in_header(self, header: &'static str) -> Signature {
        Signature { header, ..self }
    }

    /// Declares it beside the other image functions that NPP lacks.
    pub fn in_image_extensions(self) -> Signature {
        self.in_header("rnpp_image_functions.h")
    }

    /// The exported symbols: the name without `_Ctx` and then the name with it, if each exists.
    pub fn symbols(&self) -> impl Iterator<Item = String> + use<> {
        let plain = (self.forms != Forms::Ctx).then(|| self.name.clone());
        plain.into_iter().chain((self.forms != Forms::Plain).then(|| format!("{}_Ctx", self.name)))
    }
}

/// Strips the types, the layout and `_Ctx` from a symbol, which leaves a name such as `nppiMinMax`.
pub fn family_of(symbol: &str) -> &str {
    let starts_types = |at: &usize| symbol[at + 1..].starts_with(|c: char| c.is_ascii_digit());
    let types = symbol.match_indices('_').map(|(at, _)| at).find(starts_types);
    types.map_or(symbol.trim_end_matches("_Ctx"), |at| &symbol[..at])
}
