//! What a row of the catalog holds.

use crate::{CType, Layout, Signature, Statistic, Type};

/// Which of NPP's two libraries a function belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Domain {
    /// libnpps
    Signal,
    /// libnppist
    Image,
}

/// What a parameter means. It settles the C type, the checks and the tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The first element to read.
    Source(Type),
    /// A byte for each pixel. Pixels whose byte is 0 are left out.
    Mask,
    /// Bytes between rows of the source or mask before it.
    Step,
    /// Width and height in pixels.
    Roi,
    /// Elements in a signal.
    Length,
    /// The channel of interest, counted from 1.
    Channel,
    /// One value for each channel that has a result.
    Output(Output),
    /// Integer outputs are multiplied by two to the minus this.
    ScaleFactor,
    /// An end of a range, the lower one first.
    Bound(Type),
    /// The same for each channel, in host memory.
    Bounds(Type),
    /// An `NppsZCType`.
    CrossingType,
    /// Working memory of the size that the size query reports.
    Scratch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Output {
    pub statistic: Statistic,
    pub element: Type,
    /// Whether a caller that does not want it may pass null.
    pub optional: bool,
}

/// One C parameter.
#[derive(Clone, Debug)]
pub struct Param {
    pub name: String,
    pub role: Role,
}

/// The arithmetic of a reduction: a type of this name in `cuda/reduce/operators/FAMILY.cuh` and
/// in `src/host/reduce/FAMILY.rs`, generic over the element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Operator {
    pub family: &'static str,
    pub name: &'static str,
}

/// A function that reduces one or two signals or images to a few values.
#[derive(Clone, Debug)]
pub struct Reduction {
    /// The plain symbol.
    pub name: String,
    /// The plain symbol of its size query.
    pub size_query: String,
    /// Its line of documentation.
    pub summary: String,
    pub operator: Operator,
    pub layout: Layout,
    /// Whether all channels count towards one result.
    pub pooled: bool,
    /// In C's order, without the stream context.
    pub params: Vec<Param>,
}

impl Reduction {
    pub fn has(&self, role: Role) -> bool {
        self.params.iter().any(|param| param.role == role)
    }

    pub fn domain(&self) -> Domain {
        if self.has(Role::Roi) { Domain::Image } else { Domain::Signal }
    }

    /// The type of each source's elements.
    pub fn sources(&self) -> impl Iterator<Item = Type> {
        self.params.iter().filter_map(|param| match param.role {
            Role::Source(element) => Some(element),
            _ => None,
        })
    }

    /// The type of the first source's elements.
    pub fn element(&self) -> Type {
        self.sources().next().expect("a reduction has a source")
    }

    /// The operator's type arguments: the sources' types, or one where they are the same.
    pub fn operator_types(&self) -> String {
        let mut names: Vec<_> = self.sources().map(|element| format!("Npp{element}")).collect();
        names.dedup();
        names.join(", ")
    }

    /// The element type and the channel count of each source, and then of the mask.
    pub fn planes(&self) -> Vec<(Type, usize)> {
        let sources = self.sources().map(|element| (element, self.layout.channels()));
        sources.chain(self.has(Role::Mask).then_some((Type::U8, 1))).collect()
    }

    /// In C's order.
    pub fn outputs(&self) -> impl Iterator<Item = Output> {
        self.params.iter().filter_map(|param| match param.role {
            Role::Output(output) => Some(output),
            _ => None,
        })
    }

    /// How many values each output has.
    pub fn results(&self) -> usize {
        if self.pooled { 1 } else { self.layout.results() }
    }

    /// The bytes of a pixel of the first source.
    pub fn pixel_bytes(&self) -> usize {
        self.element().bytes() * self.layout.channels()
    }

    pub fn signature(&self) -> Signature {
        let params = self.params.iter().map(|param| (param.name.clone(), param.role.ctype()));
        Signature { params: params.collect(), ..Signature::new(&self.name, &self.summary) }
    }

    pub fn query_signature(&self) -> Signature {
        let extent = match self.domain() {
            Domain::Signal => ("nLength", CType::Size),
            Domain::Image => ("oSizeROI", CType::ROI),
        };
        Signature::size_query(&self.size_query, &self.name, &[extent])
    }
}

impl Role {
    fn ctype(self) -> CType {
        match self {
            Role::Source(element) => CType::source(element),
            Role::Mask => CType::source(Type::U8),
            Role::Output(Output { element, .. }) | Role::Bounds(element) => CType::target(element),
            Role::Step | Role::Channel | Role::ScaleFactor => CType::Int,
            Role::Bound(element) => CType::Element(element),
            Role::CrossingType => CType::Enum("NppsZCType"),
            Role::Roi => CType::ROI,
            Role::Length => CType::Size,
            Role::Scratch => CType::target(Type::U8),
        }
    }
}
