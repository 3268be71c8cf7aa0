//! Chooses the size of the grid and of its blocks, and assigns chunks and edge pixels to threads.

use super::Grid;
use super::tuning::*;
use crate::gpu::params::VECTOR_BYTES;
use crate::gpu::reduce::params::{Blocks, BodyWalk, EdgeWalk};
use crate::gpu::reduce::tuning::{BYTES_IN_FLIGHT, THREADS};
use crate::job::reduce::MAX_CHANNELS;

pub const WARP: u32 = 32;

/// A block needs a warp for each channel.
pub const LEAST_THREADS: u32 = WARP * MAX_CHANNELS as u32;

/// What there is to load.
pub struct Items {
    pub pixels: u64,
    pub rows: u64,
    pub row_chunks: u64,
    /// The bytes of one chunk of each image.
    pub chunk_bytes: u32,
    pub row_edges: u32,
    /// Rows that are a multiple of this apart have equal heads. It is a power of two.
    pub period: u32,
}

/// What the GPU and the kernel allow.
#[derive(Clone, Copy)]
pub struct Limits {
    /// The blocks of [`THREADS`] that the GPU can hold at once.
    pub resident: u32,
    pub most_blocks: u32,
    /// The smallest block that the kernel can run in.
    pub least_threads: u32,
    /// The fewest vectors for which a thread is worth starting.
    pub least_vectors: u32,
}

impl Items {
    #[inline]
    pub fn walks(&self, limits: Limits) -> (BodyWalk, EdgeWalk, Grid) {
        let (chunks, edges) = (self.rows * self.row_chunks, self.rows * u64::from(self.row_edges));
        let vectors = chunks * u64::from(self.chunk_bytes) / VECTOR_BYTES as u64;
        let most_loads = BYTES_IN_FLIGHT.div_ceil(self.chunk_bytes);
        let is_small = vectors.max(edges) <= LONE_BLOCK_LOADS
            && self.pixels <= LONE_BLOCK_PIXELS
            && self.rows <= LONE_BLOCK_ROWS;
        let (threads, bodies, edge_blocks) = if is_small || limits.most_blocks == 1 {
            // A single block reads the bodies and the edges, and needs no merge between blocks.
            let threads = (chunks.max(edges).min(THREADS.into()) as u32).next_power_of_two();
            let blocks = Blocks { first: 0, count: 1 };
            (threads.max(limits.least_threads), blocks, u32::from(edges != 0))
        } else {
            let (threads, resident) = block_size(chunks, edges, most_loads, limits);
            let (bodies, edges) =
                share_blocks(vectors, edges, threads, resident, limits.most_blocks);
            (threads, Blocks { first: edges, count: bodies }, edges)
        };
        let mut body = BodyWalk::default();
        if chunks != 0 {
            let least_loads =
                (limits.least_vectors * VECTOR_BYTES as u32).div_ceil(self.chunk_bytes);
            body = self.body_walk(bodies, threads, least_loads, most_loads);
        }
        let mut edges =
            EdgeWalk { columns: self.row_edges, rows: self.rows as u32, ..EdgeWalk::default() };
        if edge_blocks != 0 {
            let rows_at_once = edge_blocks * threads / self.row_edges;
            edges.blocks.count = edge_blocks;
            edges.spacing = (rows_at_once & !(self.period - 1)).max(self.period);
        }
        let blocks = (body.blocks.first + body.blocks.count).max(edge_blocks).max(1);
        (body, edges, Grid { blocks, threads })
    }

    /// Uses as many of `blocks` as there is work for. A slot gets the fewest chunks, from
    /// `least_loads` on, with which one round covers everything.
    #[inline]
    fn body_walk(
        &self,
        blocks: Blocks,
        threads: u32,
        least_loads: u32,
        most_loads: u32,
    ) -> BodyWalk {
        let room = u64::from(blocks.count * threads);
        let suffices = |&loads: &u32| {
            self.rows * self.row_chunks <= room * u64::from(loads)
                && self.rows * self.slots(loads).0 <= room
        };
        let loads = (least_loads..most_loads).find(suffices).unwrap_or(most_loads);
        let (slots, spacing, warp_gap) = self.slots(loads);
        let count = ((self.rows * slots).min(room) as u32).div_ceil(threads);
        let stride = count * threads;
        // A single row is cut into rows that have one slot for each thread.
        let (slots, last_row, row_chunks, last_row_chunks) = if self.rows == 1 {
            let (last, full) = (self.row_chunks - 1, u64::from(stride * loads));
            (stride, (last / full) as u32, full as u32, (last % full) as u32 + 1)
        } else {
            (slots as u32, self.rows as u32 - 1, self.row_chunks as u32, self.row_chunks as u32)
        };
        BodyWalk {
            blocks: Blocks { count, ..blocks },
            slots,
            last_row,
            row_chunks,
            last_row_chunks,
            warp_gap,
            spacing,
            reach: spacing * loads,
            row_stride: stride / slots,
            slot_stride: stride % slots,
        }
    }

    /// Cuts a row into slots of `loads` chunks, and returns their number, `spacing` and `warp_gap`.
    ///
    /// A warp takes a contiguous run of chunks if it can: in a long loop the warps drift apart, and
    /// a cache line that two of them share is then fetched twice. Where that would leave more than
    /// an eighth of the threads idle, a slot takes one chunk from each of `loads` parts of the row.
    /// Such a row must have no more slots than a block has threads, to keep the row-major order.
    #[inline]
    fn slots(&self, loads: u32) -> (u64, u32, u32) {
        let needed = self.row_chunks.div_ceil(loads.into());
        let in_warps = needed.next_multiple_of(WARP.into());
        if self.rows == 1 || needed > LEAST_THREADS.into() || 8 * needed >= 7 * in_warps {
            (in_warps, WARP, WARP * (loads - 1))
        } else {
            (needed, needed as u32, 0)
        }
    }
}

/// Returns the threads in a block, and the most blocks in a wave. Small blocks start sooner, merge
/// faster and spread a small input over more multiprocessors.
#[inline]
fn block_size(chunks: u64, edges: u64, most_loads: u32, limits: Limits) -> (u32, u32) {
    let tiers = [
        (LEAST_THREADS, chunks + edges, 1),
        (THREADS / 2, chunks + edges / EDGE_PIXELS_PER_THREAD, most_loads * HALF_BLOCK_ROUNDS),
    ];
    for (threads, items, each) in tiers {
        // The last block takes all posts at once if it has a thread for each.
        let blocks = threads.min(limits.resident);
        if threads >= limits.least_threads && items <= u64::from(blocks * threads * each) {
            return (threads, blocks);
        }
    }
    (THREADS, limits.resident)
}

/// Returns the most blocks that may read the bodies, and the number that read the edges.
#[inline]
fn share_blocks(vectors: u64, edges: u64, threads: u32, resident: u32, most: u32) -> (u32, u32) {
    let all_threads = u64::from(resident * threads);
    let is_long = vectors >= LONG_BODY_VECTORS_PER_THREAD * all_threads;
    // A large input gets several waves of blocks, which balances the load: faster multiprocessors
    // run more of them.
    let waves = if is_long {
        (vectors / (WAVE_VECTORS_PER_THREAD * all_threads)).min((most / resident).into()).max(1)
    } else {
        1
    };
    let limit = (waves as u32 * resident).clamp(2, most);
    if edges == 0 {
        return (limit, 0);
    }
    let each = if vectors == 0 { 1 } else { EDGE_PIXELS_PER_THREAD };
    let wanted = edges.div_ceil(u64::from(threads) * each);
    if is_long && wanted <= u64::from(resident.min(most) / 2) {
        return (limit.min(most - wanted as u32), wanted as u32);
    }
    let share = (u64::from(limit) * EDGE_WEIGHT * edges).div_ceil(EDGE_WEIGHT * edges + vectors);
    let for_edges = (wanted.min(share) as u32).min(limit - u32::from(vectors != 0));
    (limit - for_edges, for_edges)
}
