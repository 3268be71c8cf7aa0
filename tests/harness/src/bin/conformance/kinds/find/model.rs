//! The scores of all windows, straight from their definitions, and the matches that follow.

use rnpp_catalog::Type;
use rnpp_catalog::find::{Find, Measure};
use rnpp_harness::call::{Case, Values};
use rnpp_harness::number::Number;

/// The most products that the model sums for a case.
const MOST_PRODUCTS: usize = 150_000_000;

/// An `RnppiMatch`.
#[derive(Clone, Copy, Debug)]
pub struct Match {
    pub place: [i32; 2],
    pub score: f32,
    pub subpixel: [f32; 2],
}

impl Match {
    pub const NONE: Match = Match { place: [-1; 2], score: f32::NAN, subpixel: [-1.0; 2] };

    pub fn is_none(&self) -> bool {
        self.place == [-1; 2] && self.score.is_nan() && self.subpixel == [-1.0; 2]
    }

    pub fn decode(values: &Values) -> Vec<Match> {
        let one = |bytes: &[u8]| {
            let word = |at: usize| bytes.as_chunks().0[at];
            let [score, x, y] = [2, 3, 4].map(word).map(f32::from_le_bytes);
            Match { place: [0, 1].map(word).map(i32::from_le_bytes), score, subpixel: [x, y] }
        };
        values.bytes.chunks(20).map(one).collect()
    }

    pub fn encode(matches: &[Match]) -> Values {
        let words = |&Match { place, score, subpixel: [x, y] }| {
            let place = place.map(|at| Number::Int(at.into()));
            place.into_iter().chain([score, x, y].map(Number::F32))
        };
        Values::of_numbers(Type::F32, matches.iter().flat_map(words))
    }
}

/// The samples of an image, with a plane for each channel.
struct Planes {
    planes: Vec<Vec<f64>>,
    size: [usize; 2],
}

impl Planes {
    fn of(case: &Case, name: &str) -> Planes {
        let buffer = case.buffer(name);
        let samples = buffer.values().reals();
        let plane = |channel| samples[channel..].iter().step_by(buffer.channels).copied().collect();
        Planes {
            planes: (0..buffer.channels).map(plane).collect(),
            size: [buffer.width, buffer.height],
        }
    }

    fn cut(&self, [x, y]: [usize; 2], size @ [width, height]: [usize; 2]) -> Planes {
        let cut = |plane: &Vec<f64>| {
            let rows = plane.chunks(self.size[0]).skip(y).take(height);
            rows.map(|row| &row[x..x + width]).collect::<Vec<_>>().concat()
        };
        Planes { planes: self.planes.iter().map(cut).collect(), size }
    }

    /// The samples less their channels' means. Those of a constant channel are exactly 0.
    fn centred(&self) -> Vec<f64> {
        let centred = |plane: &Vec<f64>| {
            let offset = plane.iter().map(|it| it - plane[0]).sum::<f64>() / plane.len() as f64;
            plane.iter().map(|it| it - plane[0] - offset).collect::<Vec<_>>()
        };
        self.planes.iter().map(centred).collect::<Vec<_>>().concat()
    }
}

pub struct Model {
    pub row: Find,
    source: Planes,
    template: Planes,
    /// The number of windows across and down.
    pub size: [usize; 2],
    /// Each window's coefficient, or its distance negated, so that greater is better. It is NaN if
    /// the window has no score.
    pub merits: Vec<f64>,
    pub count: usize,
    separation: usize,
    pub least_merit: f64,
}

/// Turns a score into a merit, and a merit into a score.
pub fn signed(row: &Find, value: f64) -> f64 {
    if row.measure == Measure::Distance { 0.0 - value } else { value }
}

impl Model {
    /// There is none if it would take too long.
    pub fn new(row: &Find, case: &Case) -> Option<Model> {
        let (source, template) = (Planes::of(case, "pSrc"), Planes::of(case, "pTpl"));
        let size = [0, 1].map(|axis| source.size[axis] - template.size[axis] + 1);
        let taps = template.centred();
        if size[0] * size[1] * taps.len() > MOST_PRODUCTS {
            return None;
        }
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let energy = dot(&taps, &taps);
        let merit = |index: usize| {
            let window = source.cut([index % size[0], index / size[0]], template.size);
            if row.measure == Measure::Coefficient {
                let samples = window.centred();
                return dot(&samples, &taps) / (dot(&samples, &samples) * energy).sqrt();
            }
            let pairs = window.planes.iter().flatten().zip(template.planes.iter().flatten());
            let distance: f64 = pairs.map(|(a, b)| (a - b).powi(2)).sum();
            if (distance as f32).is_finite() { -distance } else { f64::NAN }
        };
        let threshold = case.numbers("nThreshold", Type::F32)[0].value();
        Some(Model {
            row: *row,
            merits: (0..size[0] * size[1]).map(merit).collect(),
            source,
            template,
            size,
            count: case.int("nMatches") as usize,
            separation: case.int("nMinDistance").max(1) as usize,
            least_merit: if threshold.is_finite() { signed(row, threshold) } else { f64::MIN },
        })
    }

    pub fn place(&self, index: usize) -> [usize; 2] {
        [index % self.size[0], index / self.size[0]]
    }

    fn samples(&self, index: usize) -> Vec<Vec<f64>> {
        self.source.cut(self.place(index), self.template.size).planes
    }

    pub fn are_equal(&self, a: usize, b: usize) -> bool {
        self.merits[a] == self.merits[b] && self.samples(a) == self.samples(b)
    }

    /// The merit of a copy of the template.
    pub fn perfect(&self) -> f64 {
        if self.row.measure == Measure::Distance { 0.0 } else { 1.0 }
    }

    pub fn is_copy(&self, index: usize) -> bool {
        self.merits[index] >= self.perfect() - 1e-9 && self.samples(index) == self.template.planes
    }

    /// The windows that have scores, in row-major order.
    pub fn candidates(&self) -> Vec<usize> {
        (0..self.merits.len()).filter(|&index| !self.merits[index].is_nan()).collect()
    }

    pub fn are_apart(&self, a: usize, b: usize) -> bool {
        let [a, b] = [a, b].map(|index| self.place(index));
        a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])) >= self.separation
    }

    /// How far the merit falls to the window before along an axis, and to the one after. That is NaN
    /// where there is no window, or it has no score.
    pub fn falls(&self, index: usize, axis: usize) -> [f64; 2] {
        let (at, stride) = (self.place(index)[axis], [1, self.size[0]][axis]);
        if at == 0 || at + 1 == self.size[axis] {
            return [f64::NAN; 2];
        }
        [index - stride, index + stride].map(|other| self.merits[index] - self.merits[other])
    }

    pub fn matches(&self) -> Vec<Match> {
        let (mut order, mut chosen) = (self.candidates(), Vec::new());
        let rounded = |index: usize| self.merits[index] as f32 + 0.0;
        order.sort_by(|&a, &b| rounded(b).total_cmp(&rounded(a)));
        for index in order.into_iter().filter(|&it| f64::from(rounded(it)) >= self.least_merit) {
            if chosen.len() < self.count && chosen.iter().all(|&it| self.are_apart(it, index)) {
                chosen.push(index);
            }
        }
        let found = |index: usize| {
            let is_perfect = f64::from(rounded(index)) == self.perfect();
            let refined = |axis| {
                let [a, b] = self.falls(index, axis);
                let is_peak = a >= 0.0 && b >= 0.0 && a + b > 0.0 && !is_perfect;
                self.place(index)[axis] as f64 + if is_peak { (a - b) / (a + b) / 2.0 } else { 0.0 }
            };
            Match {
                place: self.place(index).map(|at| at as i32),
                score: signed(&self.row, self.merits[index]) as f32,
                subpixel: [0, 1].map(|axis| refined(axis) as f32),
            }
        };
        chosen
            .into_iter()
            .map(found)
            .chain(std::iter::repeat(Match::NONE))
            .take(self.count)
            .collect()
    }
}
