//! A reduction's input and results, as numbers rather than buffers.

use crate::call::{Buffer, Case, Outcome, Piece, Placement};
use crate::number::{self, Number};
use anyhow::{Context, Result};
use rnpp_catalog::{Output, Param, Reduction, Role, Type};
use std::fmt;
use std::sync::LazyLock;

pub static ROWS: LazyLock<Vec<Reduction>> = LazyLock::new(rnpp_catalog::reductions);

pub fn row(name: &str) -> Result<&'static Reduction> {
    ROWS.iter().find(|row| row.name == name).context(format!("the catalog lacks {name}"))
}

/// Whether this is one of the functions that are tested and timed most closely, and that stand
/// for the traversal that all share.
pub fn is_core(row: &Reduction) -> bool {
    ["nppsNorm_Inf_", "nppiMinMax_"].iter().any(|prefix| row.name.starts_with(prefix))
}

/// Whether NVIDIA's function is right only on the null stream. Its quality index looks at the
/// variances without waiting for a non-blocking stream, and refuses if they are not there yet.
pub fn needs_null_stream(name: &str) -> bool {
    name.starts_with("nppiQualityIndex")
}

/// The values of a call, apart from any place in memory.
#[derive(Clone, Default)]
pub struct Input {
    pub width: usize,
    pub height: usize,
    /// The pixels of each source and then of the mask, row after row.
    pub planes: Vec<Vec<u8>>,
    pub scalars: Scalars,
    /// Each further plane lies this many pixels later than the one before, and has half as many
    /// more of padding.
    pub skew: usize,
}

/// The other arguments. A function takes those that it has.
#[derive(Clone, Copy, Debug)]
pub struct Scalars {
    pub scale_factor: i32,
    /// The channel of interest, from 1.
    pub channel: i32,
    /// The lower and the upper end of each channel's range.
    pub bounds: [[f64; 4]; 2],
    pub crossing_type: i32,
}

impl Default for Scalars {
    fn default() -> Self {
        Scalars { scale_factor: 0, channel: 1, bounds: [[0.25; 4], [100.0; 4]], crossing_type: 0 }
    }
}

impl Input {
    /// From each plane's values in order, with one for each part of a complex element.
    pub fn new(row: &Reduction, height: usize, values: &[&[f64]]) -> Input {
        let encode =
            |((element, _), values): ((Type, _), &&[f64])| number::encode(element.part(), values);
        let planes: Vec<_> = row.planes().into_iter().zip(values).map(encode).collect();
        Input {
            width: planes[0].len() / row.pixel_bytes() / height,
            height,
            planes,
            ..Input::default()
        }
    }

    /// The values of all sources.
    pub fn values<'a>(&'a self, row: &'a Reduction) -> impl Iterator<Item = Number> + 'a {
        row.sources().map(Type::part).zip(&self.planes).flat_map(|(part, bytes)| {
            bytes.chunks(part.bytes()).map(move |bytes| Number::decode(part, bytes))
        })
    }

    /// The call of `row` on this input. `placement` is that of the first source.
    pub fn case(&self, row: &Reduction, placement: Placement) -> Case {
        let Input { width, height, scalars, .. } = *self;
        let mut planes = self.planes.iter().enumerate();
        let fill = |_: &Param, _, buffer: Buffer| {
            let plane = if buffer.written { None } else { planes.next() };
            let Some((index, bytes)) = plane else { return buffer };
            let offset = placement.offset + index * self.skew;
            let padding = placement.padding + index * self.skew / 2;
            buffer.holding(bytes.clone()).placed(Placement { offset, padding, ..placement })
        };
        let case = Case::new(format!("{width}x{height}"));
        let with_scalar = |case: Case, param @ &Param { name, role, .. }: &Param| match role {
            Role::Channel => case.with_int(name, scalars.channel.into()),
            Role::ScaleFactor => case.with_int(name, scalars.scale_factor.into()),
            Role::CrossingType => case.with_int(name, scalars.crossing_type.into()),
            Role::LowerBound | Role::UpperBound => {
                let element = param.number_type().expect("a bound is a number");
                let ends = &scalars.bounds[usize::from(role == Role::UpperBound)][..row.results()];
                let piece = |end: &f64| Piece::Bytes(number::encode(element, &[*end]));
                case.with_each(name, ends.iter().map(piece).collect())
            }
            _ => case,
        };
        row.params.iter().fold(case, with_scalar).with_buffers(
            &row.signature(),
            [width, height],
            fill,
        )
    }
}

/// What a call returned and wrote.
#[derive(Clone, Debug)]
pub struct Results {
    pub status: i32,
    /// Every output's values, one output after another; none if the call was refused.
    pub values: Vec<Number>,
}

impl From<Outcome> for Results {
    fn from(Outcome { status, outputs }: Outcome) -> Results {
        let written = outputs.iter().filter(|_| status >= 0);
        Results { status, values: written.flat_map(|output| output.numbers()).collect() }
    }
}

/// The values of a call that succeeded, or else `!` and the status.
impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let values: Vec<_> = self.values.iter().map(Number::to_string).collect();
        if self.status == 0 {
            write!(f, "{}", values.join(" "))
        } else {
            write!(f, "!{}", self.status)
        }
    }
}

/// The output that each of the results' values belongs to.
pub fn outputs_by_value(row: &Reduction) -> impl Iterator<Item = Output> {
    let values = |output: Output| row.results() * (1 + usize::from(output.element.is_pair()));
    row.outputs().flat_map(move |output| std::iter::repeat_n(output, values(output)))
}
