//! Estimates the time of the kernels that compete for large templates, in microseconds on an H100.
//!
//! The constants were fitted to square templates of 16 to 512 and thin ones of up to 600x1, on
//! sources from 64x64 to 1920x1080. Only the order of the estimates matters.

use super::tuning::TENSOR_SIDE;
use crate::job::matching::Job;
use rnpp_catalog::matching::Measure;

pub struct Cost<'a> {
    pub job: &'a Job,
    pub multiprocessors: u32,
}

impl Cost<'_> {
    /// The samples of the destination for each multiprocessor.
    pub fn load(&self) -> f32 {
        let Job { row, scores, .. } = self.job;
        (scores.width * row.layout.channels()) as f32 * scores.height as f32
            / self.multiprocessors as f32
    }

    fn sides(&self) -> [f32; 2] {
        [self.job.template.width as f32, self.job.template.height as f32]
    }

    pub fn of_single(&self) -> f32 {
        3.0 + 1.9e-4 * self.job.area() as f32 * self.load().max(1.5)
    }

    /// One thread's pass over the template sets the least time, and the load the rest.
    pub fn of_tiles(&self) -> f32 {
        let [width, height] = self.sides();
        let (latency, rate) = match (self.job.row.element.bytes(), self.job.row.measure) {
            (1, Measure::Coefficient) => (0.011, 5.6e-6),
            (1, _) => (0.010, 4.4e-6),
            // These tiles can be no taller than the template.
            (_, Measure::Coefficient) if height < 16.0 => (0.0135, 48e-6 / height.min(4.0)),
            (_, Measure::Coefficient) => (0.0135, 9.6e-6),
            (_, Measure::Distance) => (0.014, 12e-6),
            _ => (0.0125, 7.5e-6),
        };
        let taps = (width + 2.5) * (height + 3.0);
        let busy = rate * self.load();
        3.0 + taps * busy.max(latency + 0.6 * busy)
    }

    /// Only for the coefficient of a template of one row, which takes two passes.
    pub fn of_column(&self) -> f32 {
        2.0 + self.job.area() as f32 * (1.3e-4 * self.load()).max(0.19)
    }

    /// For tiles of the given width and height.
    pub fn of_tensor(&self, tile: [u32; 2]) -> f32 {
        let (Job { row, scores, .. }, [width, height]) = (self.job, self.sides());
        // What a tile costs at least, for each pixel along the template's sides, for each tap that
        // is staged, and for each tap that a warp's square of windows multiplies.
        let [least, side, staged, multiplied] = match (row.element.bytes(), row.measure) {
            (1, Measure::Products) => [3.0, 0.02, 0.5e-3, 0.27e-3],
            (1, _) => [9.0, 0.035, 0.68e-3, 0.27e-3],
            (2, Measure::Products) => [5.0, 0.04, 1.0e-3, 1.0e-3],
            (2, _) => [13.0, 0.06, 1.3e-3, 1.0e-3],
            (_, Measure::Products | Measure::Distance) => [20.0, 0.1, 1.0e-3, 2.1e-3],
            _ => [20.0, 0.1, 1.0e-3, 1.6e-3],
        };
        let [across, down] = [scores.width as u32, scores.height as u32];
        let squares = |windows: u32, side: u32| windows.min(side).div_ceil(TENSOR_SIDE / 2) as f32;
        let per_tap = staged + multiplied * squares(across, tile[0]) * squares(down, tile[1]);
        let one = least + side * (width + height) + per_tap * (width + 3.0) * (height + 3.0);
        let tiles = u64::from(across.div_ceil(tile[0]))
            * u64::from(down.div_ceil(tile[1]))
            * row.layout.results() as u64;
        // Two blocks that share a multiprocessor hide some of each other's latency.
        one * (0.82 * tiles.div_ceil(self.multiprocessors.into()) as f32).max(1.0)
    }
}
