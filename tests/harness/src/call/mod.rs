//! A call to any function, described apart from any library or memory.
//!
//! A [`Case`] has arguments by parameter name, so one case serves all signatures that take some
//! of them: a function, its siblings and its size query.

mod buffer;
mod extents;
mod ffi;
mod staged;

pub use buffer::{Buffer, Contents, Placement, Values};
pub use ffi::{Callable, Place};
pub use staged::{Outcome, Scratch, Staged};

use crate::number::{self, Number};
use rnpp_catalog::Type;
use std::collections::BTreeMap;

/// A part of an argument, or of a list in device memory.
#[derive(Clone, Debug)]
pub enum Piece {
    Bytes(Vec<u8>),
    /// The address of a buffer's first pixel, plus some bytes.
    Address(String, u64),
    /// A buffer's step, as an `int`.
    Step(String),
    /// A buffer's size in bytes, as an `int`.
    Size(String),
}

impl Piece {
    pub fn address(buffer: &str) -> Piece {
        Piece::Address(buffer.into(), 0)
    }

    pub fn ints(values: &[i32]) -> Piece {
        Piece::Bytes(values.iter().flat_map(|value| value.to_le_bytes()).collect())
    }
}

#[derive(Clone, Debug)]
pub enum Argument {
    Value(Piece),
    /// A pointer to these pieces, one after another in host memory.
    Host(Vec<Piece>),
}

#[derive(Clone, Default)]
pub struct Case {
    /// What a failure or a timing is reported under.
    pub name: String,
    pub buffers: Vec<(String, Buffer)>,
    pub arguments: BTreeMap<String, Argument>,
}

/// Each of these sets an argument, or replaces it.
impl Case {
    pub fn new(name: impl Into<String>) -> Case {
        Case { name: name.into(), ..Case::default() }
    }

    pub fn with(mut self, name: &str, piece: Piece) -> Case {
        self.arguments.insert(name.into(), Argument::Value(piece));
        self
    }

    /// An integer of any width, a length or an enum. 0 is also a null pointer.
    pub fn with_int(self, name: &str, value: i64) -> Case {
        self.with(name, Piece::Bytes(value.to_le_bytes().into()))
    }

    /// An `NppiSize` or an `NppiRect`.
    pub fn with_ints(self, name: &str, fields: &[i32]) -> Case {
        self.with(name, Piece::ints(fields))
    }

    pub fn with_size(self, name: &str, width: usize, height: usize) -> Case {
        self.with_ints(name, &[width as i32, height as i32])
    }

    /// An element, with two values if it is complex. An `NppiPoint32f` is like a `32fc`.
    pub fn with_element(self, name: &str, element: Type, parts: &[f64]) -> Case {
        self.with(name, Piece::Bytes(number::encode(element.part(), parts)))
    }

    pub fn with_host_array(mut self, name: &str, pieces: Vec<Piece>) -> Case {
        self.arguments.insert(name.into(), Argument::Host(pieces));
        self
    }

    /// A buffer, and the argument of the same name that points at it.
    pub fn with_buffer(mut self, name: &str, buffer: Buffer) -> Case {
        match self.buffers.iter_mut().find(|(known, _)| known == name) {
            Some((_, old)) => *old = buffer,
            None => self.buffers.push((name.into(), buffer)),
        }
        self.with(name, Piece::address(name))
    }

    /// The buffer `pNAME` and its step `nNAMEStep`.
    pub fn with_image(self, name: &str, buffer: Buffer) -> Case {
        let pointer = format!("p{name}");
        self.with_buffer(&pointer, buffer).with(&format!("n{name}Step"), Piece::Step(pointer))
    }
}

/// These read a case back, for a model. They panic on a name that it lacks.
impl Case {
    pub fn arguments_alone(&self) -> Case {
        Case { arguments: self.arguments.clone(), ..Case::new(&self.name) }
    }

    pub fn buffer(&self, name: &str) -> &Buffer {
        let found = self.buffers.iter().find(|(known, _)| known == name);
        &found.unwrap_or_else(|| panic!("{} has no buffer {name}", self.name)).1
    }

    /// The parts of an argument, or of the host array that it points at.
    pub fn numbers(&self, name: &str, part: Type) -> Vec<Number> {
        let pieces = match &self.arguments[name] {
            Argument::Value(piece) => std::slice::from_ref(piece),
            Argument::Host(pieces) => pieces,
        };
        let numbers = |piece: &Piece| match piece {
            Piece::Bytes(bytes) => Values { part, bytes: bytes.clone() }.numbers().collect(),
            _ => Vec::new(),
        };
        pieces.iter().flat_map(numbers).collect()
    }

    pub fn ints(&self, name: &str) -> Vec<i32> {
        self.numbers(name, Type::S32).iter().map(|number| number.bits() as i32).collect()
    }

    pub fn int(&self, name: &str) -> i32 {
        self.ints(name)[0]
    }
}
