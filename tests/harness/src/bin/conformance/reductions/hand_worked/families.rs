//! Each family's conventions, and rnpp's answer wherever NPP's is wrong.

use super::{INF, NAN, expect, expect_of, row};
use crate::world::Backend;
use anyhow::Result;
use rnpp_harness::call::Placement;
use rnpp_harness::reduction::{Input, Results, Scalars};

const INT_MAX: f64 = i32::MAX as f64;
const INT_MIN: f64 = i32::MIN as f64;

fn expect_with(
    on: &mut Backend,
    name: &str,
    height: usize,
    planes: &[&[f64]],
    scalars: Scalars,
    right: &[f64],
) -> Result<()> {
    let input = Input { scalars, ..Input::new(row(name)?, height, planes) };
    expect_of(on, row(name)?, &input, Placement::default(), right)
}

fn expect_planes(on: &mut Backend, name: &str, planes: &[&[f64]], right: &[f64]) -> Result<()> {
    expect_with(on, name, 1, planes, Scalars::default(), right)
}

fn scaled(scale_factor: i32) -> Scalars {
    Scalars { scale_factor, ..Scalars::default() }
}

pub fn sums(on: &mut Backend) -> Result<()> {
    expect(on, "nppsSum_16s_Sfs", &[32767.0; 3], &[32767.0])?;
    expect_with(on, "nppsSum_16sc_Sfs", 1, &[&[2.0, -3.0, 3.0, -4.0]], scaled(1), &[2.0, -4.0])?;
    expect_with(on, "nppsMean_16s_Sfs", 1, &[&[6.0, 7.0, 7.0]], scaled(1), &[4.0])?;
    expect_with(on, "nppsMean_16s_Sfs", 1, &[&[1.0, 2.0]], scaled(-1), &[3.0])?;
    expect(on, "nppiSum_32f_C1R", &[1e8, 1.0, -1e8], &[1.0])?;
    expect(on, "nppiSum_32f_C1R", &[2f64.powi(127); 2], &[2f64.powi(128)])?;
    expect_planes(on, "nppiMean_32f_C1MR", &[&[NAN, 2.0, 9.0], &[0.0, 200.0, 1.0]], &[5.5])?;
    expect_planes(on, "nppiMean_8u_C1MR", &[&[1.0, 2.0], &[0.0, 0.0]], &[0.0])?;
    expect(on, "nppsSumLn_64f", &[1.0; 99], &[0.0])?;
    expect(on, "nppsSumLn_32f", &[0.0, 2.0, 3.0, 4.0], &[-INF])?;
    expect(on, "nppsSumLn_32f", &[-1.0, -2.0, 3.0, 4.0], &[NAN])?;
    expect(on, "nppsNorm_L2_64f", &[3e200, 4e200], &[5e200])?;
    expect(on, "nppiNorm_Inf_16s_AC4R", &[-1.0, 2.0, -32768.0, 9.0], &[1.0, 2.0, 32768.0])
}

pub fn quality_indices(on: &mut Backend) -> Result<()> {
    let name = "nppiQualityIndex_8u32f_C1R";
    expect_planes(on, name, &[&[1.0, 3.0], &[3.0, 1.0]], &[-1.0])?;
    expect_planes(on, name, &[&[1.0, 3.0], &[2.0, 6.0]], &[0.64])?;
    expect_planes(on, name, &[&[5.0, 5.0], &[1.0, 9.0]], &[0.0])?;
    expect_planes(on, "nppiQualityIndex_32f_C1R", &[&[0.1; 999], &[0.3; 999]], &[NAN])?;
    // Floats near 1e6 are a sixteenth apart. The last pair's covariance is half of each variance.
    let faint = |steps: [f64; 4]| steps.map(|step| 1e6 + step / 16.0).repeat(10_000);
    let [rising, falling, other] =
        [[0., 1., 1., 2.], [2., 1., 1., 0.], [0., 1., 2., 1.]].map(faint);
    for (second, right) in [(&rising, 1.0), (&falling, -1.0), (&other, 0.5), (&faint([3.; 4]), 0.0)]
    {
        expect_planes(on, "nppiQualityIndex_32f_C1R", &[&rising, second], &[right])?;
    }
    let planes: [&[f64]; 2] =
        [&[1.0, 1.0, 10.0, 3.0, 3.0, 30.0], &[1.0, 3.0, 20.0, 3.0, 1.0, 60.0]];
    expect_planes(on, "nppiQualityIndex_16u32f_C3R", &planes, &[1.0, -1.0, 0.64])
}

pub fn deviations(on: &mut Backend) -> Result<()> {
    expect(on, "nppsMeanStdDev_64f", &[1.0, 2.0, 3.0], &[2.0, 1.0])?;
    expect(on, "nppsMeanStdDev_16s_Sfs", &[0.0, 5.0], &[2.0, 3.0])?;
    expect(on, "nppiMean_StdDev_8u_C1R", &[2.0, 9.0], &[5.5, 3.5])?;
    let third = Scalars { channel: 3, ..Scalars::default() };
    expect_with(
        on,
        "nppiMean_StdDev_8u_C3CR",
        1,
        &[&[1.0, 2.0, 3.0, 4.0, 8.0, 16.0]],
        third,
        &[9.5, 6.5],
    )?;
    let offset = [1e6, 1e6 + 0.125].repeat(1 << 19);
    expect_with(
        on,
        "nppiMean_StdDev_32f_C1R",
        1024,
        &[&offset],
        Scalars::default(),
        &[1e6 + 0.0625, 0.0625],
    )?;

    // An output that is not wanted may be null.
    let row = row("nppiMean_StdDev_32f_C1R")?;
    let case = Input::new(row, 1, &[&[2.0, 9.0]]).case(row, Placement::default());
    let staged = on.stage(&row.signature(), &case.with_int("pMean", 0))?;
    let got = Results::from(staged.run(&*on.memory)?);
    anyhow::ensure!(
        got.status == 0 && got.values[1].value() == 3.5,
        "without pMean it gives {got}"
    );
    Ok(())
}

pub fn places(on: &mut Backend) -> Result<()> {
    let mut of_rows = |name, planes: &[&[f64]], right: &[f64]| {
        expect_with(on, name, 2, planes, Scalars::default(), right)
    };
    of_rows("nppiMaxIndx_8u_C1R", &[&[0.0, 9.0, 9.0, 0.0]], &[9.0, 1.0, 0.0])?;
    of_rows("nppiMaxIndx_8u_C1R", &[&[0.0; 4]], &[0.0; 3])?;
    of_rows("nppiMinIndx_32f_C1R", &[&[NAN, INF, INF, INF]], &[INF, 1.0, 0.0])?;
    let pixels = [1.0, 2.0, 3.0, 9.0];
    of_rows(
        "nppiMinMaxIndx_8u_C1MR",
        &[&pixels, &[0.0, 200.0, 0.0, 1.0]],
        &[2.0, 9.0, 1.0, 0.0, 1.0, 1.0],
    )?;
    of_rows(
        "nppiMinMaxIndx_8u_C1MR",
        &[&pixels, &[0.0; 4]],
        &[255.0, 0.0, INT_MAX, INT_MAX, INT_MIN, INT_MIN],
    )?;
    expect(on, "nppsMinMaxIndx_32f", &[NAN, 2.0, 1.0, 1.0, 2.0], &[1.0, 2.0, 2.0, 1.0])?;
    expect(on, "nppsMaxAbsIndx_16s", &[5.0, 32767.0, -32768.0], &[32767.0, 1.0])
}

pub fn two_sources(on: &mut Backend) -> Result<()> {
    expect_planes(on, "nppsAverageError_8u", &[&[3.0; 4], &[1.0; 4]], &[2.0])?;
    expect_planes(on, "nppsMaximumRelativeError_8s", &[&[1.0], &[-5.0]], &[1.2])?;
    expect_planes(on, "nppsMaximumError_32s", &[&[INT_MAX], &[INT_MIN]], &[4_294_967_295.0])?;
    expect_planes(on, "nppsMaximumError_32f", &[&[INF], &[INF]], &[NAN])?;
    expect_planes(on, "nppiAverageRelativeError_8u_C2R", &[&[0.0, 4.0], &[0.0, 3.0]], &[0.125])?;
    expect_planes(on, "nppiMSE_8u_C3R", &[&[1.0, 2.0, 3.0], &[4.0, 2.0, 1.0]], &[9.0, 0.0, 4.0])?;
    expect_planes(
        on,
        "nppiPSNR_8u_C3R",
        &[&[255.0, 2.0, 0.0], &[0.0, 2.0, 255.0]],
        &[0.0, INF, 0.0],
    )?;
    expect_planes(
        on,
        "nppiNormRel_L1_8u_C3R",
        &[&[1.0, 0.0, 5.0], &[0.0, 0.0, 2.0]],
        &[255.0, 0.0, 1.5],
    )?;
    expect_planes(on, "nppiNormDiff_Inf_32f_C1MR", &[&[1.0], &[5.0], &[0.0]], &[0.0])?;
    expect_planes(on, "nppsDotProd_32sc_Sfs", &[&[1.0, 2.0], &[3.0, 4.0]], &[-5.0, 10.0])?;
    expect_with(
        on,
        "nppsDotProd_32s_Sfs",
        1,
        &[&[INT_MAX; 9], &[INT_MAX; 9]],
        scaled(40),
        &[37_748_736.0],
    )
}

pub fn counts(on: &mut Backend) -> Result<()> {
    let (values, range) =
        ([1.0, 2.0, 3.0, 4.0], Scalars { bounds: [[1.0; 4], [4.0; 4]], ..Scalars::default() });
    expect_with(on, "nppsCountInRange_32s", 1, &[&values], range, &[2.0])?;
    expect_with(on, "nppiCountInRange_32f_C1R", 1, &[&values], range, &[4.0])?;
    expect_with(on, "nppiCountInRange_8u_C1R", 1, &[&values.repeat(20_000)], range, &[80_000.0])?;
    for (crossing_type, right) in [(0, 1.0), (1, 3.0), (2, 2.5)] {
        let scalars = Scalars { crossing_type, ..Scalars::default() };
        for name in ["nppsZeroCrossing_16s32f", "nppsZeroCrossing_32f"] {
            expect_with(on, name, 1, &[&[0.0, 1.0, -1.0, 0.0, -1.0]], scalars, &[right])?;
            expect_with(on, name, 1, &[&[5.0]], scalars, &[0.0])?;
        }
    }
    Ok(())
}
