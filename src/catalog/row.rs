//! What a row of the catalog holds.

use crate::{Layout, Type};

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
    /// Bytes between rows of the source before it.
    Step,
    /// Width and height in pixels.
    Roi,
    /// Elements in a signal.
    Length,
    /// One value for each channel that has a result.
    Output(Type),
    /// Integer outputs are multiplied by two to the minus this.
    ScaleFactor,
    /// Working memory of the size that the size query reports.
    Scratch,
}

/// One C parameter.
#[derive(Clone, Debug)]
pub struct Param {
    pub name: String,
    pub role: Role,
}

impl Role {
    pub(crate) fn named(self, name: &str) -> Param {
        Param { name: name.into(), role: self }
    }
}

/// The arithmetic of a reduction: a type of this name in `cuda/operators/FAMILY.cuh` and in
/// `src/host/FAMILY.rs`, generic over the element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Operator {
    pub family: &'static str,
    pub name: &'static str,
}

/// A function that reduces a signal or an image to a few values.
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
    /// In C's order, without the stream context.
    pub params: Vec<Param>,
    /// How many units in the last place a floating result may be from the exact one.
    pub ulps: u32,
}

impl Reduction {
    pub fn has(&self, role: Role) -> bool {
        self.params.iter().any(|param| param.role == role)
    }

    pub fn domain(&self) -> Domain {
        if self.has(Role::Roi) { Domain::Image } else { Domain::Signal }
    }

    /// The type of the source's elements.
    pub fn element(&self) -> Type {
        let source = self.params.iter().find_map(|param| match param.role {
            Role::Source(element) => Some(element),
            _ => None,
        });
        source.expect("a reduction has a source")
    }

    /// The type of each output, in C's order.
    pub fn outputs(&self) -> impl Iterator<Item = Type> {
        self.params.iter().filter_map(|param| match param.role {
            Role::Output(element) => Some(element),
            _ => None,
        })
    }

    pub fn pixel_bytes(&self) -> usize {
        self.element().bytes() * self.layout.channels()
    }

    /// The function and its size query, plain and `_Ctx`.
    pub fn symbols(&self) -> [String; 4] {
        let (name, query) = (&self.name, &self.size_query);
        [name.clone(), format!("{name}_Ctx"), query.clone(), format!("{query}_Ctx")]
    }
}
