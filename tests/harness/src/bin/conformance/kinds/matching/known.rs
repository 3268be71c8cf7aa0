//! Cases whose answers are known without the model.

use super::cases::{self, Scene};
use crate::statuses::SIZE_ERROR;
use crate::world::Backend;
use anyhow::{Context, Result, ensure};
use rnpp_catalog::Layout;
use rnpp_catalog::matching::{self, Border, Matching, Measure};
use rnpp_harness::call::{Buffer, Callable, Case, Values};

fn named(name: &str) -> Result<Matching> {
    matching::rows().into_iter().find(|row| row.name() == name).context(name.to_owned())
}

/// Sources and templates of one row.
pub fn hand_worked(on: &mut Backend) -> Result<()> {
    let (flat, infinite) = (f32::MAX.into(), f64::INFINITY);
    let examples: [(&str, i32, [&[f64]; 3]); 8] = [
        ("CrossCorrValid_8s32f_C1R", 0, [&[1., -2., 3.], &[10., 1.], &[8., -17.]]),
        ("CrossCorrFull_Norm_16u32f_C1R", 0, [&[4., 3.], &[3., 4.], &[0.8, 0.96, 0.6]]),
        ("CrossCorrSame_Norm_32f_C1R", 0, [&[4., 3.], &[3., 4.], &[0.8, 0.96]]),
        ("SqrDistanceValid_Norm_32f_C1R", 0, [&[0., 0., 2., 0.], &[0., 2.], &[infinite, 0., 2.]]),
        ("CrossCorrValid_NormLevel_8u32f_C1R", 0, [&[9., 1., 1., 5.], &[2., 3.], &[-1., flat, 1.]]),
        ("CrossCorrValid_NormLevel_32f_C1R", 0, [&[7., 7., 7.], &[1., 2., 4.], &[0.]]),
        ("CrossCorrFull_Norm_8u_C1RSfs", -7, [&[4., 3.], &[3., 4.], &[102., 123., 77.]]),
        ("CrossCorrValid_Norm_8u_C1RSfs", 0, [&[4., 3., 4.], &[3., 4.], &[0., 1.]]),
    ];
    for (name, scale_factor, [source, template, right]) in examples {
        let row = named(&format!("nppi{name}"))?;
        let buffer = |values| Buffer::row(Values::of_reals(row.element, values));
        let case = cases::case(&row, Scene::Noise, [[source.len(), 1], [template.len(), 1]], 0)
            .with_image("Src", buffer(source))
            .with_image("Tpl", buffer(template));
        let got = on.outputs(&row.signature(), &cases::scaled(case, scale_factor))?[0].reals();
        let near = |(got, right): (&f64, &f64)| got == right || (got - right).abs() < 1e-6;
        ensure!(got.len() == right.len() && got.iter().zip(right).all(near), "{name}: {got:?}");
    }
    Ok(())
}

/// A template that is cut from a photograph scores best where it was cut, and perfectly.
pub fn finds_its_own_place(on: &mut Backend) -> Result<()> {
    let sizes = [[120, 100], [32, 21]];
    let wanted = |row: &Matching| {
        row.layout == Layout::C1 && row.measure != Measure::Products && !row.is_scaled()
    };
    for row in matching::rows().into_iter().filter(wanted) {
        let case = cases::case(&row, Scene::Photograph, sizes, 0);
        let scores = on.outputs(&row.signature(), &case)?[0].reals();
        let (sign, perfect) = if row.measure == Measure::Distance { (-1., 0.) } else { (1., 1.) };
        let ranked = scores.iter().enumerate();
        let best = ranked.max_by(|a, b| (sign * a.1).total_cmp(&(sign * b.1)));
        let (index, score) = best.context("there are no scores")?;
        let [x, y] = [0, 1].map(|axis| {
            cases::cut_at(sizes[0], sizes[1])[axis] + row.border.margin(sizes[1][axis])
        });
        let width = case.buffer("pDst").width;
        ensure!(
            index == y * width + x && (score - perfect).abs() <= 1e-5 * perfect,
            "{}: the best is {score} at ({}, {}), not at ({x}, {y})",
            row.name(),
            index % width,
            index / width
        );
    }
    Ok(())
}

pub fn advanced_queries(on: &mut Backend) -> Result<()> {
    let good = Case::new("good")
        .with_size("oSrcRoiSize", 40_000, 40_000)
        .with_size("oTplRoiSize", 1, 1)
        .with_int("nSizeofDstData", 8)
        .with_int("nSrcChannels", 4);
    for query in Border::ALL.map(Border::advanced_query) {
        let ask = |case: &Case| Callable::query(on.npp, &query, true, case, &on.memory.context());
        ensure!(ask(&good)?.0 == 0, "{} refuses a large source", query.name);
        for bad in [
            good.clone().with_size("oSrcRoiSize", 0, 9),
            good.clone().with_int("nSizeofDstData", 0),
            good.clone().with_int("nSrcChannels", 0),
            good.clone().with_int("nSrcChannels", 5),
        ] {
            ensure!(ask(&bad)? == (SIZE_ERROR, u64::MAX), "{} accepts a fault", query.name);
        }
    }
    Ok(())
}
