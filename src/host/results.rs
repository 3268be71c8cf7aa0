//! Writes a reduction's results to host memory.

use crate::ops::{Element, Kind, Results};

/// One channel's place in each output.
pub struct Outputs<'a> {
    results: &'a Results,
    channel: usize,
}

impl<'a> Outputs<'a> {
    /// # Safety
    /// Each output that is written through this is host memory with a place for `channel`.
    pub unsafe fn new(results: &'a Results, channel: usize) -> Self {
        Outputs { results, channel }
    }

    /// Writes a value of the output's own type.
    pub fn store<T: Element>(&self, output: usize, value: T) {
        assert_eq!(self.results.kinds[output], T::KIND);
        // SAFETY: the output has this type and is aligned, and `new` vouches for the place.
        unsafe { (self.results.addresses[output] as *mut T).add(self.channel).write(value) }
    }

    /// Writes a value in whichever type the output has. An integer is scaled, rounded with ties
    /// to even, and saturated.
    pub fn convert(&self, output: usize, value: f64) {
        // Past 2^1000 either way, every result is already 0 or saturated.
        let scale = 2f64.powi(-self.results.scale_factor.clamp(-1000, 1000));
        let scaled = (value * scale).round_ties_even();
        match self.results.kinds[output] {
            Kind::U8 => self.store(output, scaled as u8),
            Kind::U16 => self.store(output, scaled as u16),
            Kind::S16 => self.store(output, scaled as i16),
            Kind::S32 => self.store(output, scaled as i32),
            Kind::F32 => self.store(output, value as f32),
            Kind::F64 => self.store(output, value),
        }
    }
}
