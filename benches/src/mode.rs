//! The six modes in which a call is timed: on warm or cold data, and in one of three ways.

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Data {
    /// Every call uses the same buffers, which are in the L2 cache as far as they fit.
    Warm,
    /// The cache is flushed, and then each call uses its own copy of the buffers.
    Cold,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Way {
    /// The calls are enqueued back to back, with one synchronisation at the end.
    Queued,
    /// The stream is synchronised after each call.
    Waited,
    /// The calls are captured once in a CUDA graph, which is then replayed.
    Graph,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Mode(pub Data, pub Way);

pub const COLD_QUEUED: Mode = Mode(Data::Cold, Way::Queued);
pub const MODES: [Mode; 6] = [
    Mode(Data::Warm, Way::Queued),
    Mode(Data::Warm, Way::Waited),
    Mode(Data::Warm, Way::Graph),
    COLD_QUEUED,
    Mode(Data::Cold, Way::Waited),
    Mode(Data::Cold, Way::Graph),
];

impl Mode {
    /// Returns its position in [`MODES`].
    pub fn index(self) -> usize {
        3 * self.0 as usize + self.1 as usize
    }

    pub fn name(self) -> String {
        let way = ["queued", "waited", "graph"][self.1 as usize];
        format!("{} {way}", ["warm", "cold"][self.0 as usize])
    }

    /// Returns which copy of the buffers a sample's call uses.
    pub fn copy(self, call: u64) -> usize {
        if self.0 == Data::Cold { call as usize } else { 0 }
    }
}
