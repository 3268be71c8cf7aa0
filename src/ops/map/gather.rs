//! Collects an elementwise function's raw arguments.

use super::Settings;
use crate::abi::types::{NppCmpOp, NppiSize, RnppSize};
use crate::gpu::map::{MOST_OPERANDS, MOST_TARGETS};
use crate::ops::RawPlane;
use rnpp_catalog::map::{Checks, Rounding};
use std::ffi::c_int;

/// Past this, every finite double becomes zero or infinite.
const MOST_SCALE: i32 = 2000;

#[derive(Clone, Copy)]
pub(super) enum Extent {
    Length(RnppSize),
    UnsignedLength(u32),
    Roi(NppiSize),
}

/// A call's arguments, unchecked.
pub struct Map {
    /// How many of the operator's elements make one of the caller's pixels.
    pub(super) lanes: usize,
    pub(super) checks: Checks,
    /// For scale factors below, at and above zero. An unknown `eRoundMode` gives none.
    pub(super) rounding: [Option<Rounding>; 3],
    /// The sources and then the targets, each with its place among a job's planes.
    pub(super) planes: [(RawPlane, usize); MOST_OPERANDS + MOST_TARGETS],
    pub(super) plane_count: usize,
    next_place: usize,
    pub(super) extent: Extent,
    pub(super) modulus_level: Option<f64>,
    pub(super) settings: Settings,
}

/// A signal, as an image whose step is not used.
pub fn signal<T>(name: &'static str, elements: *const T) -> RawPlane {
    RawPlane::new(name, elements, "", 0, 1)
}

/// `value` over and over. It has no padding, and its size divides that of the words.
fn repeated<T: Copy>(value: T) -> [u32; 4] {
    let mut words = [0; 4];
    for index in 0..size_of_val(&words) / size_of::<T>() {
        // SAFETY: the element lies within the words.
        unsafe { words.as_mut_ptr().cast::<T>().add(index).write_unaligned(value) };
    }
    words
}

fn round_mode(mode: c_int) -> Option<Rounding> {
    [Rounding::Even, Rounding::Away, Rounding::Zero].into_iter().find(|&known| known as i32 == mode)
}

impl Map {
    #[inline(never)]
    pub fn new(lanes: usize, checks: Checks, rounding: [Rounding; 3]) -> Map {
        Map {
            lanes,
            checks,
            rounding: rounding.map(Some),
            planes: Default::default(),
            plane_count: 0,
            next_place: 0,
            extent: Extent::Length(0),
            modulus_level: None,
            settings: Settings { factors: [1.0; 2], wide_factors: [1.0; 2], ..Settings::default() },
        }
    }

    /// The next operand.
    #[inline(never)]
    pub fn source(&mut self, plane: RawPlane) {
        self.planes[self.plane_count] = (plane, self.next_place);
        self.plane_count += 1;
        self.next_place += 1;
    }

    /// The next operand.
    #[inline(never)]
    pub fn constant<T: Copy>(&mut self, value: T) {
        self.settings.constant = repeated(value);
        self.next_place += 1;
    }

    /// Targets follow the operands.
    #[inline(never)]
    pub fn target(&mut self, plane: RawPlane) {
        self.next_place = self.next_place.max(MOST_OPERANDS);
        self.source(plane);
    }

    pub fn length(&mut self, length: RnppSize) {
        self.extent = Extent::Length(length);
    }

    pub fn unsigned_length(&mut self, length: u32) {
        self.extent = Extent::UnsignedLength(length);
    }

    pub fn roi(&mut self, roi: NppiSize) {
        self.extent = Extent::Roi(roi);
    }

    #[inline(never)]
    pub fn scale_factor(&mut self, scale: c_int) {
        let scale = scale.clamp(-MOST_SCALE, MOST_SCALE);
        let factors = |most: i32| {
            let first = scale.clamp(-most, most);
            let exponents = [first, (scale - first).clamp(-most, most)];
            exponents.map(|exponent| f64::from_bits(((1023 - exponent) as u64) << 52))
        };
        self.settings.scale = scale;
        self.settings.factors = factors(100).map(|factor| factor as f32);
        self.settings.wide_factors = factors(MOST_SCALE / 2);
    }

    pub fn float_round_mode(&mut self, mode: c_int) {
        self.rounding = [round_mode(mode); 3];
    }

    /// An integer is rounded only when it is scaled down, and NPP ignores the mode otherwise.
    pub fn integer_round_mode(&mut self, mode: c_int) {
        self.rounding[2] = round_mode(mode);
    }

    /// NPP takes an unknown mode for `NPP_RND_FINANCIAL`.
    pub fn division_round_mode(&mut self, mode: c_int) {
        self.rounding = [round_mode(mode).or(Some(Rounding::Away)); 3];
    }

    /// NPP takes all but `NPP_CMP_LESS` for `NPP_CMP_GREATER`.
    pub fn comparison(&mut self, comparison: c_int) {
        self.settings.above = comparison != NppCmpOp::NPP_CMP_LESS as c_int;
    }

    pub fn limit_from_above(&mut self) {
        self.settings.above = true;
    }

    #[inline(never)]
    pub fn parameter<T: Copy>(&mut self, value: T) {
        self.settings.parameter = repeated(value);
    }

    /// It is also what a threshold writes, unless a replacement follows.
    pub fn level<T: Copy>(&mut self, level: T) {
        self.parameter(level);
        self.settings.constant = self.settings.parameter;
    }

    pub fn modulus_level<T: Copy + Into<f64>>(&mut self, level: T) {
        self.parameter(level);
        self.modulus_level = Some(level.into());
    }

    pub fn replacement<T: Copy>(&mut self, value: T) {
        self.settings.constant = repeated(value);
        self.settings.replaces = true;
    }
}
