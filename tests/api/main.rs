//! The Rust API against plain loops. Each test runs on the host. Its twin in `gpu` needs a GPU, so it
//! is ignored unless `--ignored` is given.

mod fidelity;
mod find;
mod images;
mod refusals;
mod regions;
mod signals;
mod statistics;
mod streams;

use rnpp::cudarc::driver::{CudaContext, CudaSlice, CudaStream, DeviceRepr};
use rnpp::{Signal, SignalMut};
use std::sync::Arc;

/// Where a test keeps its buffers.
pub struct Place(Option<Arc<CudaStream>>);

pub enum Buffer<T> {
    Host(Vec<T>),
    Gpu(CudaSlice<T>),
}

impl Place {
    pub fn put<T: Copy + DeviceRepr>(&self, values: &[T]) -> Buffer<T> {
        match &self.0 {
            Some(stream) => Buffer::Gpu(stream.clone_htod(values).unwrap()),
            None => Buffer::Host(values.into()),
        }
    }
}

impl<T: Copy + DeviceRepr> Buffer<T> {
    pub fn values(&self) -> Vec<T> {
        match self {
            Buffer::Gpu(slice) => slice.stream().clone_dtoh(slice).unwrap(),
            Buffer::Host(values) => values.clone(),
        }
    }
}

impl<'a, T: Send + Sync> From<&'a Buffer<T>> for Signal<'a, T> {
    fn from(buffer: &'a Buffer<T>) -> Self {
        match buffer {
            Buffer::Gpu(slice) => slice.into(),
            Buffer::Host(values) => values.into(),
        }
    }
}

impl<'a, T: Send + Sync> From<&'a mut Buffer<T>> for SignalMut<'a, T> {
    fn from(buffer: &'a mut Buffer<T>) -> Self {
        match buffer {
            Buffer::Gpu(slice) => slice.into(),
            Buffer::Host(values) => values.into(),
        }
    }
}

/// An element type, with its conversions to and from doubles.
pub trait Number: rnpp::Element + DeviceRepr {
    const IS_FLOAT: bool;
    /// An integer truncates and saturates.
    fn of(value: f64) -> Self;
    fn wide(self) -> f64;
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Number for $number {
            const IS_FLOAT: bool = 0.5 as $number != 0 as $number;

            fn of(value: f64) -> Self {
                value as Self
            }

            fn wide(self) -> f64 {
                self as f64
            }
        }
    )*};
}

numbers!(u8, i8, u16, i16, u32, i32, i64, f32, f64);

/// Whole numbers from 1 to 120, which every type holds.
pub fn random<T: Number>(count: usize, seed: u64) -> Vec<T> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..count).map(|_| T::of(rng.u8(1..=120).into())).collect()
}

#[track_caller]
pub fn assert_near(got: f64, right: f64, tolerance: f64) {
    assert!((got - right).abs() <= tolerance * right.abs().max(1.0), "{got} is not {right}");
}

/// Declares each test for the host, and for a GPU.
#[macro_export]
macro_rules! on_both {
    ($($module:ident::$test:ident),* $(,)?) => {
        mod host {$(
            #[test]
            fn $test() -> rnpp::Result<()> {
                $crate::$module::$test(&$crate::Place(None))
            }
        )*}

        mod gpu {$(
            #[test]
            #[ignore = "it needs a GPU"]
            fn $test() -> rnpp::Result<()> {
                let stream = $crate::CudaContext::new(0)?.new_stream()?;
                $crate::$module::$test(&$crate::Place(Some(stream)))
            }
        )*}
    };
}

on_both! {
    statistics::extremes,
    statistics::sums_and_norms,
    statistics::masks_and_deviations,
    statistics::dots_and_counts,
    statistics::relative_errors_logarithms_and_quality,
    signals::arithmetic,
    signals::products_shifts_and_thresholds,
    signals::functions,
    signals::conversions_and_running_sum,
    images::histograms,
    images::integrals,
    images::white_integrals,
    images::matches,
    images::qualities,
    images::profile,
    refusals::bad_shapes,
    refusals::bad_arguments_write_nothing,
}
