//! Log1p and CosPi: a reference of about 100 bits, and a check of every float on the GPU.

use super::expected::{Expected, scaled, ulp};
use super::large::Caller;
use crate::world::{Backend, World};
use crate::{Needs, Suite};
use anyhow::{Result, ensure};
use rnpp_catalog::Type;
use rnpp_harness::call::{Buffer, Case, Values};
use rnpp_harness::number::Number;
use std::f64::consts;
use std::ops::{Add, Div, Mul};

/// The sum of two doubles, of which the second is below the first's last place.
#[derive(Clone, Copy)]
pub struct Double(f64, f64);

const PI: Double = Double(consts::PI, 1.224_646_799_147_353_2e-16);
const LN_2: Double = Double(consts::LN_2, 2.319_046_813_846_299_6e-17);

fn of(value: f64) -> Double {
    Double(value, 0.0)
}

fn sum(a: f64, b: f64) -> Double {
    let whole = a + b;
    let of_b = whole - a;
    Double(whole, (a - (whole - of_b)) + (b - of_b))
}

impl Add for Double {
    type Output = Double;
    fn add(self, other: Double) -> Double {
        let Double(high, low) = sum(self.0, other.0);
        sum(high, low + self.1 + other.1)
    }
}

impl Mul for Double {
    type Output = Double;
    fn mul(self, other: Double) -> Double {
        let high = self.0 * other.0;
        sum(high, self.0.mul_add(other.0, -high) + self.0 * other.1 + self.1 * other.0)
    }
}

impl Div for Double {
    type Output = Double;
    fn div(self, other: Double) -> Double {
        let first = self.0 / other.0;
        sum(first, (self + other * of(-first)).0 / other.0)
    }
}

/// From ln m = 2 atanh((m - 1) / (m + 1)).
pub fn log1p(x: f64) -> Double {
    if !x.is_finite() || x <= -1.0 || x.abs() < 1e-40 {
        return of(x.ln_1p());
    }
    let Double(high, low) = sum(1.0, x);
    let power = high.log2().round() as i32;
    let m = Double(scaled(high, power), scaled(low, power));
    let z = (m + of(-1.0)) / (m + of(1.0));
    let term = |rest: Double, k: u32| rest * z * z + of(2.0) / of((2 * k + 1).into());
    (0..22).rev().fold(of(0.0), term) * z + LN_2 * of(power.into())
}

/// From the series of sin(pi t), where t is a half less the distance from x to an even number.
pub fn cos_pi(x: f64) -> Double {
    let turn = x.abs() % 2.0;
    let angle = PI * sum(0.5, -turn.min(2.0 - turn));
    let term =
        |rest: Double, k: i32| of(1.0) + rest * angle * angle / of((-2 * k * (2 * k + 1)).into());
    (1..18).rev().fold(of(1.0), term) * angle
}

/// Within 2 ulp.
pub fn expect(part: Type, Double(high, low): Double) -> Expected {
    let slack = if high.is_finite() { 2.0 * ulp(part, high) } else { 0.0 };
    // The ends are doubles, and their rounding must not widen the range.
    let end = |offset: f64, inwards: fn(f64) -> f64| match high + (low + offset) {
        end if (end - high - low).abs() > slack => Number::F64(inwards(end)),
        end => Number::F64(end),
    };
    let range = [end(-slack, f64::next_up), end(slack, f64::next_down)];
    Expected::between(Number::new(part, high), range)
}

pub fn add_tests(suite: &mut Suite) {
    suite.add_for_backends("hand_worked::rnpps_special_values", special_values);
    for family in ["rnppsLog1p", "rnppsCosPi"] {
        let name = format!("gpu::exhaustive::{family}_32f");
        suite.add(name, Needs::Gpu, move |world| every_float(world, family));
    }
}

fn special_values(on: &mut Backend) -> Result<()> {
    let (inf, nan) = (f64::INFINITY, f64::NAN);
    let log1p = [(0.0, 0.0), (-0.0, -0.0), (-1.0, -inf), (-1.5, nan), (-inf, nan), (inf, inf)];
    let mut cos_pi = vec![(0.0, 1.0), (-0.0, 1.0), (inf, nan), (-inf, nan), (3e38, 1.0)];
    let whole = [0, 1, 2, 3, -1, -2, -7, 1000, (1 << 22) + 1, (1 << 23) - 1];
    let sign = |n: i32| if n % 2 == 0 { 1.0 } else { -1.0 };
    cos_pi.extend(whole.iter().flat_map(|&n| [(n.into(), sign(n)), (f64::from(n) + 0.5, 0.0)]));
    cos_pi.push((16_777_215.0, -1.0));
    for part in [Type::F32, Type::F64] {
        if part == Type::F64 {
            cos_pi.extend([
                (2f64.powi(53) - 1.0, -1.0),
                (2f64.powi(52) - 0.5, 0.0),
                (f64::MAX, 1.0),
            ]);
        }
        for (family, pairs) in [("Log1p", &log1p[..]), ("CosPi", &cos_pi)] {
            let (inputs, right): (Vec<_>, Vec<_>) =
                pairs.iter().copied().chain([(nan, nan)]).unzip();
            let case = Case::new("")
                .with_buffer("pSrcDst", Buffer::row(Values::of_reals(part, &inputs)).in_place())
                .with_int("nLength", inputs.len() as i64);
            let got = on.outputs(&super::signature(&format!("rnpps{family}_{part}_I")), &case)?;
            // As text, zeros have their signs and all NaNs are alike.
            let (got, right) = (format!("{:?}", got[0].reals()), format!("{right:?}"));
            ensure!(got == right, "{family} of {part} gives {got}, not {right}");
        }
    }
    Ok(())
}

/// Holds the 32f form to the 64f one, which the other tests hold to the reference. The GPU does
/// the comparison too: a float next to the rounded double is within 1.5 ulp of it.
fn every_float(world: &World, family: &str) -> Result<()> {
    const CHUNK: i64 = 1 << 25;
    let mut on = Caller(world.on_gpu()?);
    let mut block = |bytes: i64| on.0.memory.reserve(bytes as usize).map(|address| address as i64);
    let [ramp, top, got, right] =
        [block(4 * CHUNK)?, block(4 * CHUNK)?, block(4 * CHUNK)?, block(4 * CHUNK)?];
    let (wide, scratch, worst) = (block(8 * CHUNK)?, block(1 << 20)?, block(8)?);
    on.call("nppsSet_32s", &[1, ramp, CHUNK])?;
    on.call("nppsIntegral_32s", &[ramp, ramp, CHUNK, scratch])?;
    ensure!(on.read::<i32>(ramp + 4 * (CHUNK - 1))? == CHUNK as i32 - 1, "the ramp is wrong");
    on.call("nppsSet_32s", &[f32::MAX.to_bits().into(), top, CHUNK])?;
    let mut inexact = 0;
    for first in (0..1 << 32).step_by(CHUNK as usize) {
        on.call("nppsOrC_32u", &[ramp, first, got, CHUNK])?;
        on.call("nppsConvert_32f64f", &[got, wide, CHUNK])?;
        on.call(&format!("{family}_32f_I"), &[got, CHUNK])?;
        on.call(&format!("{family}_64f_I"), &[wide, CHUNK])?;
        on.call("nppsConvert_64f32f", &[wide, right, CHUNK])?;
        for results in [got, right] {
            // This makes all NaNs the greatest float, which neither function reaches.
            on.call("nppsMinEvery_32f_I", &[top, results, CHUNK])?;
        }
        on.call("nppsSub_32s_ISfs", &[right, got, CHUNK, 0])?;
        on.call("nppsMaxAbs_32s", &[got, CHUNK, worst, scratch])?;
        let steps = on.read::<i32>(worst)?;
        ensure!(
            steps <= 1,
            "{steps} floats from the rounded result, among the bits from {first:#x}"
        );
        inexact += steps;
    }
    ensure!(inexact > 0, "no float function is rounded rightly everywhere, so the check is blind");
    world.count("functions within 1.5 ulp on all 2^32 floats");
    Ok(())
}
