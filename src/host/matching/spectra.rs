//! Correlates the source with the template by multiplying their spectra, one tile at a time.
//!
//! The samples are real, so two tiles share a complex transform as its real and imaginary parts.

use super::Search;
use super::channel::Channel;
use super::fourier::{Fourier, LANES, Points};
use super::tile::{Errors, Row, Tile};
use crate::error::Result;
use crate::heap;
use crate::host::vector::vectorised;
use crate::job::matching::Job;
use rnpp_catalog::Type;
use std::array;

/// A transform has at most this many points. The two spectra then take 64 MiB.
const MOST_POINTS: usize = 1 << 21;

/// Estimates in nanoseconds, for a processor with AVX2. They are for one sample of one window that is
/// summed directly, for one point in one level of a transform, and for the rest of the work on a point.
const DIRECT_TIME: f64 = 0.25;
const LEVEL_TIME: f64 = 0.2;
const POINT_TIME: f64 = 3.0;

pub struct Spectra {
    transform: Transform,
    /// Each is in panels of `LANES` columns, whose points go down the rows.
    template: Vec<Points>,
    source: Vec<Points>,
    /// One for each of the two tiles.
    rows: [Row; 2],
}

struct Transform {
    size: [usize; 2],
    across: Fourier,
    down: Fourier,
    /// `LANES` rows, with one in each lane.
    line: Vec<Points>,
    samples: Vec<f64>,
}

/// A rectangle of samples, from each of which `pivot` is subtracted.
pub struct Patch {
    pub samples: Channel,
    pub corner: [usize; 2],
    pub size: [usize; 2],
    pub pivot: f64,
}

impl Patch {
    /// Fills `samples` from row `y`, with zeros beyond the rectangle.
    pub fn read(&self, y: usize, samples: &mut [f64]) {
        let (inside, beyond) =
            samples.split_at_mut(if y < self.size[1] { self.size[0] } else { 0 });
        self.samples.read(self.corner[0], self.corner[1].wrapping_add(y), inside);
        if self.pivot != 0.0 {
            inside.iter_mut().for_each(|sample| *sample -= self.pivot);
        }
        beyond.fill(0.0);
    }
}

/// The size of the fastest transform, if it is faster than summing directly.
fn best_size(job: &Job) -> Option<[usize; 2]> {
    let (template, scores) = (job.template.size(), job.scores.size());
    let time = |size: [usize; 2]| {
        let tiles = |axis: usize| scores[axis].div_ceil(size[axis] - template[axis] + 1) as f64;
        let (transforms, points) =
            (2.0 * (tiles(0) * tiles(1) / 2.0).ceil() + 1.0, size[0] * size[1]);
        transforms * points as f64 * (POINT_TIME + LEVEL_TIME * f64::from(points.ilog2()))
    };
    let sides = |axis: usize| {
        let all = (0..16).flat_map(|power| [1, 3, 9].map(|odd| (odd * 4 * LANES) << power));
        all.filter(move |&side| side >= template[axis])
    };
    let sizes = sides(0).flat_map(|width| sides(1).map(move |height| [width, height]));
    let sizes = sizes.filter(|size| size[0] * size[1] <= MOST_POINTS);
    let direct = DIRECT_TIME * job.area() as f64 * scores[0] as f64 * scores[1] as f64;
    sizes.min_by(|&a, &b| time(a).total_cmp(&time(b))).filter(|&size| time(size) < direct)
}

impl Spectra {
    /// There are none if the job is better summed directly, or if there is no memory for them. A
    /// transform's rounding errors are too large for scores of doubles.
    pub fn new(job: &Job) -> Option<Spectra> {
        let is_large = job.area() > 1 && job.row.element != Type::F64;
        Spectra::of_size(is_large.then(|| best_size(job))??).ok()
    }

    fn of_size(size @ [width, height]: [usize; 2]) -> Result<Spectra> {
        let (across, down) = (Fourier::new(width)?, Fourier::new(height)?);
        let (line, samples) = (heap::defaults(width)?, heap::defaults(2 * LANES * width)?);
        Ok(Spectra {
            transform: Transform { size, across, down, line, samples },
            template: heap::defaults(width / LANES * height)?,
            source: heap::defaults(width / LANES * height)?,
            rows: [Row::new(width)?, Row::new(width)?],
        })
    }

    pub fn score(&mut self, search: &Search) {
        let Spectra { transform, template, source, rows } = self;
        let (Search { job, pattern, .. }, size @ [width, height]) = (search, transform.size);
        let (samples, pivot) = (pattern.samples, pattern.pivot);
        let whole = Patch { samples, corner: [0, 0], size: job.template.size(), pivot };
        transform.of_rows([Some(&whole), None], template);
        for panel in template.chunks_mut(height) {
            transform.down.forward(panel);
            let scale = ((width * height) as f64).recip();
            panel.iter_mut().for_each(|point| *point = point.conjugate().times(scale));
        }

        let [across, down] = [0, 1].map(|axis| size[axis] - whole.size[axis] + 1);
        let places = (0..job.scores.height).step_by(down);
        let places =
            places.flat_map(|y| (0..job.scores.width).step_by(across).map(move |x| [x, y]));
        let mut all = places.map(|place| Tile::new(search, place, [across, down]));
        while let Some(first) = all.next() {
            let tiles = [Some(first), all.next()];
            let energy =
                transform.of_rows(tiles.each_ref().map(|it| Some(&it.as_ref()?.patch)), source);
            for (panel, factors) in source.chunks_mut(height).zip(template.chunks(height)) {
                transform.down.forward(panel);
                vectorised(
                    #[inline(always)]
                    || panel.iter_mut().zip(factors).for_each(|(it, &factor)| *it = *it * factor),
                );
                transform.down.inverse(panel);
            }
            let errors = Errors::new(search, size, energy);
            let count = tiles.iter().flatten().map(|tile| tile.windows[1]).max().unwrap_or(0);
            for y in 0..count {
                if y % LANES == 0 {
                    transform.back_to_rows(source, y);
                }
                for (part, (tile, row)) in tiles.iter().zip(&mut *rows).enumerate() {
                    if let Some(tile) = tile.as_ref().filter(|tile| y < tile.windows[1]) {
                        let products = &transform.samples[(part * LANES + y % LANES) * width..];
                        tile.score_row(y, products, row, &errors);
                    }
                }
            }
        }
    }
}

impl Transform {
    /// Transforms each row of a real and an imaginary part. Returns the sum of the samples' squares.
    fn of_rows(&mut self, parts: [Option<&Patch>; 2], spectrum: &mut [Points]) -> f64 {
        let Transform { size: [width, height], ref across, ref mut line, ref mut samples, .. } =
            *self;
        let used = parts.iter().flatten().map(|patch| patch.size[1]).max().unwrap_or(0);
        let mut squares = Points::default();
        for top in (0..height).step_by(LANES) {
            if top >= used {
                spectrum.chunks_mut(height).for_each(|panel| panel[top..].fill(Points::default()));
                break;
            }
            for (at, row) in samples.chunks_mut(width).enumerate() {
                match parts[at / LANES] {
                    Some(patch) => patch.read(top + at % LANES, row),
                    None => row.fill(0.0),
                }
            }
            let rows: [_; 2 * LANES] = array::from_fn(|at| samples[at * width..].as_chunks().0);
            vectorised(
                #[inline(always)]
                || {
                    for (at, square) in line.as_chunks_mut().0.iter_mut().enumerate() {
                        let row =
                            |nth: usize| Points { re: rows[nth][at], im: rows[LANES + nth][at] };
                        *square = Points::transposed(&[row(0), row(1), row(2), row(3)]);
                        squares = square.iter().fold(squares, |sum, &it| sum + it * it.conjugate());
                    }
                },
            );
            across.forward(line);
            vectorised(
                #[inline(always)]
                || {
                    for (panel, square) in spectrum.chunks_mut(height).zip(line.as_chunks().0) {
                        panel[top..top + LANES].copy_from_slice(&Points::transposed(square));
                    }
                },
            );
        }
        squares.re.iter().sum()
    }

    /// Transforms `LANES` rows back into `samples`, with the real parts before the imaginary ones.
    fn back_to_rows(&mut self, spectrum: &[Points], top: usize) {
        let Transform { size: [width, height], ref across, ref mut line, ref mut samples, .. } =
            *self;
        vectorised(
            #[inline(always)]
            || {
                for (panel, square) in spectrum.chunks(height).zip(line.as_chunks_mut().0) {
                    *square = Points::transposed(&panel[top..].as_chunks().0[0]);
                }
            },
        );
        across.inverse(line);
        let (groups, stride) = (samples.as_chunks_mut().0, width / LANES);
        vectorised(
            #[inline(always)]
            || {
                for (at, square) in line.as_chunks().0.iter().enumerate() {
                    for (nth, row) in Points::transposed(square).into_iter().enumerate() {
                        groups[nth * stride + at] = row.re;
                        groups[(LANES + nth) * stride + at] = row.im;
                    }
                }
            },
        );
    }
}
