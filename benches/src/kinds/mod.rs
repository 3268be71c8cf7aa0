//! What is timed of each kind of function.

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
    /// One source of this size. A signal has as many elements.
    Only([usize; 2]),
}

/// A function, and the cases that it is timed on. Their names are the shapes in the results.
///
/// A buffer's pixels are a pattern that is repeated on the GPU, so a few MiB serve any size. It is
/// repeated over the padding too, and rows are not turned bottom-up.
pub struct Timed {
    pub signature: Signature,
    pub cases: Box<dyn Fn(Shapes) -> Vec<Case>>,
    /// Whether it is always timed with a wait and in a graph too.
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

/// `skew` is for the reductions' further planes.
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

/// `complete` is given a case with a name and `oSizeROI` for each of [`Shapes::images`].
fn on_images(signature: Signature, complete: impl Fn(Case, [usize; 2]) -> Case + 'static) -> Timed {
    let case = move |[width, height]: [usize; 2]| {
        complete(
            Case::new(format!("{width}x{height}")).with_size("oSizeROI", width, height),
            [width, height],
        )
    };
    Timed::new(signature, move |shapes| shapes.images().into_iter().map(&case).collect())
}
