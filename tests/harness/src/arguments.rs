//! Lays out a call's arguments in the order of its row's parameters.

use crate::input::Scalars;
use crate::number::{self, Number};
use rnpp_catalog::{Reduction, Role};

/// Where a call's data is.
pub struct Places<'a> {
    /// The first pixel and the step of each source, and then of the mask.
    pub planes: &'a [(u64, i32)],
    /// The length or the ROI, from `Npp::extent`.
    pub extent: u64,
    /// The first output. Each further one is [`OUTPUT_SLOT`] bytes on.
    pub outputs: u64,
    pub scratch: u64,
}

pub const OUTPUT_SLOT: usize = 128;

pub struct Arguments {
    /// One for each of the row's parameters.
    pub words: Vec<u64>,
    /// The host arrays that some words point at.
    _bounds: [Vec<u8>; 2],
}

impl Arguments {
    pub fn new(row: &Reduction, places: Places, scalars: &Scalars) -> Arguments {
        let bounds = scalars.bounds.map(|ends| number::encode(row.element().part(), &ends));
        let (mut planes, mut outputs, mut ends) = (0, 0, 0);
        let next = |count: &mut usize| std::mem::replace(count, *count + 1);
        let word = |role| match role {
            Role::Source(_) | Role::Mask => places.planes[next(&mut planes)].0,
            Role::Step => places.planes[planes - 1].1 as u64,
            Role::Roi | Role::Length => places.extent,
            Role::Channel => scalars.channel as u64,
            Role::Output(_) => places.outputs + (next(&mut outputs) * OUTPUT_SLOT) as u64,
            Role::ScaleFactor => scalars.scale_factor as u64,
            Role::Bound(element) => Number::new(element, scalars.bounds[next(&mut ends)][0]).bits(),
            Role::Bounds(_) => bounds[next(&mut ends)].as_ptr() as u64,
            Role::CrossingType => scalars.crossing_type as u64,
            Role::Scratch => places.scratch,
        };
        Arguments {
            words: row.params.iter().map(|param| param.role).map(word).collect(),
            _bounds: bounds,
        }
    }
}
