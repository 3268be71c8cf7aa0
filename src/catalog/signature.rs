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
    /// Without `_Ctx`.
    pub name: String,
    /// Its line of documentation, without the full stop.
    pub summary: String,
    /// In C's order, without the stream context.
    pub params: Vec<Param>,
    /// The library that exports it.
    pub domain: Domain,
    pub forms: Forms,
    /// The file of `include/` that declares it.
    pub header: &'static str,
}

impl Signature {
    /// In both forms, among the statistics functions of its library, and with no parameters yet.
    pub fn new(domain: Domain, name: impl Into<String>, summary: impl Into<String>) -> Signature {
        let header = match domain {
            Domain::Signal => "npps_statistics_functions.h",
            Domain::Image => "nppi_statistics_functions.h",
        };
        let (name, summary) = (name.into(), summary.into());
        Signature { name, summary, params: Vec::new(), domain, forms: Forms::Both, header }
    }

    /// The query called `name` for the scratch of `user`. Its parameters are `params` and then
    /// `hpBufferSize`.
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

    /// With one more parameter.
    pub fn with(self, param: Param) -> Signature {
        self.with_all([param])
    }

    pub fn with_all(mut self, params: impl IntoIterator<Item = Param>) -> Signature {
        self.params.extend(params);
        self
    }

    /// With the pointer to an image, and then its step.
    pub fn with_image(self, image: Param) -> Signature {
        self.with_all(image.with_step())
    }

    /// Its parameters that have this role, in order.
    pub fn all(&self, role: Role) -> impl Iterator<Item = &Param> {
        self.params.iter().filter(move |param| param.role == role)
    }

    /// The first of them.
    pub fn param(&self, role: Role) -> Option<&Param> {
        self.all(role).next()
    }

    pub fn has(&self, role: Role) -> bool {
        self.param(role).is_some()
    }

    /// Each image, with its step.
    pub fn images(&self) -> impl Iterator<Item = (&Param, &Param)> {
        self.params.iter().zip(&self.params[1..]).filter(|(_, next)| next.role == Role::Step)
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
