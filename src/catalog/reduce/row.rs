//! What a row of the catalog holds.

use crate::{Domain, Layout, Param, Role, Signature, Statistic, Type};

/// What the argument checks need to know about a reduction, in addition to its parameters.
#[derive(Clone, Copy, Debug)]
pub struct Form {
    pub layout: Layout,
    /// Whether all channels contribute to a single result, instead of one result each.
    pub pooled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Output {
    pub statistic: Statistic,
    pub element: Type,
    /// Whether a caller that does not want it may pass null.
    pub optional: bool,
}

impl Output {
    /// What `param` holds, if it is an output of a reduction.
    pub fn of(param: &Param) -> Option<Output> {
        let (statistic, optional) = match param.role {
            Role::Result(statistic) => (statistic, false),
            Role::OptionalResult(statistic) => (statistic, true),
            _ => return None,
        };
        Some(Output { statistic, element: param.number_type()?, optional })
    }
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
    /// The function's name, without `_Ctx`.
    pub name: String,
    /// The name of its size query, without `_Ctx`.
    pub size_query: String,
    /// A one-line description for the documentation.
    pub summary: String,
    pub operator: Operator,
    pub layout: Layout,
    /// Whether all channels contribute to a single result, instead of one result each.
    pub pooled: bool,
    /// The parameters in the order of the C prototype, without the stream context.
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
        let sources = self.params.iter().filter(|param| param.role == Role::Source);
        sources.filter_map(Param::number_type)
    }

    /// The type of the first source's elements.
    pub fn element(&self) -> Type {
        self.sources().next().expect("a reduction has a source")
    }

    /// The operator's type arguments: the type of each source, or a single type if both are the
    /// same.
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

    /// The outputs, in the order of the C prototype.
    pub fn outputs(&self) -> impl Iterator<Item = Output> {
        self.params.iter().filter_map(Output::of)
    }

    /// How many values each output has.
    pub fn results(&self) -> usize {
        if self.pooled { 1 } else { self.layout.results() }
    }

    /// The bytes of a pixel of the first source.
    pub fn pixel_bytes(&self) -> usize {
        self.element().bytes() * self.layout.channels()
    }

    pub fn form(&self) -> Form {
        Form { layout: self.layout, pooled: self.pooled }
    }

    pub fn signature(&self) -> Signature {
        let (params, queries) = (self.params.clone(), vec![self.query_signature()]);
        Signature { params, queries, ..Signature::new(self.domain(), &self.name, &self.summary) }
    }

    pub fn query_signature(&self) -> Signature {
        let size = if self.domain() == Domain::Image { Param::ROI } else { Param::LENGTH };
        Signature::size_query(self.domain(), &self.size_query, &self.name, &[size])
    }
}
