//! Results that are known without a computer: NPP's habits, and each departure from it.

use super::cases::with_buffers;
use super::inputs;
use crate::world::{Backend, report};
use anyhow::{Context, Result, ensure};
use rnpp_catalog::{Param, Role, Type, map};
use rnpp_harness::call::{Buffer, Case, Piece, Placement, Values};
use rnpp_harness::number::{self, Number};

/// A function, each argument but the size and fresh outputs in C's order, and after `=` the result.
const TABLE: &str = "
    nppsAdd_8u_Sfs | 1 2 200 | 0 1 255 | 1 = 0 2 228
    nppsSub_16u_Sfs | 3 9 | 5 2 | -1 = 4 0
    nppsSubCRev_16sc_ISfs | 10 20 | 1 2 3 4 | 0 = 9 18 7 16
    nppsMul_16s_Sfs | 32767 | 16383 | 15 = 16382
    nppsMul_Low_32s_Sfs | 2 | 2147483647 | 0 = -2
    nppsDiv_8u_Sfs | 2 0 0 | 7 7 0 | 0 = 3 255 0
    nppsDiv_16s_Sfs | 2 2 0 | 5 -5 -1 | 0 = 3 -3 -32768
    nppsDiv_Round_16s_Sfs | 2 2 | 5 -7 | 0 | 0 = 2 -4
    nppsDiv_32s_Sfs | 1 1 | 3 -3 | 2 = 0 -1
    nppsDiv_32s_Sfs | 1 -1 -2147483648 | -2147483648 -2147483648 -2147483648 | 0 = -2147483648 2147483647 1
    nppsDiv_32s_Sfs | 2147483647 2147483647 | 1073741824 1073741823 | -31 = 1073741825 1073741823
    nppsDiv_16sc_Sfs | -32768 -32768 1 1 | -32768 -32768 -32768 -32768 | 0 = 1 0 -32768 0
    nppsConvert_32s16s_Sfs | 5 -5 | 1 = 3 -3
    nppsConvert_64s32s_Sfs | 3 -3 | 1 | 1 = 2 -1
    nppsConvert_32f8u_Sfs | 0.49999997 2.5 NaN 300 | 1 | 0 = 0 3 0 255
    nppsLn_16s_Sfs | 0 -1 8 | 0 = -32768 -32768 2
    npps10Log10_32s_Sfs | 1 10 99 1000 | 0 = 0 10 19 30
    nppsExp_32f | -inf 0 inf = 1.1754944e-38 1 3.4028235e38
    nppsAbs_32f | -0 -2 = -0 2
    nppsRShiftC_16s | -5 5 | 40 = -1 0
    nppsThreshold_LT_16sc | 1 -1 0 0 3 4 | 5 = 4 -3 0 0 3 4
    nppsThreshold_GT_32fc | 6 8 3 4 | 5 = 3 4 3 4
    nppsAddProduct_32fc | 1e30 1e30 | -1e30 1e30 | 0 0 = -inf inf
    nppsAddProduct_64fc | 1e300 1e300 | -1e300 1e300 | 0 0 = -inf inf
    nppsMinEvery_32f_I | 0 NaN 1 | -0 1 NaN = 0 NaN 1
    nppiMinEvery_32f_C1IR | 0 NaN 1 | -0 1 NaN = -0 1 NaN
    nppiMaxEvery_8u_AC4IR | 5 5 5 5 | 1 9 1 1 = 5 9 5 1

    nppsMul_8u_Sfs | 255 | 255 | 0 = 255
    nppsMul_32s_Sfs | 2147483647 | 2147483647 | -2 = 2147483647
    nppsMul_32s_Sfs | 2147483647 | 2147483647 | 40 = 4194304
    nppsSqr_16sc_Sfs | -32768 -32768 | 1 = 0 32767
    nppsAdd_64s_Sfs | 9223372036854775807 | 1 | 0 = 9223372036854775807
    nppsAdd_64s_Sfs | 4000000000 | 1 | -1 = 8000000002
    nppsAbs_32s | -2147483648 = 2147483647
    nppsThreshold_LT_16sc | 19095 0 | 32767 = 32767 0
    nppsDiv_16sc_Sfs | 100 5 | -5 7 | -16 = -3040 4740
    nppsMul_16u16s_Sfs | 65535 | 1 | 0 = 32767
    nppsMulC_64f64s_ISfs | 0.5 | -24 | 1 = -6
    nppsMulC_32f16s_Sfs | 1 | 1.7 | -1 = 3
    nppsSqrt_16sc_Sfs | 7 -4 | -1 = 5 -1
    nppsNormalize_16sc_Sfs | 1 1 | 0 0 | 2 | -1 = 1 1
    nppsNormalize_16sc_Sfs | 1 -1 | 0 0 | 0 | 1 = 32767 -32768
    nppsDiv_32s_Sfs | 0 0 | 4 0 | 1 = 2147483647 0
    nppsDiv_32s_Sfs | 1 | 100 | 2 = 25
    nppsLn_64f32f | 118 = 4.7706847
    nppiMagnitude_32fc32f_C1R | 1e30 1 = 1e30
    nppsDiv_32fc | 1.2676506e30 0 | 2.5353012e30 0 = 2 0
    nppsSqrt_32fc | 65536 -0.5 = 256 -0.0009765625
    nppsCauchy_32f_I | 0.00006103515625 | 1 = 1.8626451e-9
";

pub fn elementwise(on: &mut Backend) -> Result<()> {
    let (rows, lines) = (map::rows(), TABLE.lines().map(str::trim).filter(|line| !line.is_empty()));
    let failure = |line| Some(format!("{line}: {:#}", check(on, &rows, line).err()?));
    report(lines.filter_map(failure).collect())
}

fn check(on: &mut Backend, rows: &[map::Row], line: &str) -> Result<()> {
    let (call, right) = line.split_once(" = ").context("no result")?;
    let mut fields = call.split(" | ");
    let name = fields.next().unwrap_or_default();
    let row = rows.iter().find(|row| row.signature.name == name).context("no such function")?;
    let parse = |text: &str, element: Type| -> Result<Vec<Number>> {
        text.split(' ').map(|word| number::parse(element.part(), word)).collect()
    };
    let (read, mut sources, mut case) = (inputs::sources(row), Vec::new(), Case::new(""));
    for param @ &Param { name, role, .. } in &row.signature.params {
        let mut next = |element| parse(fields.next().context("too few arguments")?, element);
        if let Some(&(_, element)) = read.iter().find(|(source, _)| *source == name) {
            sources.push(next(element)?);
        } else if !matches!(role, Role::Destination | Role::Length | Role::Roi | Role::Step) {
            let element = param.number_type().unwrap_or(Type::S32);
            case = super::cases::with_numbers(case, name, element.part(), next(element)?);
        }
    }
    let right = parse(right, row.result)?;
    let width = right.len() * row.result.part().bytes() / (row.result.bytes() * row.channels());
    let case = with_buffers(case, row, [width, 1], sources, Placement::default);
    let got: Vec<_> = on.outputs(&row.signature, &case)?[0].numbers().collect();
    // As text, zeros have their signs and all NaNs are alike.
    ensure!(format!("{got:?}") == format!("{right:?}"), "got {got:?}");
    Ok(())
}

/// A source step of 0 takes the same row for each of the destination's.
pub fn repeated_row(on: &mut Backend) -> Result<()> {
    let (row, size) = ((0..50).collect::<Vec<u8>>(), [50, 3]);
    let case = Case::new("")
        .with_buffer("pSrc", Buffer::source(Type::U8, 1, [50, 1], row.clone()))
        .with_int("nSrcStep", 0)
        .with_image("SrcDst", Buffer::source(Type::U8, 1, size, vec![20]).in_place())
        .with_size("oSizeROI", size[0], size[1]);
    let got = on.outputs(&super::signature("nppiMaxEvery_8u_C1IR"), &case)?;
    let right: Vec<_> = row.iter().map(|&value| value.max(20)).collect();
    ensure!(got[0].bytes == right.repeat(3), "got {:?}", got[0].bytes);
    Ok(())
}

/// Both sources and the destination of a function that is not in place may be one buffer.
pub fn same_buffer(on: &mut Backend) -> Result<()> {
    let times = |factor| (0..5000).map(|x| f64::from(factor * x)).collect::<Vec<_>>();
    let buffer = Buffer::row(Values::of_reals(Type::S16, &times(1))).in_place();
    let case = Case::new("")
        .with_buffer("pDst", buffer.placed(Placement { offset: 3, ..Placement::default() }))
        .with("pSrc1", Piece::address("pDst"))
        .with("pSrc2", Piece::address("pDst"))
        .with_int("nLength", 5000);
    let got = on.outputs(&super::signature("nppsAdd_16s"), &case)?;
    ensure!(got[0].reals() == times(2), "the sums are wrong");
    Ok(())
}
