//! The job of a reduction.

mod params;

use super::Sources;
pub use params::*;

pub struct Job {
    pub sources: Sources,
    /// Whether each element is paired with the next. The first source's width, which may then be 0,
    /// leaves the last element out.
    pub adjacent: bool,
    /// The channels in a pixel of a source.
    pub channels: usize,
    /// The channel of the first result. It is 0 unless the caller chose one.
    pub first_channel: usize,
    pub scalars: [Scalars; MAX_CHANNELS],
    pub results: Results,
    /// The address of [`REDUCE_SCRATCH_BYTES`], at any alignment. The host backend does not use it.
    pub scratch: usize,
}
