//! Small cases whose answers were worked out on paper, on either backend.

mod families;

use crate::world::Backend;
use anyhow::{Result, ensure};
use rnpp_catalog::Reduction;
use rnpp_harness::call::{Case, Placement, Staged};
use rnpp_harness::number::Number;
use rnpp_harness::reduction::{Input, Results, Scalars, row};

type Test = fn(&mut Backend) -> Result<()>;

pub const CASES: [(&str, Test); 13] = [
    ("sums", families::sums),
    ("quality_indices", families::quality_indices),
    ("deviations", families::deviations),
    ("places", families::places),
    ("two_sources", families::two_sources),
    ("counts", families::counts),
    ("norms", norms),
    ("complex_norms", complex_norms),
    ("scale_factors", scale_factors),
    ("min_max", min_max),
    ("sub_image", sub_image),
    ("dirty_scratch", dirty_scratch),
    ("signal_memory", signal_memory),
];

const NAN: f64 = f64::NAN;
const INF: f64 = f64::INFINITY;
const FLT_MAX: f64 = f32::MAX as f64;

fn expect_of(
    on: &mut Backend,
    row: &Reduction,
    input: &Input,
    placement: Placement,
    right: &[f64],
) -> Result<()> {
    let got = on.run(row, input, placement)?;
    let slack = |right: f64| if right.is_finite() { right.abs() * 1e-15 } else { 0.0 };
    let near = |(got, &right): (&Number, &f64)| match got {
        Number::Int(got) => *got as f64 == right,
        Number::F32(_) => got.is_near(Number::F32(right as f32), slack(right)),
        Number::F64(_) => got.is_near(Number::F64(right), slack(right)),
    };
    let agrees = got.values.len() == right.len() && got.values.iter().zip(right).all(near);
    ensure!(got.status == 0 && agrees, "{} gives {got}, not {right:?}", row.name);
    on.world.count("hand-worked results");
    Ok(())
}

/// `right` lists each output's values, one output after another.
fn expect(on: &mut Backend, name: &str, values: &[f64], right: &[f64]) -> Result<()> {
    expect_of(on, row(name)?, &Input::new(row(name)?, 1, &[values]), Placement::default(), right)
}

fn norms(on: &mut Backend) -> Result<()> {
    for name in ["nppsNorm_Inf_32f", "nppsNorm_Inf_64f"] {
        expect(on, name, &[1.0, -7.0, 3.0], &[7.0])?;
        expect(on, name, &[1.0, -5.0, 2.0, NAN], &[5.0])?;
        expect(on, name, &[NAN, 1.0, -5.0, 2.0], &[5.0])?;
        expect(on, name, &[NAN, NAN], &[NAN])?;
        expect(on, name, &[1.0, -INF], &[INF])?;
        expect(on, name, &[0.0, -1e-42], &[1e-42])?;
    }
    expect(on, "nppsNorm_Inf_16s32f", &[5.0, -32768.0, 32767.0], &[32768.0])?;
    expect(on, "nppsNorm_Inf_16s32s_Sfs", &[-32768.0], &[32768.0])
}

fn complex_norms(on: &mut Backend) -> Result<()> {
    for name in ["nppsNorm_Inf_32fc32f", "nppsNorm_Inf_64fc64f"] {
        expect(on, name, &[4.5, 0.0, -3.0, 4.0], &[5.0])?;
        expect(on, name, &[3.0, 4.0, 100.0, NAN, NAN, INF], &[5.0])?;
        expect(on, name, &[NAN, 1.0], &[NAN])?;
        expect(on, name, &[1.0, -INF], &[INF])?;
        expect(on, name, &[0.0, 0.0], &[0.0])?;
        expect(on, name, &[3e30, 4e30], &[5e30])?;
        expect(on, name, &[3e-30, 4e-30], &[5e-30])?;
    }
    let name = "nppsNorm_Inf_64fc64f";
    expect(on, name, &[1.0, 1.0, 3e300, 4e300, 3e-300, 0.0], &[5e300])?;
    expect(on, name, &[0.0, 0.0, 3e-300, 4e-300], &[5e-300])?;
    expect(on, name, &[3e-300, 4e-300, 3e-100, 4e-100], &[5e-100])?;
    let least = f64::from_bits(1);
    expect(on, name, &[3.0 * least, 4.0 * least], &[5.0 * least])
}

fn scale_factors(on: &mut Backend) -> Result<()> {
    let (row, most) = (row("nppsNorm_Inf_16s32s_Sfs")?, f64::from(i32::MAX));
    for (value, scale_factor, right) in [
        (5.0, 1, 2.0),
        (-7.0, 1, 4.0),
        (1.0, 1, 0.0),
        (3.0, 2, 1.0),
        (-32768.0, 16, 0.0),
        (3.0, -4, 48.0),
        (-32768.0, -16, most),
        (1.0, -64, most),
        (1.0, i32::MIN, most),
        (0.0, i32::MIN, 0.0),
        (32767.0, i32::MAX, 0.0),
    ] {
        let input = Input {
            scalars: Scalars { scale_factor, ..Scalars::default() },
            ..Input::new(row, 1, &[&[value]])
        };
        expect_of(on, row, &input, Placement::default(), &[right])?;
    }
    Ok(())
}

fn min_max(on: &mut Backend) -> Result<()> {
    let pixels = [9.0, 2.0, 255.0, 0.0, 1.0, 20.0, 254.0, 200.0];
    expect(on, "nppiMinMax_8u_C1R", &pixels, &[0.0, 255.0])?;
    expect(on, "nppiMinMax_8u_C3R", &pixels[..6], &[0.0, 1.0, 20.0, 9.0, 2.0, 255.0])?;
    expect(on, "nppiMinMax_8u_C4R", &pixels, &[1.0, 2.0, 254.0, 0.0, 9.0, 20.0, 255.0, 200.0])?;
    expect(on, "nppiMinMax_8u_AC4R", &pixels, &[1.0, 2.0, 254.0, 9.0, 20.0, 255.0])?;
    expect(on, "nppiMinMax_16u_C1R", &[65535.0, 1.0, 32768.0], &[1.0, 65535.0])?;
    expect(on, "nppiMinMax_16s_C1R", &[-1.0, -32768.0, 32767.0], &[-32768.0, 32767.0])?;
    let name = "nppiMinMax_32f_C1R";
    expect(on, name, &[NAN, -2.0, 1e-42, NAN], &[-2.0, 1e-42])?;
    expect(on, name, &[NAN, NAN], &[FLT_MAX, -FLT_MAX])?;
    expect(on, name, &[INF, INF], &[INF, INF])?;
    expect(on, name, &[-INF, -INF], &[-INF, -INF])?;
    expect(on, name, &[0.0, -0.0], &[0.0, 0.0])
}

/// A 13x7 ROI of 5 in a 64-wide image of other values.
fn sub_image(on: &mut Backend) -> Result<()> {
    let row = row("nppiMinMax_8u_C1R")?;
    let input = Input::new(row, 7, &[&[5.0; 13 * 7]]);
    (1..=17).try_for_each(|x| {
        let placement = Placement { offset: 64 + x, padding: 64 - 13, ..Placement::default() };
        expect_of(on, row, &input, placement, &[5.0, 5.0])
    })
}

/// One function's scratch, reused by another without being cleared.
fn dirty_scratch(on: &mut Backend) -> Result<()> {
    let (norm, min_max) = (row("nppsNorm_Inf_32f")?, row("nppiMinMax_32f_C1R")?);
    let mut values = vec![-5.0; 1 << 20];
    values[(1 << 20) - 1] = -1.0;
    let dense = |row, height| Input::new(row, height, &[&values]).case(row, Placement::default());
    let first = on.stage(&norm.signature(), &dense(norm, 1))?;
    let scratch = first.places["pDeviceBuffer"].origin as i64;
    let case = dense(min_max, 1024).with_int("pDeviceBuffer", scratch);
    let second =
        Staged::new(on.npp, &min_max.signature(), &case, Default::default(), &mut *on.memory)?;
    for _ in 0..2 {
        ensure!(Results::from(first.run(&*on.memory)?).to_string() == "5.0");
        ensure!(Results::from(second.run(&*on.memory)?).to_string() == "-5.0 -1.0");
    }
    Ok(())
}

/// A signal from `nppsMalloc` is memory that the backend can reduce.
fn signal_memory(on: &mut Backend) -> Result<()> {
    let norm = row("nppsNorm_Inf_32f")?;
    let zeros = Input::new(norm, 1, &[&[0.0; 3]]).case(norm, Placement::default());
    let staged = on.stage(&norm.signature(), &zeros)?;
    // SAFETY: these are the two functions' signatures, and the block has room for three floats.
    unsafe {
        let signal = on.npp.function("nppsMalloc_32f")?.call(3);
        ensure!(signal != 0, "nppsMalloc_32f returned null");
        on.memory.write(signal, &Input::new(norm, 1, &[&[1.0, -7.0, 3.0]]).planes[0])?;
        let change = Case::default().with_int(norm.params[0].name, signal as i64);
        let status = staged.changed(on.npp, false, &change)?.call(&on.memory.context());
        let got = Results::from(staged.collect(status, &*on.memory)?);
        on.npp.function("nppsFree")?.call(signal);
        ensure!(got.to_string() == "7.0", "the norm is {got}");
    }
    Ok(())
}
