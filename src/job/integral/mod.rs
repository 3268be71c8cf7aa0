//! The jobs of an integral image, and of the deviations of rectangles.

mod params;

use super::Image;
use crate::error::{Error, Fault, Result};
pub use params::Integrand;
use rnpp_catalog::Type;

/// The GPU keeps a column's sum in the 32 bits of a float's place.
const MOST_FLOAT_ROWS: usize = 1 << 24;

/// An output, which has one more row and column than the source.
#[derive(Clone, Copy)]
pub struct Target {
    pub image: Image,
    pub integrand: Integrand,
    /// The value that its sums start from.
    pub start: f64,
}

pub struct Job {
    pub source: Image,
    pub targets: [Option<Target>; 2],
}

impl Integrand {
    /// Those of the sums and of the squares, for outputs of these types.
    pub fn of_outputs(sums: Type, squares: Option<Type>) -> [Integrand; 2] {
        use Integrand::*;
        let of_squares = if squares == Some(Type::F64) { Squares64f } else { Squares32s };
        [if sums == Type::F32 { Sums32f } else { Sums32s }, of_squares]
    }

    /// Refuses a source with more rows than this output can sum.
    pub fn check_rows(self, rows: usize) -> Result<()> {
        if self == Integrand::Sums32f && rows > MOST_FLOAT_ROWS {
            return Err(Error::new(
                Fault::Size,
                format_args!("a 32f integral has at most {MOST_FLOAT_ROWS} rows, not {rows}"),
            ));
        }
        Ok(())
    }
}

/// The two integrals start at the rectangle's first corner.
pub struct Deviations {
    pub sums: Image,
    pub squares: Image,
    pub output: Image,
    /// The rectangle's width and height.
    pub window: [usize; 2],
    pub scale_factor: i32,
}
