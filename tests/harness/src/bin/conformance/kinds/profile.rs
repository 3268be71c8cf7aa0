//! Radial profiles.

use crate::Suite;
use crate::subject::faults::{self, *};
use crate::subject::headings::ELLIPTICAL_RINGS;
use crate::subject::{Purpose, Subject, compare, images};
use anyhow::{Result, ensure};
use fastrand::Rng;
use rnpp_catalog::profile::{PROFILES, Profile};
use rnpp_catalog::{Signature, Type};
use rnpp_harness::call::{Buffer, Case, Values};
use rnpp_harness::number::{self, Number};

/// The argument of a case whose values or runs are too much for NPP's sums in floats.
const BEYOND_NPP: &str = "beyond NPP";

pub fn subjects() -> Vec<Box<dyn Subject>> {
    PROFILES.map(|row| Box::new(row) as _).into()
}

pub fn add_tests(_: &mut Suite) {}

/// Each ring's count, mean and deviation.
fn rings(outputs: &[Values]) -> Vec<[f64; 3]> {
    let words: Vec<_> = outputs[0].numbers().collect();
    let ring =
        |words: &[Number]| [f64::from(words[0].bits() as i32), words[1].value(), words[2].value()];
    words.chunks(3).map(ring).collect()
}

/// Counts are equal. Means and deviations are within these shares of the larger of the two.
fn compare_rings(got: &[Values], right: &[Values], shares: [f64; 2]) -> Result<()> {
    let (right, flat) =
        (rings(right), |rings: &[[f64; 3]]| [Values::of_reals(Type::F64, rings.as_flattened())]);
    compare::each(&flat(&rings(got)), &flat(&right), |_, index, got, own| {
        let [_, mean, deviation] = right[index / 3];
        got.is_near(own, [0.0, shares[0], shares[1]][index % 3] * mean.abs().max(deviation))
    })
}

/// Which pixels NPP puts in an elliptical ring cannot be told, but each ring must describe some
/// pixels of the source: an empty one is zeros, and one of a single pixel has that pixel's value.
fn are_of_the_source(case: &Case, npp: &[Values]) -> Result<()> {
    let values = case.buffer("pSrc").values().reals();
    let least = values.iter().copied().fold(f64::INFINITY, f64::min);
    let greatest = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let slack = 2e-3 * least.abs().max(greatest.abs());
    for (index, ring @ [count, mean, deviation]) in rings(npp).into_iter().enumerate() {
        // Values in a range vary most when they all lie at its ends.
        let widest = ((greatest - mean) * (mean - least)).sqrt();
        let is_possible = match count {
            0.0 => mean == 0.0 && deviation == 0.0,
            1.0 => values.contains(&mean) && (0.0..=slack).contains(&deviation),
            _ => count > 1.0 && (0.0..=widest + slack).contains(&deviation),
        };
        ensure!(is_possible, "no pixels of the source give NPP's ring {index}, {ring:?}");
    }
    Ok(())
}

fn shape(row: Profile, case: &Case) -> [f64; 2] {
    let read = |name| case.numbers(name, Type::F32)[0].value();
    if row == Profile::Circular {
        [1.0, 0.0]
    } else {
        [read("nAstigmatismRatio"), read("nOrientationRadians")]
    }
}

/// The rings' pixels, found pixel by pixel; or none if one is so near an edge that rounding decides.
fn members(row: Profile, case: &Case) -> Option<Vec<Vec<f64>>> {
    let (source, [ratio, angle]) = (case.buffer("pSrc"), shape(row, case));
    let [x0, y0] = [0, 1].map(|axis| case.numbers("oCenter", Type::F32)[axis].value());
    let (sin, cos) = angle.sin_cos();
    let radius = |dx: f64, dy: f64| ((dx * sin - dy * cos) / ratio).hypot(dx * cos + dy * sin);
    let mut rings = vec![Vec::new(); case.int("nProfileSamples") as usize];
    for (index, value) in source.values().reals().into_iter().enumerate() {
        let (dx, dy) = ((index % source.width) as f64 - x0, (index / source.width) as f64 - y0);
        let own = radius(dx, dy);
        let ring = own.floor();
        if ratio != 1.0 && (own - own.round()).abs() < 1e-6 * own {
            return None;
        }
        // A circle has only the first pixel outwards on each side, in the rows that it reaches.
        let is_first =
            if dx.abs() < 1.0 { dy.abs() <= ring } else { radius(dx.abs() - 1.0, dy) < ring };
        if row == Profile::Elliptical || ring == 0.0 || is_first {
            rings.get_mut(ring as usize).into_iter().for_each(|ring| ring.push(value));
        }
    }
    Some(rings)
}

impl Subject for Profile {
    fn signature(&self) -> Signature {
        Profile::signature(*self)
    }

    fn cases(&self, purpose: Purpose) -> Vec<Case> {
        let scaled = |turn: usize, [width, height]: [usize; 2], gain: f64| {
            let mut rng = Rng::with_seed(turn as u64);
            let offset = if turn % 4 == 1 { 1000.0 } else { 0.0 };
            let values: Vec<_> =
                (0..width * height).map(|_| gain * (offset + rng.f64() * 8.0 - 3.0)).collect();
            let fill = |_: &_, index, buffer: Buffer| match index {
                0 => (buffer.holding(number::encode(Type::F32, &values)))
                    .placed(images::placement(turn, purpose)),
                _ => buffer,
            };
            let (x, y) = ((width / 2).min(700) as f64, (height / 2) as f64);
            let centre = [[x, y], [x + 0.5, y - 0.25], [0.0, 0.0], [-3.0, y + 0.5]][turn % 4];
            let count = [width.max(height).min(900) + 2, 1, 5][turn % 5 / 2 * (turn % 2)];
            let ratio = if turn % 5 == 4 { 1.0 } else { 1.0 + 3.0 * rng.f64() };
            let angle = if ratio == 1.0 { 0.0 } else { rng.f64() * 7.0 - 3.0 };
            Case::new(format!("{width}x{height} around {centre:?}, turn {turn}"))
                .with_element("oCenter", Type::F32C, &centre)
                .with_element("nAstigmatismRatio", Type::F32, &[ratio])
                .with_element("nOrientationRadians", Type::F32, &[angle])
                .with_int("nProfileSamples", count as i64)
                .with_buffers(&self.signature(), [width, height], fill)
        };
        let usual = images::sizes(purpose).into_iter().enumerate();
        let mut cases: Vec<_> = usual.map(|(turn, size)| scaled(turn, size, 1.0)).collect();
        if matches!(purpose, Purpose::Gpu | Purpose::Sanitizer) {
            // Pairs of floats cannot hold the squares of the first three, nor sum the last one's
            // long runs. The fourth is constant, and the fifth has enough rings to fill each block.
            let gains = [1e30, 1e-30, f64::INFINITY, 0.0];
            let extreme = gains.map(|gain| scaled(4, [70, 50], gain).with_int(BEYOND_NPP, 1));
            let many = scaled(0, [5000, 70], 1.0).with_int("nProfileSamples", 4400);
            let many = many.with_buffer("pProfileData", Buffer::output(Type::F32, 3, [4400, 1]));
            let long = scaled(2, [20_000, 3], 1.0)
                .with_element("nAstigmatismRatio", Type::F32, &[9000.0])
                .with_element("nOrientationRadians", Type::F32, &[std::f64::consts::FRAC_PI_2])
                .with_int(BEYOND_NPP, 1);
            cases.splice(0..0, extreme.into_iter().chain([many, long]));
        }
        cases.retain(|case| purpose != Purpose::Host || self.model(case).is_some());
        cases
    }

    fn model(&self, case: &Case) -> Option<Vec<Values>> {
        let summary = |values: Vec<f64>| {
            let count = values.len().max(1) as f64;
            let mean = values.iter().sum::<f64>() / count;
            let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / count;
            [
                Number::Int(values.len() as i64),
                Number::F32(mean as f32),
                Number::F32(variance.sqrt() as f32),
            ]
        };
        Some(vec![Values::of_numbers(
            Type::F32,
            members(*self, case)?.into_iter().flat_map(summary),
        )])
    }

    fn admit(&self, _: &Case, got: &[Values], right: &[Values]) -> Result<()> {
        compare_rings(got, right, [2e-7; 2])
    }

    fn suits_nvidia(&self, case: &Case) -> bool {
        !case.arguments.contains_key(BEYOND_NPP)
    }

    /// NPP sums the squares in floats, so a deviation has half their digits.
    fn judge(&self, case: &Case, ours: &[Values], npp: &[Values]) -> Result<Option<&'static str>> {
        let pixels = |outputs| rings(outputs).iter().map(|ring| ring[0]).sum::<f64>();
        match compare_rings(npp, ours, [2e-5, 2e-3]) {
            Err(_) if *self == Profile::Elliptical && pixels(npp) < pixels(ours) => {
                self.model(case).map_or(Ok(()), |right| self.admit(case, ours, &right))?;
                are_of_the_source(case, npp).and(Ok(Some(ELLIPTICAL_RINGS)))
            }
            outcome => outcome.and(Ok(None)),
        }
    }

    fn faults(&self, good: &Case) -> Vec<Fault> {
        let mut faults = faults::of_buffers(&Profile::signature(*self), good);
        faults.extend([
            Fault::ints("oSizeROI", &[-1, 3], SIZE_ERROR),
            Fault::int("nProfileSamples", 0, 0),
        ]);
        for ratio in [0.99, 0.0, -1.0, f64::NAN, f64::INFINITY]
            .into_iter()
            .filter(|_| *self == Profile::Elliptical)
        {
            let change = Case::new(format!("ratio {ratio}")).with_element(
                "nAstigmatismRatio",
                Type::F32,
                &[ratio],
            );
            faults.push(Fault::new(change, RANGE_ERROR));
        }
        faults
    }
}
