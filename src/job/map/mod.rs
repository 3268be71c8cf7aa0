//! The jobs of an elementwise function and of the running sum.

mod params;

use super::{Image, Signal};
pub use params::*;

/// Past this, every finite double becomes zero or infinite.
const MOST_SCALE: i32 = 2000;

/// Its pixels are the operator's elements, so a complex number or a caller's pixel may count as
/// several. A signal is one row, and so is an image without padding.
pub struct Job {
    /// The operands and then the targets, all of one size. A constant operand has no image.
    pub images: [Option<Image>; MOST_OPERANDS + MOST_TARGETS],
    pub settings: Settings,
}

impl Job {
    pub fn operands(&self) -> &[Option<Image>] {
        &self.images[..MOST_OPERANDS]
    }

    pub fn targets(&self) -> &[Option<Image>] {
        &self.images[MOST_OPERANDS..]
    }

    pub fn target(&self) -> Image {
        self.targets()[0].expect("every function writes something")
    }
}

impl Settings {
    /// With a scale factor of 0, and nothing else set.
    pub fn unscaled() -> Settings {
        Settings { factors: [1.0; 2], wide_factors: [1.0; 2], ..Settings::default() }
    }

    pub fn set_scale(&mut self, scale: i32) {
        let scale = scale.clamp(-MOST_SCALE, MOST_SCALE);
        let factors = |most: i32| {
            let first = scale.clamp(-most, most);
            let exponents = [first, (scale - first).clamp(-most, most)];
            exponents.map(|exponent| f64::from_bits(((1023 - exponent) as u64) << 52))
        };
        self.scale = scale;
        self.factors = factors(100).map(|factor| factor as f32);
        self.wide_factors = factors(MOST_SCALE / 2);
    }
}

/// The low `bytes` of `bits`, repeated to fill a constant or a parameter of [`Settings`]. The other
/// bits are zero, and `bytes` is a power of two.
pub fn repeated(mut bits: u128, mut bytes: usize) -> [u32; 4] {
    while bytes < size_of::<u128>() {
        (bits, bytes) = (bits | bits << (8 * bytes), 2 * bytes);
    }
    [0, 32, 64, 96].map(|shift| (bits >> shift) as u32)
}

/// Both signals have the same length, of 32-bit integers. They may be the same memory.
pub struct RunningSumJob {
    pub source: Signal,
    pub target: Signal,
    /// The address of the scratch that the GPU backend asks for, at any alignment.
    pub scratch: usize,
}
