//! Tells NVIDIA's known faults from disagreements. `docs/differences.md` has a line for each, and
//! the model pins rnpp's own answer.

use crate::reductions::model;
use crate::statuses::QUALITY_INDEX_ERROR;
use rnpp_catalog::Statistic::{self, *};
use rnpp_catalog::{Domain, Layout, Reduction, Role, Type};
use rnpp_harness::number::range;
use rnpp_harness::reduction::Input;
use rnpp_harness::reduction::{Results, outputs_by_value};

/// How far NPP's rounding may take a result, as a share of its size, where NPP works in floats
/// and where in doubles.
const IN_FLOATS: f64 = 2e-5;
const IN_DOUBLES: f64 = 1e-11;

/// One value on which the libraries disagree.
struct Disagreement<'a> {
    row: &'a Reduction,
    input: &'a Input,
    /// Its place among the outcome's values.
    index: usize,
    statistic: Statistic,
    ours: f64,
    npp: f64,
}

/// Compares rnpp's outcome with NPP's. The result names the comparison for the summary.
pub fn judge(
    row: &Reduction,
    input: &Input,
    ours: &Results,
    npp: &Results,
) -> Result<String, String> {
    let mismatch = || format!("rnpp gives {ours}, NPP {npp}");
    let expected = model::expect(row, input);
    // NPP waits for the variances, and refuses if one is 0.
    if npp.status == QUALITY_INDEX_ERROR && expected.admits(ours) && has_flat_channel(row, input) {
        return Ok("known differences: the quality index of a flat image".into());
    }
    if !expected.admits(ours) || npp.status != ours.status {
        return Err(mismatch());
    }
    // The model sums integer products exactly, where NPP may round each.
    let largest = || input.values(row).map(|value| value.value().abs()).fold(0.0, f64::max);
    let rounds_products = row.operator.name == "DotProd" && !row.element().is_float();
    let products =
        if rounds_products { largest().powi(2) * (input.width * input.height) as f64 } else { 0.0 };
    let mut verdict = "results equal to NPP's".into();
    for (index, (((output, &(_, size)), &ours), &npp)) in
        outputs_by_value(row).zip(&expected.0).zip(&ours.values).zip(&npp.values).enumerate()
    {
        let in_floats =
            [row.element(), output.element].iter().any(|element| element.part() == Type::F32);
        let selects = matches!(output.statistic, Min | Max) || !ours.value().is_finite();
        let size = if selects { 0.0 } else { size.max(ours.value().abs()).max(products) };
        if !ours.is_near(npp, size * if in_floats { IN_FLOATS } else { IN_DOUBLES }) {
            let disagreement = Disagreement {
                row,
                input,
                index,
                statistic: output.statistic,
                ours: ours.value(),
                npp: npp.value(),
            };
            verdict =
                format!("known differences: {}", disagreement.explain().ok_or_else(mismatch)?);
        }
    }
    Ok(verdict)
}

fn has_flat_channel(row: &Reduction, input: &Input) -> bool {
    let (size, pixel_bytes) = (row.element().bytes(), row.pixel_bytes());
    let is_flat = |plane: &[u8], at: usize| {
        plane.chunks(pixel_bytes).all(|pixel| pixel[at..][..size] == plane[at..][..size])
    };
    input
        .planes
        .iter()
        .any(|plane| (0..row.results()).any(|channel| is_flat(plane, channel * size)))
}

impl Disagreement<'_> {
    fn any_value(&self, wanted: impl Fn(f64) -> bool) -> bool {
        self.input.values(self.row).any(|value| wanted(value.value()))
    }

    /// The line of `docs/differences.md` that covers it.
    fn explain(&self) -> Option<&'static str> {
        let Disagreement { row, input, index, statistic, ours, npp } = *self;
        let (operator, element, is_signal) =
            (row.operator.name, row.element(), row.domain() == Domain::Signal);
        let selects = matches!(row.operator.family, "min_max" | "index");
        let is_place = selects && !matches!(statistic, Min | Max);
        let is_deviation = matches!(statistic, StdDev | SampleStdDev);
        let scaled_up = row.has(Role::ScaleFactor) && input.scalars.scale_factor < 0;
        let empty_mask = || {
            row.layout.is_masked()
                && input.planes[input.planes.len() - 1].iter().all(|&byte| byte == 0)
        };
        // Past this either way, a square leaves the type's range.
        let limit = if element.part() == Type::F32 { 1e18 } else { 1e150 };
        let out_of_range = |value: f64| {
            value.is_finite() && value != 0.0 && !(1.0 / limit..limit).contains(&value.abs())
        };
        let has_large_offset = || {
            let first = input.values(row).next().map_or(0.0, |value| value.value());
            !self.any_value(|value| (value - first).abs() > first.abs() / 100.0)
        };
        let product_limit = (2f64.powi(62) / input.width as f64).sqrt();

        Some(match operator {
            "NormDiffL1" | "SumRelative" if is_signal && statistic == Mean => {
                "a signal's average errors"
            }
            "MaxRelative"
                if is_signal && !element.is_pair() && self.any_value(|value| value < 0.0) =>
            {
                "a signal's relative errors of negative values"
            }
            "NormInf" | "NormRelInf" if element == Type::S16 && row.layout == Layout::AC4 => {
                "the infinity norm of 16s AC4"
            }
            "NormDiffInf" | "NormRelInf" if empty_mask() => {
                "the infinity norms under an empty mask"
            }
            "QualityIndex" if index > 0 => "the quality index of later channels",
            "QualityIndex" if has_large_offset() => {
                "the quality index of values with a large offset"
            }
            "CountInRange" if element == Type::U8 && npp < ours && (ours - npp) % 256.0 == 0.0 => {
                "counts of bytes that wrap"
            }
            "DotProd"
                if is_signal
                    && !element.is_float()
                    && row.sources().any(|source| source.part() == Type::S32)
                    && self.any_value(|value| value.abs() > product_limit) =>
            {
                "dot products past 64 bits"
            }
            _ if scaled_up && matches!(statistic, Mean | Root | SampleStdDev) => {
                "integer results that are scaled up"
            }
            _ if selects && ours.is_infinite() && npp == range(element).1.copysign(ours) => {
                "the extreme of infinities"
            }
            _ if is_place && npp == f64::from(i32::MAX) && self.any_value(f64::is_infinite) => {
                "the extreme of infinities"
            }
            _ if is_place && !is_signal && npp == f64::from(i32::MIN) => {
                "the place of a maximum that is the type's least value"
            }
            _ if is_place && !is_signal && npp < ours => "the place of a tied extreme in an image",
            _ if !element.is_float() && !is_deviation => return None,
            _ if (!selects || is_place || input.width == 1) && self.any_value(f64::is_nan) => {
                "NaN among the values"
            }
            _ if !selects
                && (ours.is_nan() || npp.is_nan() || ours == 0.0)
                && self.any_value(f64::is_infinite) =>
            {
                "infinities that cancel"
            }
            _ if !selects && self.any_value(out_of_range) => "overflow and underflow on the way",
            _ if is_deviation
                && !row.has(Role::ScaleFactor)
                && !self.any_value(|value| value.abs() < 100.0 * ours) =>
            {
                "the deviation of values with a large offset"
            }
            _ => return None,
        })
    }
}
