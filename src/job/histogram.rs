//! The job of a histogram.

use super::Sources;

pub struct Job {
    pub sources: Sources,
    /// The channels in a pixel.
    pub stored: usize,
    /// The first `counted` of these are in use.
    pub channels: [Channel; 4],
    pub counted: usize,
}

impl Job {
    /// Those that are counted.
    pub fn channels(&self) -> &[Channel] {
        &self.channels[..self.counted]
    }
}

#[derive(Clone, Copy)]
pub struct Channel {
    /// The address of the output.
    pub counts: usize,
    pub bins: u32,
    pub edges: Edges,
}

#[derive(Clone, Copy)]
pub enum Edges {
    /// The bins share `span` values evenly. It may be 0.
    Even { lower: i32, span: u32 },
    /// The address of one more level than there are bins.
    Range(usize),
}
