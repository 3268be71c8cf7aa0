//! Scores a tile's windows from their products with the template and from running sums.
//!
//! For bytes these sums are exact, once the products are rounded. For other samples their errors
//! grow with the energy of the whole tile, so a window that is faint beside its tile is summed again
//! directly. So is a window that may be a copy of the template, which must score exactly 1.

use super::Search;
use super::spectra::Patch;
use super::sums::{Pattern, Window};
use crate::error::Result;
use crate::heap;
use crate::host::vector::vectorised;
use rnpp_catalog::matching::Measure;

/// The most that a sum's error may be, as a share of the sum.
const TOLERANCE: f64 = 1e-6;

/// A bound on the error of a correlation by transforms of up to 2^21 points, as a share of the
/// product of the two L2 norms. Percival (2003) gives about 16 roundings for each level.
const TRANSFORM_ERROR: f64 = 16.0 * 21.0 * f64::EPSILON;

/// Bounds on the errors of the sums of any window in a tile.
#[derive(Clone, Copy)]
pub struct Errors {
    products: f64,
    values: f64,
    squares: f64,
    /// A distance is not normalised if its terms are wanted in place of its score.
    is_normalised: bool,
}

impl Errors {
    /// `energy` is the sum of the squares of the samples that were transformed. If one of them is
    /// not finite, neither are the bounds, and no window passes.
    pub fn new(search: &Search, [width, height]: [usize; 2], energy: f64) -> Errors {
        let roundings = 2.0 * (width + height) as f64 * f64::EPSILON;
        Errors {
            products: TRANSFORM_ERROR * (energy * search.pattern.squares).sqrt(),
            values: roundings * ((width * height) as f64 * energy).sqrt(),
            squares: roundings * energy,
            is_normalised: search.terms.is_none(),
        }
    }

    /// Whether the errors leave the score within its bound, and show that the window is no copy.
    #[inline(always)]
    fn allow(&self, window: &Window, pattern: &Pattern, measure: Measure, area: f64) -> bool {
        // A coefficient is that of the samples without their means.
        let share = if measure == Measure::Coefficient { area.recip() } else { 0.0 };
        let energy = window.squares - share * window.values * window.values;
        let own = pattern.squares - share * pattern.values * pattern.values;
        let products = window.main - share * window.values * pattern.values;
        let of_energy =
            self.squares + share * self.values * (2.0 * window.values.abs() + self.values);
        let of_products = self.products + share * self.values * pattern.values.abs();
        let (distance, of_distance) =
            (energy - 2.0 * products + own, of_energy + 2.0 * of_products);
        let is_normalised_well = (of_energy < TOLERANCE * energy)
            & (of_products * of_products < TOLERANCE * TOLERANCE * energy * own);
        match measure {
            Measure::Products => of_products < TOLERANCE * products.abs(),
            Measure::Distance if !self.is_normalised => of_distance < TOLERANCE * distance,
            Measure::Distance => is_normalised_well && of_distance < TOLERANCE * distance,
            _ => is_normalised_well & (distance > TOLERANCE * own + of_distance),
        }
    }
}

/// The working memory for one row of windows.
pub struct Row {
    samples: Vec<f64>,
    /// The sums of the values and of the squares of each column under the row.
    columns: [Vec<f64>; 2],
    /// The sums of those up to each column.
    prefixes: [Vec<f64>; 2],
}

impl Row {
    pub fn new(width: usize) -> Result<Row> {
        let zeros = || heap::defaults(width + 1);
        Ok(Row { samples: zeros()?, columns: [zeros()?, zeros()?], prefixes: [zeros()?, zeros()?] })
    }

    /// Adds a row of the patch to the columns' sums, or with a `sign` of -1 takes it away.
    fn add(&mut self, patch: &Patch, y: usize, sign: f64) {
        let (samples, [values, squares]) = (&mut self.samples[..patch.size[0]], &mut self.columns);
        patch.read(y, samples);
        vectorised(
            #[inline(always)]
            move || {
                for ((&sample, value), square) in samples.iter().zip(values).zip(squares) {
                    *value += sign * sample;
                    *square += sign * sample * sample;
                }
            },
        );
    }

    /// Moves to the windows of row `y`, from those of the row before.
    fn advance(&mut self, patch: &Patch, y: usize, window_height: usize) {
        if y == 0 {
            self.columns.iter_mut().for_each(|sums| sums.fill(0.0));
            (0..window_height).for_each(|row| self.add(patch, row, 1.0));
        } else {
            self.add(patch, y - 1, -1.0);
            self.add(patch, y - 1 + window_height, 1.0);
        }
        let ([values, squares], [to_values, to_squares]) = (&self.columns, &mut self.prefixes);
        let (columns, mut sums) = (values[..patch.size[0]].iter().zip(squares), (0.0, 0.0));
        for (column, to) in columns.zip(to_values[1..].iter_mut().zip(&mut to_squares[1..])) {
            sums = (sums.0 + column.0, sums.1 + column.1);
            (*to.0, *to.1) = sums;
        }
    }
}

pub struct Tile<'a> {
    search: &'a Search<'a>,
    /// Where its first score goes.
    place: [usize; 2],
    /// How many windows it has across and down.
    pub windows: [usize; 2],
    /// The samples under them.
    pub patch: Patch,
}

impl<'a> Tile<'a> {
    /// A tile of `most` windows, or of fewer at the edges.
    pub fn new(search: &'a Search, place: [usize; 2], most: [usize; 2]) -> Tile<'a> {
        let Search { job, source: samples, .. } = *search;
        let windows = [0, 1].map(|axis| most[axis].min(job.scores.size()[axis] - place[axis]));
        let size = [0, 1].map(|axis| windows[axis] + job.template.size()[axis] - 1);
        let (corner, mut pivot) = (search.corner(place[0], place[1]), [0.0]);
        if job.row.measure == Measure::Coefficient {
            let [x, y] = [0, 1].map(|axis| corner[axis].wrapping_add(size[axis] / 2));
            samples.read(x, y, &mut pivot);
        }
        Tile { search, place, windows, patch: Patch { samples, corner, size, pivot: pivot[0] } }
    }

    /// Call this for each row in turn, with the same `row`.
    pub fn score_row(&self, y: usize, products: &[f64], row: &mut Row, errors: &Errors) {
        let (search @ Search { job, pattern, .. }, [left, top]) = (self.search, self.place);
        let (count, width, area) = (self.windows[0], job.template.width, job.area() as f64);
        row.advance(&self.patch, y, job.template.height);
        let is_exact = job.row.element.bytes() == 1 && errors.products < 0.5;
        let is_done = !is_exact
            && search.terms.is_none()
            && job.row.measure == Measure::Coefficient
            && self.coefficients(&products[..count], row, errors);
        if is_done {
            let scores = row.samples[..count].iter();
            return (left..)
                .zip(scores)
                .for_each(|(x, &score)| search.write_score(x, top + y, score));
        }
        // The windows from here on are yet to be summed directly.
        let mut pending = 0;
        vectorised(
            #[inline(always)]
            || {
                for (x, &main) in products[..count].iter().enumerate() {
                    let [values, squares] = row.prefixes.each_ref().map(|it| it[x + width] - it[x]);
                    let sums =
                        Window { pivot: self.patch.pivot, main, values, squares, scale: 1.0 };
                    let mut window = if is_exact { self.exact(sums) } else { sums };
                    if !is_exact && !errors.allow(&window, pattern, job.row.measure, area) {
                        continue;
                    }
                    if pending < x {
                        search.directly(left + pending..left + x, top + y);
                    }
                    pending = x + 1;
                    if job.row.measure == Measure::Distance {
                        window.main = window.squares - 2.0 * window.main + pattern.squares;
                    }
                    search.write(left + x, top + y, &window, pattern);
                }
            },
        );
        search.directly(left + pending..left + count, top + y);
    }

    /// Leaves a row's coefficients in `row.samples`, and returns whether all are reliable. Most rows'
    /// are, and this loop has no branches, so it is vectorised.
    fn coefficients(&self, products: &[f64], row: &mut Row, errors: &Errors) -> bool {
        let (Search { job, pattern, .. }, errors) = (self.search, *errors);
        let (pattern, count) = (*pattern, products.len());
        let (width, area, scores) =
            (job.template.width, job.area() as f64, &mut row.samples[..count]);
        let [values, squares] =
            row.prefixes.each_ref().map(|it| [&it[..count], &it[width..][..count]]);
        vectorised(
            #[inline(always)]
            move || {
                let mut are_reliable = true;
                for x in 0..count {
                    let (values, squares) =
                        (values[1][x] - values[0][x], squares[1][x] - squares[0][x]);
                    let window =
                        Window { pivot: 0.0, main: products[x], values, squares, scale: 1.0 };
                    scores[x] = window.coefficient(&pattern, area).unwrap_or(f64::NAN);
                    are_reliable &= !scores[x].is_nan()
                        & errors.allow(&window, &pattern, Measure::Coefficient, area);
                }
                are_reliable
            },
        )
    }

    /// Rounds the products of bytes. A coefficient gets the whole number nearest to the window's
    /// mean as its pivot, which for a flat window is its level.
    #[inline(always)]
    fn exact(&self, window: Window) -> Window {
        let (Search { job, pattern, .. }, Window { values, squares, .. }) = (self.search, window);
        // The addition turns -0 into 0.
        let (main, count) = (window.main.round_ties_even() + 0.0, job.area() as f64);
        if job.row.measure != Measure::Coefficient {
            return Window { main, ..window };
        }
        let shift = (values * count.recip()).round_ties_even();
        Window {
            pivot: window.pivot + shift,
            main: main - shift * pattern.values,
            values: values - shift * count,
            squares: squares - shift * (2.0 * values - shift * count),
            scale: 1.0,
        }
    }
}
