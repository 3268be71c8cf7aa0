//! The cases on which each kind of function is timed.

mod histogram;
mod integral;
mod map;
mod matching;
mod profile;
mod quality;
mod reduce;

use anyhow::{Context, Result};
use rnpp_catalog::{Kind, Signature};
use rnpp_harness::call::Case;
use rnpp_harness::number::random_bytes;

#[derive(Clone, Copy, PartialEq)]
pub enum Shapes {
    Usual,
    Every,
    /// A single case with a source of this width and height. A signal gets as many elements as that
    /// image has pixels.
    Only([usize; 2]),
}

/// A function, and the cases that it is timed on. A case's name appears as the shape in the
/// results.
///
/// A buffer's contents are a pattern that is repeated on the GPU, so a few MiB of host data can
/// fill a buffer of any size. The pattern also runs through the row padding, and rows are never
/// laid out bottom-up.
pub struct Timed {
    pub signature: Signature,
    pub cases: Box<dyn Fn(Shapes) -> Vec<Case>>,
    /// Whether the function is also timed with a wait after each call and in a graph, even without
    /// `--every-shape`.
    pub every_way: bool,
}

impl Timed {
    fn new(signature: Signature, cases: impl Fn(Shapes) -> Vec<Case> + 'static) -> Timed {
        Timed { signature, cases: Box::new(cases), every_way: false }
    }

    pub fn named(name: &str) -> Result<Timed> {
        functions(0).find(|timed| timed.signature.name == name).context("no such function")
    }

    pub fn of_size(&self, size: [usize; 2]) -> Case {
        (self.cases)(Shapes::Only(size)).remove(0)
    }
}

/// Returns every function to be timed. `skew` misaligns the second source and the mask of
/// reductions relative to the first source, in pixels.
pub fn functions(skew: usize) -> impl Iterator<Item = Timed> {
    Kind::ALL.into_iter().flat_map(move |kind| match kind {
        Kind::Reduce => reduce::functions(skew),
        Kind::Histogram => histogram::functions(),
        Kind::Integral => integral::functions(),
        Kind::Map => map::functions(),
        Kind::Matching => matching::functions(),
        Kind::Profile => profile::functions(),
        Kind::Quality => quality::functions(),
    })
}

impl Shapes {
    /// The sizes that most image functions are timed on.
    fn images(self) -> Vec<[usize; 2]> {
        match self {
            Shapes::Usual => vec![[1920, 1080], [8192, 8192]],
            Shapes::Every => vec![[256, 256], [1920, 1080], [8192, 8192]],
            Shapes::Only(size) => vec![size],
        }
    }
}

/// Times an image function on each size of [`Shapes::images`]. `complete` receives a case that has
/// only its name and `oSizeROI`, and adds the other arguments.
fn on_images(signature: Signature, complete: impl Fn(Case, [usize; 2]) -> Case + 'static) -> Timed {
    let case = move |[width, height]: [usize; 2]| {
        complete(
            Case::new(format!("{width}x{height}")).with_size("oSizeROI", width, height),
            [width, height],
        )
    };
    Timed::new(signature, move |shapes| shapes.images().into_iter().map(&case).collect())
}
