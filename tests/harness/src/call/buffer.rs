//! The memory that a call reads or writes.

use super::Piece;
use crate::number::{self, Number};
use rnpp_catalog::{Signature, Type};

/// Real elements, or the parts of complex ones, as they lie in memory.
#[derive(Clone, Debug, PartialEq)]
pub struct Values {
    pub part: Type,
    pub bytes: Vec<u8>,
}

impl Values {
    /// Integers truncate and saturate.
    pub fn of_reals(part: Type, values: &[f64]) -> Values {
        Values { part, bytes: number::encode(part, values) }
    }

    /// Integers wrap.
    pub fn of_numbers(part: Type, numbers: impl IntoIterator<Item = Number>) -> Values {
        let bytes = |number: Number| number.bits().to_le_bytes().into_iter().take(part.bytes());
        Values { part, bytes: numbers.into_iter().flat_map(bytes).collect() }
    }

    pub fn numbers(&self) -> impl ExactSizeIterator<Item = Number> + '_ {
        self.bytes.chunks(self.part.bytes()).map(|bytes| Number::decode(self.part, bytes))
    }

    pub fn reals(&self) -> Vec<f64> {
        self.numbers().map(Number::value).collect()
    }
}

#[derive(Clone)]
pub enum Contents {
    /// Row after row, repeated to fill the buffer. An output with none starts as guard bytes.
    Pixels(Vec<u8>),
    /// A list that names other buffers. It follows them among the case's buffers.
    Pieces(Vec<Piece>),
    /// As many bytes as this query reports for the case's arguments.
    Scratch(Signature),
}

/// How a buffer lies in its block, in pixels.
#[derive(Clone, Copy, Debug, Default)]
pub struct Placement {
    /// Before the first row.
    pub offset: usize,
    /// After each row but the last.
    pub padding: usize,
    pub bottom_up: bool,
}

/// An image. A signal or a list is one row.
#[derive(Clone)]
pub struct Buffer {
    pub element: Type,
    pub channels: usize,
    pub width: usize,
    pub height: usize,
    pub contents: Contents,
    /// Whether it is among the call's outputs.
    pub written: bool,
    pub placement: Placement,
}

impl Buffer {
    /// What an output holds before the call, and what lies around it.
    pub const GUARD: u8 = 0xa5;

    pub fn source(element: Type, channels: usize, size: [usize; 2], bytes: Vec<u8>) -> Buffer {
        let ([width, height], contents) = (size, Contents::Pixels(bytes));
        let placement = Placement::default();
        Buffer { element, channels, width, height, contents, written: false, placement }
    }

    pub fn output(element: Type, channels: usize, size: [usize; 2]) -> Buffer {
        Buffer::source(element, channels, size, Vec::new()).in_place()
    }

    /// A source of one row.
    pub fn row(Values { part, bytes }: Values) -> Buffer {
        Buffer::source(part, 1, [bytes.len() / part.bytes(), 1], bytes)
    }

    pub fn list(pieces: Vec<Piece>) -> Buffer {
        Buffer { contents: Contents::Pieces(pieces), ..Buffer::source(Type::U8, 1, [0, 1], vec![]) }
    }

    pub fn scratch(query: Signature) -> Buffer {
        Buffer { contents: Contents::Scratch(query), ..Buffer::list(Vec::new()) }
    }

    /// A source that is also an output.
    pub fn in_place(self) -> Buffer {
        Buffer { written: true, ..self }
    }

    /// With these pixels, which are repeated to fill it.
    pub fn holding(self, bytes: Vec<u8>) -> Buffer {
        Buffer { contents: Contents::Pixels(bytes), ..self }
    }

    pub fn placed(self, placement: Placement) -> Buffer {
        Buffer { placement, ..self }
    }

    pub fn pixel_bytes(&self) -> usize {
        self.element.bytes() * self.channels
    }

    pub fn row_bytes(&self) -> usize {
        self.width * self.pixel_bytes()
    }

    /// The bytes from one row to the one after it in memory.
    pub fn pitch(&self) -> usize {
        self.row_bytes() + self.placement.padding * self.pixel_bytes()
    }

    /// Its pixels before the call, row after row.
    pub fn values(&self) -> Values {
        let length = self.row_bytes() * self.height;
        let mut bytes = match &self.contents {
            Contents::Pixels(bytes) if !bytes.is_empty() => {
                bytes.repeat(length.div_ceil(bytes.len()))
            }
            _ => vec![Buffer::GUARD; length],
        };
        bytes.truncate(length);
        Values { part: self.element.part(), bytes }
    }
}
