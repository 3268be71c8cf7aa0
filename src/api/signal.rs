//! Elementwise operations on signals, and the running sum.
//!
//! The operands and the destination have one length. Integer results saturate, and are rounded as
//! NPP's function rounds them with a scale factor of 0.
//!
//! ```
//! use rnpp::signal::{self, Operand};
//!
//! let mut samples = [0.0f32; 3];
//! signal::add(&[1.0, 2.0, 3.0], &[10.0, 20.0, 30.0], &mut samples)?;
//! signal::mul(Operand::InPlace, 0.5, &mut samples)?;
//! assert_eq!(samples, [5.5, 11.0, 16.5]);
//! # Ok::<(), rnpp::Error>(())
//! ```

use super::buffer::MemoryMut;
use super::call::Call;
use super::error::{Result, require};
use super::image::Shape;
use super::tables::{self, Mapper, Mappers, map};
use super::{Element, Image, Signal, SignalMut};
use crate::dispatch::functions;
use crate::gpu::map::running_sum::scratch_bytes;
use crate::job;
use crate::job::map::{Job, MOST_OPERANDS, MOST_TARGETS, RunningSumJob, Settings, repeated};
use rnpp_catalog::Type;

/// What an operation reads. A number, and whatever converts into a [`Signal`], converts into one.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Operand<'a, T> {
    /// The elements of a signal.
    Signal(Signal<'a, T>),
    /// The same number for every element. An operation takes at most one.
    Constant(T),
    /// The elements that the destination holds before the operation.
    InPlace,
}

impl<'a, T, B: Into<Signal<'a, T>>> From<B> for Operand<'a, T> {
    fn from(signal: B) -> Self {
        Operand::Signal(signal.into())
    }
}

macro_rules! constants {
    ($($number:ty),*) => {$(
        impl From<$number> for Operand<'_, $number> {
            fn from(constant: $number) -> Self {
                Operand::Constant(constant)
            }
        }
    )*};
}

constants!(u8, i8, u16, i16, u32, i32, i64, f32, f64);

macro_rules! operations {
    ($($(#[$docs:meta])* $name:ident($($operand:ident),*) = $table:ident;)*) => {$(
        $(#[$docs])*
        pub fn $name<'a, T: Element>(
            $($operand: impl Into<Operand<'a, T>>,)*
            destination: impl Into<SignalMut<'a, T>>,
        ) -> Result<()> {
            apply(stringify!($name), map::$table, &[$($operand.into()),*], destination.into(), |_| {})
        }
    )*};
}

operations! {
    /// Writes `a + b`. It takes every type but `i8`.
    add(a, b) = Add;
    /// Writes `a - b`. It takes `u8`, `u16`, `i16`, `i32`, `f32` and `f64`.
    sub(a, b) = Sub;
    /// Writes `a * b`. It takes the same types as [`sub`].
    mul(a, b) = Mul;
    /// Writes `a / b`. It takes the same types as [`sub`]. A quotient of `u8` or `i32` is truncated,
    /// and one of `u16` or `i16` is rounded to the nearest integer, with ties away from zero.
    div(a, b) = Div;
    /// Writes the lesser of `a` and `b`. It takes the same types as [`sub`].
    min(a, b) = MinEvery;
    /// Writes the greater of `a` and `b`. It takes `u8`, `u16`, `i16`, `i32` and `f32`.
    max(a, b) = MaxEvery;
    /// Writes `a & b`. It takes `u8`, `u16` and `u32`.
    and(a, b) = And;
    /// Writes `a | b`. It takes the same types as [`and`].
    or(a, b) = Or;
    /// Writes `a ^ b`. It takes the same types as [`and`].
    xor(a, b) = Xor;
    /// Writes `a * b + c`. It takes `i16`, `i32`, `f32` and `f64`.
    mul_add(a, b, c) = AddProduct;
    /// Writes the absolute value. It takes `i16`, `i32`, `f32` and `f64`.
    abs(a) = Abs;
    /// Writes the square root. It takes `u8`, `u16`, `i16`, `i64`, `f32` and `f64`.
    sqrt(a) = Sqrt;
    /// Writes the cube root. It takes `f32`.
    cbrt(a) = Cubrt;
    /// Writes e to the power of `a`. It takes `i16`, `i32`, `i64`, `f32` and `f64`.
    exp(a) = Exp;
    /// Writes the natural logarithm. It takes `i16`, `i32`, `f32` and `f64`.
    ln(a) = Ln;
    /// Writes `ln(1 + a)`, accurately even near 0. It takes `f32` and `f64`.
    ln_1p(a) = Log1p;
    /// Writes the cosine of pi times `a`. It takes `f32` and `f64`.
    cos_pi(a) = CosPi;
    /// Writes the inverse tangent. It takes `f32` and `f64`.
    atan(a) = Arctan;
    /// Writes `a`, so with a constant it fills the destination. It takes every type.
    copy(a) = Set;
}

/// Writes `a << bits`. It takes `u8`, `u16`, `i16`, `u32` and `i32`, and fewer bits than the type has.
pub fn shl<'a, T: Element>(
    a: impl Into<Operand<'a, T>>,
    bits: u32,
    destination: impl Into<SignalMut<'a, T>>,
) -> Result<()> {
    shift("shl", map::LShiftC, a.into(), bits, destination.into())
}

/// Writes `a >> bits`, which keeps the sign. It takes the same arguments as [`shl`].
pub fn shr<'a, T: Element>(
    a: impl Into<Operand<'a, T>>,
    bits: u32,
    destination: impl Into<SignalMut<'a, T>>,
) -> Result<()> {
    shift("shr", map::RShiftC, a.into(), bits, destination.into())
}

fn shift<T: Element>(
    name: &str,
    table: Mappers,
    a: Operand<T>,
    bits: u32,
    to: SignalMut<T>,
) -> Result<()> {
    require!((bits as usize) < 8 * size_of::<T>(), "{} has no bit {bits}", T::TYPE);
    apply(name, table, &[a], to, |settings| settings.parameter = [bits; 4])
}

/// Writes `value` where `a` is below `level`, and `a` elsewhere. It takes `i16`, `f32` and `f64`.
pub fn replace_below<'a, T: Element>(
    a: impl Into<Operand<'a, T>>,
    level: T,
    value: T,
    destination: impl Into<SignalMut<'a, T>>,
) -> Result<()> {
    replace(a.into(), false, [level, value], destination.into())
}

/// Writes `value` where `a` is above `level`. It is otherwise like [`replace_below`].
pub fn replace_above<'a, T: Element>(
    a: impl Into<Operand<'a, T>>,
    level: T,
    value: T,
    destination: impl Into<SignalMut<'a, T>>,
) -> Result<()> {
    replace(a.into(), true, [level, value], destination.into())
}

fn replace<T: Element>(
    a: Operand<T>,
    above: bool,
    scalars: [T; 2],
    to: SignalMut<T>,
) -> Result<()> {
    require!(!matches!(a, Operand::Constant(_)), "a threshold's source cannot be a constant");
    let [parameter, constant] = scalars.map(|it| repeated(it.bits(), size_of::<T>()));
    apply("threshold", map::Threshold_LTVal, &[a], to, |settings| {
        *settings = Settings { parameter, constant, above, replaces: true, ..*settings }
    })
}

/// Writes each element in the destination's type. Floats round to the nearest integer, with ties to
/// even. It takes the pairs of types that `nppsConvert` has.
pub fn convert<'a, T: Element, R: Element>(
    source: impl Into<Signal<'a, T>>,
    destination: impl Into<SignalMut<'a, R>>,
) -> Result<()> {
    apply("convert", map::Convert, &[Operand::Signal(source.into())], destination.into(), |_| {})
}

/// Writes for each element the sum of those before it. The sums wrap.
pub fn running_sum<'a>(
    source: impl Into<Signal<'a, i32>>,
    destination: impl Into<SignalMut<'a, i32>>,
) -> Result<()> {
    let (source, SignalMut { memory, length, .. }) = (source.into(), destination.into());
    check_length(&source, length)?;
    if length == 0 {
        return Ok(());
    }
    let mut call = Call::at(source.memory)?;
    let signal = |image: job::Image| job::Signal { origin: image.origin, element_bytes: 4, length };
    let source = signal(call.read(Image::from(source).view)?);
    let target = signal(call.write(memory, Shape::of_signal(Type::S32, length))?);
    let scratch = call.scratch(if call.is_on_host() { 0 } else { scratch_bytes(length) })?;
    let job = RunningSumJob { source, target, scratch: scratch.address };
    // SAFETY: both signals are of this many `i32`s, and the scratch has the size for that.
    unsafe { call.run(&functions::running_sum, [job]) }
}

fn check_length<T>(source: &Signal<T>, length: usize) -> Result<()> {
    let own = source.length;
    require!(own == length, "a source has {own} elements, but the destination has {length}");
    Ok(())
}

/// `operands` are those of the table's operator, in its order. `InPlace` needs `T` to be `R`.
/// `configure` sets the scalars that are not operands.
fn apply<T: Element, R: Element>(
    name: &str,
    table: Mappers,
    operands: &[Operand<T>],
    mut destination: SignalMut<R>,
    configure: impl FnOnce(&mut Settings),
) -> Result<()> {
    let suits = |row: &Mapper| (row.source, row.result) == (T::TYPE, R::TYPE);
    let (row, function) =
        tables::find(table, suits, format_args!("{name} from {} to {}", T::TYPE, R::TYPE))?;
    let constants = operands.iter().filter(|operand| matches!(operand, Operand::Constant(_)));
    require!(constants.count() < 2, "{name} takes at most one constant");
    let mut signals = operands.iter().filter_map(|operand| match operand {
        Operand::Signal(signal) => Some(signal),
        _ => None,
    });
    let length = destination.length;
    signals.clone().try_for_each(|signal| check_length(signal, length))?;
    if length == 0 {
        return Ok(());
    }

    // Without a source, the operation runs where its destination is.
    let owner;
    let mut call = match (signals.next(), &destination.memory) {
        (Some(first), _) => Call::at(first.memory)?,
        (None, MemoryMut::Device(buffer)) => {
            owner = buffer.owner().clone();
            Call::on(Some(&owner))?
        }
        (None, _) => Call::on(None)?,
    };
    let target = call.write(destination.memory.reborrow(), Shape::of_signal(R::TYPE, length))?;
    let mut images = [None; MOST_OPERANDS + MOST_TARGETS];
    let mut settings = Settings { rounding: row.rounding, ..Settings::unscaled() };
    configure(&mut settings);
    images[MOST_OPERANDS] = Some(target);
    for (image, &operand) in images.iter_mut().zip(operands) {
        match operand {
            Operand::Signal(signal) => *image = Some(call.read(Image::from(signal).view)?),
            Operand::Constant(value) => settings.constant = repeated(value.bits(), size_of::<T>()),
            Operand::InPlace => *image = Some(target),
        }
    }
    // SAFETY: the function has these types and this many operands, and all signals have one length.
    unsafe { call.run(function, [Job { images, settings }]) }
}
