//! What Rust passes to the histograms' kernels, after a reduction's `Reading`.

/// Channels that can be counted.
pub const COUNTED_CHANNELS: usize = 4;

/// Bytes are counted by value, and go to their bins at the end.
pub const BYTE_VALUES: u32 = 256;

/// A fixed-point number with 64 fractional bits.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Fixed {
    pub whole: u32,
    pub fraction: u64,
}

/// The bins of one channel. One that is not counted has none.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Bins {
    /// The output, and its length.
    pub counts: usize,
    pub outputs: u32,
    /// The number of bins, counted from the first, that a value can fall in.
    pub open: u32,
    /// The address of their edges, or 0 if they are even.
    pub levels: usize,
    pub lower: i32,
    pub span: u32,
    /// The number of bins divided by the span.
    pub density: Fixed,
    /// The same quotient with 32 fractional bits and no integer part, or 0 if that is not precise
    /// enough.
    pub short_density: u32,
    /// How many counters the channel has in shared memory, and the word at which they start.
    /// A spare one follows them. Further bins are counted in the output.
    pub shared: u32,
    pub first_word: u32,
}

/// Which block or launch sets the outputs to zero.
#[repr(u32)]
#[derive(Clone, Copy, PartialEq)]
pub enum Clearing {
    /// The first block. The others wait for it before they add their counts.
    FirstBlock,
    /// This launch, which does nothing else.
    ThisLaunch,
    LaunchBefore,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Counting {
    pub channels: [Bins; COUNTED_CHANNELS],
    /// Copies of each counter, side by side: a power of two. With 32, each lane has its own bank.
    pub copies: u32,
    /// The words that all counters take, in whole vectors.
    pub words: u32,
    /// Whether some bins have no counter in shared memory.
    pub spills: bool,
    pub clearing: Clearing,
    /// The counter of blocks through which the others wait for the first.
    pub counter: u32,
}
