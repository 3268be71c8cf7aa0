//! The elementwise operations, for each type that their documentation lists.

use crate::refusals::refused;
use crate::{Number, Place, random};
use rnpp::ErrorKind::InvalidArgument;
use rnpp::signal::{self, Operand};
use rnpp::{Result, SignalMut};

/// Long enough that an H100 takes most elements in packs, and the last few one by one.
const LENGTH: usize = 70_003;

/// Tries each operand as a signal, as a constant and in place.
fn binary<T: Number>(
    place: &Place,
    run: for<'a> fn(Operand<'a, T>, Operand<'a, T>, SignalMut<'a, T>) -> Result<()>,
    right: fn(f64, f64) -> f64,
) -> Result<()> {
    let (values, constant) = ([1, 2].map(|seed| random::<T>(LENGTH, seed)), T::of(7.0));
    let (initial, buffers) = (random::<T>(LENGTH, 3), values.each_ref().map(|it| place.put(it)));
    let constants = vec![constant; LENGTH];
    let forms = |index: usize| {
        [
            (Operand::from(&buffers[index]), &values[index]),
            (Operand::Constant(constant), &constants),
            (Operand::InPlace, &initial),
        ]
    };
    for (a, first) in forms(0) {
        for (b, second) in forms(1) {
            if let (Operand::Constant(_), Operand::Constant(_)) = (a, b) {
                continue;
            }
            let mut destination = place.put(&initial);
            run(a, b, (&mut destination).into())?;
            for (at, got) in destination.values().into_iter().enumerate() {
                assert_eq!(got, T::of(right(first[at].wide(), second[at].wide())), "{a:?} {b:?}");
            }
        }
    }
    Ok(())
}

fn unary<T: Number>(
    place: &Place,
    run: for<'a> fn(Operand<'a, T>, SignalMut<'a, T>) -> Result<()>,
    right: fn(f64) -> f64,
) -> Result<()> {
    let values: Vec<T> =
        random::<T>(LENGTH, 4).iter().map(|it| T::of(it.wide() / 12.0 + 1.0)).collect();
    let (source, mut destination) = (place.put(&values), place.put(&random::<T>(LENGTH, 5)));
    run((&source).into(), (&mut destination).into())?;
    for (got, value) in destination.values().into_iter().zip(values) {
        let exact = right(value.wide());
        let bound = if T::IS_FLOAT { 1e-6 * exact.abs() } else { 1.0 };
        assert!((got.wide() - exact).abs() <= bound, "{got:?} for {value:?} is not {exact}");
    }
    Ok(())
}

macro_rules! binary {
    ($place:expr, $name:ident, [$($number:ty),*], $right:expr) => {
        $(binary::<$number>($place, |a, b, out| signal::$name(a, b, out), $right)?;)*
    };
}

macro_rules! unary {
    ($place:expr, $name:ident, [$($number:ty),*], $right:expr) => {
        $(unary::<$number>($place, |a, out| signal::$name(a, out), $right)?;)*
    };
}

pub fn arithmetic(place: &Place) -> Result<()> {
    binary!(place, add, [u8, u16, i16, u32, i32, i64, f32, f64], |a, b| a + b);
    binary!(place, sub, [u8, u16, i16, i32, f32, f64], |a, b| a - b);
    binary!(place, mul, [u8, u16, i16, i32, f32, f64], |a, b| a * b);
    binary!(place, div, [u8, i32, f32, f64], |a, b| a / b);
    binary!(place, div, [u16, i16], |a, b| (a / b).round());
    binary!(place, min, [u8, u16, i16, i32, f32, f64], f64::min);
    binary!(place, max, [u8, u16, i16, i32, f32], f64::max);
    binary!(place, and, [u8, u16, u32], |a, b| (a as u8 & b as u8).into());
    binary!(place, or, [u8, u16, u32], |a, b| (a as u8 | b as u8).into());
    binary!(place, xor, [u8, u16, u32], |a, b| (a as u8 ^ b as u8).into());

    let mut ends = place.put(&[u32::MAX - 1, 3]);
    signal::add(Operand::InPlace, 2, &mut ends)?;
    assert_eq!(ends.values(), [u32::MAX, 5]);
    Ok(())
}

pub fn functions(place: &Place) -> Result<()> {
    unary!(place, abs, [i16, i32, f32, f64], f64::abs);
    unary!(place, sqrt, [u8, u16, i16, i64, f32, f64], f64::sqrt);
    unary!(place, exp, [i32, i64, f32, f64], f64::exp);
    unary!(place, exp, [i16], |x| x.exp().min(32767.0));
    unary!(place, ln, [i16, i32, f32, f64], f64::ln);
    unary!(place, atan, [f32, f64], f64::atan);
    unary!(place, cbrt, [f32], f64::cbrt);
    unary!(place, ln_1p, [f32, f64], f64::ln_1p);
    unary!(place, copy, [u8, i8, u16, i16, u32, i32, i64, f32, f64], |x| x);

    let mut filled = place.put(&[0i16; 37]);
    signal::copy(-9, &mut filled)?;
    assert_eq!(filled.values(), [-9; 37]);
    signal::abs(Operand::InPlace, &mut filled)?;
    assert_eq!(filled.values(), [9; 37]);
    signal::abs::<f32>(&[], &mut [])
}

pub fn conversions_and_running_sum(place: &Place) -> Result<()> {
    let (mut bytes, mut floats) = (place.put(&[0u8; 5]), place.put(&[0f32; 5]));
    signal::convert(&place.put(&[-3.0f32, 0.5, 1.5, 2.6, 300.0]), &mut bytes)?;
    assert_eq!(bytes.values(), [0, 0, 2, 3, 255]);
    signal::convert(&bytes, &mut floats)?;
    assert_eq!(floats.values(), [0.0, 0.0, 2.0, 3.0, 255.0]);

    for length in [1, 100_003] {
        let values = random::<i32>(length, 6);
        let mut sums = place.put(&values);
        signal::running_sum(&place.put(&values), &mut sums)?;
        let before = values.iter().scan(0, |sum, value| Some(std::mem::replace(sum, *sum + value)));
        assert_eq!(sums.values(), before.collect::<Vec<_>>());
    }
    Ok(())
}

pub fn products_shifts_and_thresholds(place: &Place) -> Result<()> {
    fn check<T: Number>(
        place: &Place,
        run: impl for<'a> Fn(Operand<'a, T>, SignalMut<'a, T>) -> Result<()>,
        right: impl Fn(f64) -> f64,
    ) -> Result<()> {
        let values = random::<T>(LENGTH, 7);
        let right: Vec<_> = values.iter().map(|value| T::of(right(value.wide()))).collect();
        let (source, mut apart) = (place.put(&values), place.put(&random::<T>(LENGTH, 8)));
        let mut in_place = place.put(&values);
        run((&source).into(), (&mut apart).into())?;
        run(Operand::InPlace, (&mut in_place).into())?;
        assert_eq!([apart.values(), in_place.values()], [right.clone(), right]);
        Ok(())
    }
    macro_rules! each {
        ([$($number:ty),*], $run:expr, $right:expr) => { $(check::<$number>(place, $run, $right)?;)* };
    }
    each!(
        [i16, i32, f32, f64],
        |a, to| signal::mul_add(a, a, Operand::Constant(3 as _), to),
        |x| x * x + 3.0
    );
    each!(
        [i16, i32, f32, f64],
        |a, to| signal::mul_add(a, Operand::Constant(3 as _), a, to),
        |x| 4.0 * x
    );
    each!([u8, u16, i16, u32, i32], |a, to| signal::shl(a, 1, to), |x| 2.0 * x);
    each!([u8, u16, i16, u32, i32], |a, to| signal::shr(a, 3, to), |x| (x / 8.0).floor());
    each!(
        [i16, f32, f64],
        |a, to| signal::replace_below(a, 50 as _, -1 as _, to),
        |x| if x < 50.0 { -1.0 } else { x }
    );
    each!(
        [i16, f32, f64],
        |a, to| signal::replace_above(a, 50 as _, -1 as _, to),
        |x| if x > 50.0 { -1.0 } else { x }
    );
    each!([f32, f64], |a, to| signal::cos_pi(a, to), |x| 1.0 - x % 2.0 * 2.0);
    refused(signal::shl(Operand::InPlace, 8, &mut place.put(&[1u8])), InvalidArgument, "no bit 8");
    refused(
        signal::replace_below(1.0, 2.0, 3.0, &mut place.put(&[0f32])),
        InvalidArgument,
        "constant",
    );
    Ok(())
}
