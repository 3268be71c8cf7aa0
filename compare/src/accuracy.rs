//! How far apart the two libraries' values may be and still count as close. The table in
//! `docs/compare.md` states these bounds. They are those to which the conformance tests hold NPP.

use crate::judge::{Mismatch, distance};
use crate::memory::zeros;
use crate::region::Region;
use crate::skip::Result;
use crate::symbol::Row;
use crate::trial::Trial;
use rnpp_catalog::matching::{Matching, Measure};
use rnpp_catalog::number::{Number, ulp};
use rnpp_catalog::quality::Metric;
use rnpp_catalog::{Extent, Output, Reduction, Role, Statistic, Type, map};
use std::cell::OnceCell;

/// An input in host memory, without padding.
pub struct Plane<'a> {
    region: &'a Region,
    bytes: Vec<u8>,
}

impl Plane<'_> {
    fn get(&self, pixel: usize, part: usize) -> f64 {
        let (parts, size) = (&self.region.parts, self.region.parts[0].bytes());
        Number::decode(parts[0], &self.bytes[(pixel * parts.len() + part) * size..][..size]).value()
    }

    /// The magnitude of one channel's element.
    fn magnitude(&self, pixel: usize, channel: usize) -> f64 {
        match self.region.param.number_type().is_some_and(Type::is_pair) {
            true => self.get(pixel, 2 * channel).hypot(self.get(pixel, 2 * channel + 1)),
            false => self.get(pixel, channel).abs(),
        }
    }

    fn pixels(&self) -> usize {
        self.region.width * self.region.height
    }

    pub fn values(&self) -> impl Iterator<Item = f64> {
        let part = self.region.parts[0];
        self.bytes.chunks(part.bytes()).map(move |bytes| Number::decode(part, bytes).value())
    }
}

pub struct Accuracy<'a> {
    trial: &'a Trial<'a>,
    row: &'static Row,
    template: [i64; 2],
    /// Few bounds depend on the inputs, so they are read only when one does.
    planes: OnceCell<Vec<Plane<'a>>>,
    /// A bound on the sum of the magnitudes of any window's products.
    most_products: OnceCell<f64>,
}

impl<'a> Accuracy<'a> {
    pub fn new(trial: &'a Trial) -> Accuracy<'a> {
        let template = [0, 1].map(|axis| trial.call.int(Role::TemplateRoi, axis));
        let row = &trial.call.function().row;
        Accuracy { trial, row, template, planes: OnceCell::new(), most_products: OnceCell::new() }
    }

    pub fn planes(&self) -> Result<&[Plane<'a>]> {
        if let Some(planes) = self.planes.get() {
            return Ok(planes);
        }
        let read = |region: &'a Region| {
            let (mut bytes, mut at) = (zeros((region.row_bytes() * region.height) as u64)?, 0);
            for piece in region.pieces() {
                let more = self.trial.read(region, &piece)?;
                bytes[at..][..more.len()].copy_from_slice(&more);
                at += more.len();
            }
            Ok(Plane { region, bytes })
        };
        let planes = self.trial.inputs.iter().map(read).collect::<Result<_>>()?;
        Ok(self.planes.get_or_init(|| planes))
    }

    /// `pixel` gives the numbers of rnpp's pixel. Values that are not finite are never close, and
    /// neither is anything that a refused call writes.
    pub fn admits(&self, it: &Mismatch, pixel: &dyn Fn(usize) -> f64) -> Result<bool> {
        let [npp, rnpp] = it.values;
        let is_finite = npp.value().is_finite() && rnpp.value().is_finite();
        let has_inputs = !self.trial.inputs.iter().any(Region::is_empty);
        if !is_finite || self.trial.statuses[1] < 0 {
            return Ok(false);
        }
        let (size, part) = (rnpp.value().abs(), it.region.parts[it.part]);
        if !part.is_float() {
            // A large exponential keeps the error of the float that it was rounded from.
            let is_exponential = matches!(self.row, Row::Map(operator) if operator.name == "Exp");
            let precision = if part == Type::S64 { Type::F64 } else { Type::F32 };
            return Ok(is_exponential && distance(it.values) <= 3.0 * ulp(precision, size));
        }
        let slack = match (self.row, it.region.param.extent) {
            (Row::Reduction(row), _) if has_inputs => self.of_reduction(row, it)?,
            (Row::Map(operator), _) if has_inputs => self.of_map(operator, it, pixel)?,
            (Row::Matching(row), _) if has_inputs => self.of_matching(row, it)?,
            (Row::Quality(row), _) => {
                let area = self.trial.call.int(Role::Roi, 0) * self.trial.call.int(Role::Roi, 1);
                let is_large = row.metric == Metric::MsSsim && area > 4096 * 4096;
                size.max(1.0) * if is_large { 1e-4 } else { 1e-5 }
            }
            // NPP sums a ring's squares in floats, so a deviation has half their digits.
            (_, Extent::OfRings) => [0.0, 2e-5, 2e-3][it.part] * pixel(1).abs().max(pixel(2)),
            // It also rounds at each step of an integral image.
            (_, Extent::OfRoiPlusOne) if part == Type::F32 => 1e-4 * size,
            _ => ulp(part, size),
        };
        Ok(npp.is_near(rnpp, if slack.is_nan() { 0.0 } else { slack.min(f64::MAX) }))
    }

    fn of_reduction(&self, row: &Reduction, it: &Mismatch) -> Result<f64> {
        let Some(Output { statistic, element, .. }) = Output::of(it.region.param) else {
            return Ok(0.0);
        };
        let in_floats = row.element().part() == Type::F32 || element.part() == Type::F32;
        let (mut share, size) = (if in_floats { 2e-5 } else { 1e-11 }, it.values[1].value().abs());
        if !in_floats && row.operator.name == "Moments" {
            share *= 1.0 + (self.trial.inputs[0].width * self.trial.inputs[0].height) as f64 / 1e3;
        }
        let cancels = match row.operator.name {
            "Moments" => statistic == Statistic::Mean,
            name => ["Sum", "MaskedMean", "SumLn", "DotProd"].contains(&name),
        };
        Ok(match statistic {
            Statistic::Min | Statistic::Max => 0.0,
            Statistic::Quality => share,
            _ if !cancels || distance(it.values) <= share * size => share * size,
            _ => {
                share
                    * self.terms(row, statistic, it.part / (1 + usize::from(element.is_pair())))?
            }
        })
    }

    /// The sum of the magnitudes of a result's terms.
    fn terms(&self, row: &Reduction, statistic: Statistic, result: usize) -> Result<f64> {
        let planes = self.planes()?;
        let channel = match row.has(Role::Channel) {
            true => self.trial.call.int(Role::Channel, 0) as usize - 1,
            false => result,
        };
        let (sources, mask) = planes.split_at(row.sources().count());
        let kept =
            (0..sources[0].pixels()).filter(|&at| mask.iter().all(|it| it.get(at, 0) != 0.0));
        let term = |at| {
            let product: f64 = sources.iter().map(|plane| plane.magnitude(at, channel)).product();
            if row.operator.name == "SumLn" { product.ln().abs() + 1.0 } else { product }
        };
        let (count, sum) = kept.fold((0.0, 0.0), |(count, sum), at| (count + 1.0, sum + term(at)));
        Ok(if statistic == Statistic::Mean { sum / count } else { sum })
    }

    fn of_map(
        &self,
        operator: &map::Operator,
        it: &Mismatch,
        pixel: &dyn Fn(usize) -> f64,
    ) -> Result<f64> {
        let (part, value) = (it.region.parts[0], pixel(it.part));
        let modulus = || pixel(it.part & !1).hypot(pixel(it.part | 1));
        Ok(match operator.name {
            "Normalize" | "CubeRoot" | "Exp" | "Ln" | "Arctan" => 3.0 * ulp(part, value),
            "Magnitude" | "MagnitudeSquared" => 3.0 * ulp(part, value),
            "Cauchy" | "CauchySlope" | "CauchyDerivatives" => 8.0 * ulp(part, value),
            "MulComplex" | "DivComplex" | "SqrtComplex" | "ThresholdComplex" => {
                5.0 * ulp(part, modulus())
            }
            // The product and the addend may cancel.
            "AddComplexProduct" => {
                let addend = self.planes()?.last().map_or(0.0, |plane| plane.magnitude(it.x, 0));
                5.0 * ulp(part, modulus() + 2.0 * addend)
            }
            _ => 0.0,
        })
    }

    /// NPP sums a window's terms one after another in floats, and takes even a 64f root in them.
    fn of_matching(&self, row: &Matching, it: &Mismatch) -> Result<f64> {
        let area = (self.template[0] * self.template[1]) as f64;
        let share = if row.element == Type::F64 { 1e-6 } else { 2e-5 + area * 6e-8 };
        let (size, distance) = (it.values[1].value().abs(), distance(it.values));
        match row.measure {
            Measure::Correlation | Measure::Coefficient => return Ok(share),
            Measure::Products if distance > share * size => {}
            _ => return Ok(share * size),
        }
        let [source, template] = self.planes()? else { return Ok(0.0) };
        let bound = *self.most_products.get_or_init(|| {
            let greatest = source.values().fold(0.0, |most, value| value.abs().max(most));
            greatest * template.values().map(f64::abs).sum::<f64>()
        });
        // This spares the sum over each window of an output that is wrong throughout.
        if distance > share * bound {
            return Ok(0.0);
        }
        // Only the `Valid` form has this measure, so the window lies within the source.
        let product = |at: usize| {
            let (x, y) = (it.x + at % template.region.width, it.y + at / template.region.width);
            source.magnitude(y * source.region.width + x, it.part) * template.magnitude(at, it.part)
        };
        Ok(share * (0..template.pixels()).map(product).sum::<f64>())
    }
}
