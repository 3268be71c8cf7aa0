//! Takes the best windows in turn, and rules out those that are too near to each.

use crate::job::find::params::{CELL_SIDE, PERFECT_RANK, RULED_OUT};
use crate::job::find::{Job, Windows, rank};
use crate::types::{NppiPoint, NppiPoint32f, RnppiMatch};
use std::ops::Range;

const SIDE: usize = CELL_SIDE as usize;

pub const NOT_FOUND: RnppiMatch = RnppiMatch {
    oPlace: NppiPoint { x: -1, y: -1 },
    nScore: f32::NAN,
    oSubPixel: NppiPoint32f { x: -1.0, y: -1.0 },
};

pub struct Candidates<'a> {
    job: &'a Job,
    ranks: &'a mut [u32],
    /// One for each cell.
    keys: &'a mut [u64],
}

impl<'a> Candidates<'a> {
    pub fn new(job: &'a Job, ranks: &'a mut [u32], keys: &'a mut [u64]) -> Candidates<'a> {
        let mut candidates = Candidates { job, ranks, keys };
        candidates.find_keys(0..job.windows.width, 0..job.windows.height);
        candidates
    }

    /// Returns the best window that is left, if the threshold admits it.
    pub fn take_best(&mut self) -> Option<RnppiMatch> {
        let (job, key) = (self.job, *self.keys.iter().max()?);
        let (rank, index) = ((key >> 32) as u32, !key as u32 as usize);
        if rank < job.least_rank {
            return None;
        }
        let (Windows { width, height }, reach) = (job.windows, job.separation as usize - 1);
        let (x, y) = (index % width, index / width);
        let refined = |at: usize, side: usize, stride: usize| {
            let is_inner = at != 0 && at + 1 < side;
            let around = || [index - stride, index + stride].map(|it| self.ranks[it] & !RULED_OUT);
            at as f32 + if is_inner { self.vertex(rank, around()) } else { 0.0 }
        };
        let found = RnppiMatch {
            oPlace: NppiPoint { x: x as i32, y: y as i32 },
            nScore: rank::to_score(job.row.measure, rank),
            oSubPixel: NppiPoint32f { x: refined(x, width, 1), y: refined(y, height, width) },
        };

        let near = |at: usize, side: usize| at.saturating_sub(reach)..side.min(at + reach + 1);
        for row in near(y, height) {
            self.ranks[row * width..][near(x, width)].iter_mut().for_each(|it| *it |= RULED_OUT);
        }
        self.find_keys(near(x, width), near(y, height));
        Some(found)
    }

    /// Returns the offset of the vertex of the parabola through a window's score and those of its
    /// two neighbours. It is 0 if the score is perfect, or is not a peak between two scores.
    fn vertex(&self, rank: u32, neighbours: [u32; 2]) -> f32 {
        let is_peak = neighbours.iter().all(|other| (1..=rank).contains(other));
        if !is_peak || rank == PERFECT_RANK || neighbours == [rank; 2] {
            return 0.0;
        }
        let score = |rank| rank::to_score(self.job.row.measure, rank);
        let [before, after] = neighbours.map(|other| (score(other) - score(rank)).abs());
        0.5 * ((before - after) / (before + after))
    }

    /// Computes the keys of the cells that meet a rectangle of windows.
    fn find_keys(&mut self, columns: Range<usize>, rows: Range<usize>) {
        let (windows @ Windows { width, height }, ranks) = (self.job.windows, &*self.ranks);
        let cells = |range: &Range<usize>| range.start / SIDE..range.end.div_ceil(SIDE);
        let within = |cell: usize, side: usize| cell * SIDE..side.min((cell + 1) * SIDE);
        let key = |index: usize| match ranks[index] {
            RULED_OUT.. => 0,
            rank => u64::from(rank) << 32 | u64::from(!(index as u32)),
        };
        for down in cells(&rows) {
            for across in cells(&columns) {
                let of_row =
                    |y| within(across, width).map(|x| key(y * width + x)).fold(0, u64::max);
                self.keys[down * windows.cells()[0] + across] =
                    within(down, height).map(of_row).fold(0, u64::max);
            }
        }
    }
}
