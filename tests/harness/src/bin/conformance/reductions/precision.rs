//! Data that is hard for kernels that compute in floats, or that avoid a division.

use crate::reductions::model::{self, Expected};
use crate::world::{Backend, report};
use anyhow::Result;
use fastrand::Rng;
use rnpp_catalog::{Domain, Reduction, Statistic, Type};
use rnpp_harness::call::Placement;
use rnpp_harness::memory;
use rnpp_harness::reduction::Input;

/// Whether the row's result is rounded, and its sources' parts have at most 32 bits.
pub fn concerns(row: &Reduction) -> bool {
    let (element, family) = (row.element(), row.operator.family);
    let rounds = match family {
        "relative_error" | "sum_ln" => true,
        "norm" => element.is_float() || element.is_pair(),
        "sum" | "dot_product" | "moments" | "quality_index" => element.is_float(),
        _ => false,
    };
    rounds && element.part().bytes() <= 4
}

/// One block with vectors and edges, rows that are all edges, and several blocks.
const SMALL: [usize; 2] = [101, 9];
const NARROW: [usize; 2] = [5, 700];
const LARGE: [usize; 2] = [144, 144];

/// Where a value lies: in which source, in which pixel, and in which part of a complex element.
#[derive(Clone, Copy)]
struct Place {
    source: usize,
    pixel: usize,
    imaginary: bool,
}

struct Trial<'a, 'b> {
    on: &'a mut Backend<'b>,
    row: &'a Reduction,
    failures: Vec<String>,
}

impl Trial<'_, '_> {
    /// Compares a call with the model. If `exact`, the result may have no rounding error.
    fn run(
        &mut self,
        name: &str,
        [width, height]: [usize; 2],
        exact: bool,
        mut value: impl FnMut(Place) -> f64,
    ) -> Result<()> {
        let (row, pixels) = (self.row, width * height);
        let plane = |(source, element): (usize, Type)| {
            let parts = 1 + usize::from(element.is_pair());
            let per_pixel = parts * row.layout.channels();
            let place = |at| Place { source, pixel: at / per_pixel, imaginary: at % parts == 1 };
            (0..pixels * per_pixel).map(place).map(&mut value).collect()
        };
        let mut planes: Vec<Vec<f64>> = row.sources().enumerate().map(plane).collect();
        if row.layout.is_masked() {
            // A quarter of the pixels, so that a square count stays square.
            planes.push((0..pixels).map(|pixel| f64::from(matches!(pixel % 8, 0 | 5))).collect());
        }
        let rows = if row.domain() == Domain::Signal { 1 } else { height };
        let input = Input::new(row, rows, &planes.iter().map(Vec::as_slice).collect::<Vec<_>>());
        let mut right = model::expect(row, &input);
        if exact {
            right = Expected(right.0.iter().map(|&(value, _)| (value, 0.0)).collect());
        }
        let placement = Placement { padding: 4, ..Placement::default() };
        let got = self.on.run(row, &input, placement)?;
        self.on.world.count("results compared with the model");
        if !right.admits(&got) {
            self.failures.push(format!("{name}, {width}x{height}: got {got}, not {right}"));
        }
        Ok(())
    }

    /// Constant sources whose moduli, norms and ratios are all representable.
    fn representable_results(&mut self) -> Result<()> {
        let is_pair = self.row.element().is_pair();
        for second in [2.0, 0.0] {
            self.run("representable", LARGE, self.row.operator.name != "SumLn", |at| {
                let first = [[49.0, 0.0], [21.0, 28.0]][usize::from(is_pair)];
                first[usize::from(at.imaginary)] * [1.0, second][at.source]
            })?;
        }
        Ok(())
    }

    /// Sums of whole numbers are exact, and equal images have a quality index of exactly 1.
    fn exact_floats(&mut self, random: &mut Rng) -> Result<()> {
        let (row, name) = (self.row, self.row.operator.name);
        let is_total = row.outputs().all(|output| output.statistic == Statistic::Total);
        let is_sum = matches!(name, "NormL1" | "NormDiffL1") && !row.element().is_pair()
            || matches!(name, "Sum" | "DotProd");
        self.run("whole numbers", LARGE, is_total && is_sum, |_| random.u32(..1 << 19).into())?;
        for size in [SMALL, NARROW, LARGE] {
            self.run("equal", size, name == "QualityIndex", |at| {
                Rng::with_seed(at.pixel as u64).f64()
            })?;
        }
        Ok(())
    }

    /// Every magnitude from subnormal to nearly the greatest float, so that squares, products and
    /// differences underflow and overflow.
    fn magnitudes(&mut self, random: &mut Rng) -> Result<()> {
        let least = if self.row.operator.name == "SumLn" { 0.25 } else { -0.75 };
        for power in (-146..=127).step_by(if memory::is_sanitized() { 91 } else { 13 }) {
            let (name, unit) = (format!("2^{power}"), f64::from(power).exp2());
            self.run(&name, SMALL, false, |_| (least + 1.7 * random.f64()) * unit)?;
            self.run(&format!("{name} and its inverse"), SMALL, false, |at| {
                (0.5 + random.f64()) * [unit, unit.recip().min(1e38)][at.source]
            })?;
            // Only the merge of the threads' results sees that these values differ.
            self.run(&format!("steps of {name}"), SMALL, false, |at| {
                if at.pixel < 4 * SMALL[0] { unit } else { 1.5 * unit }
            })?;
            self.run(&format!("a gap of {name}"), SMALL, false, |at| {
                if at.imaginary { unit * at.source as f64 } else { 1.0 }
            })?;
        }
        Ok(())
    }

    /// One value stands out. Only the block that has it may need doubles, and as the first pixel it
    /// is a bad centre for a deviation.
    fn outliers(&mut self, random: &mut Rng) -> Result<()> {
        for outlier in [1234.567, 3e38, 1e-42, 0.0, -1.0, f64::INFINITY, f64::NAN] {
            for (size, pixel) in [(NARROW, 0), ([128, 64], 0), (LARGE, 13_000)] {
                self.run(&format!("one {outlier:e}"), size, false, |at| {
                    let is_outlier = at.pixel == pixel && at.source == 0;
                    if is_outlier { outlier } else { 0.1 + 1e-3 * random.f64() }
                })?;
            }
        }
        Ok(())
    }
}

pub fn check(on: &mut Backend, row: &Reduction) -> Result<()> {
    let (mut trial, mut random) = (Trial { on, row, failures: Vec::new() }, Rng::with_seed(11));
    trial.representable_results()?;
    if row.element().is_float() {
        trial.exact_floats(&mut random)?;
        trial.magnitudes(&mut random)?;
        trial.outliers(&mut random)?;
    }
    report(trial.failures)
}
