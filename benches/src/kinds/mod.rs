//! What is timed of every function but the reductions.

mod histogram;
mod integral;
mod map;
mod matching;
mod profile;
mod quality;

use rnpp_catalog::Signature;
use rnpp_harness::call::Case;

/// A function, and the cases that it is timed on. Their names are the shapes in the results.
///
/// A buffer's pixels are a pattern that is repeated on the GPU, so a few MiB serve any size. It is
/// repeated over the padding too, and rows are not turned bottom-up.
pub struct Timed {
    pub signature: Signature,
    /// Told whether every shape is wanted, or just the usual ones.
    pub cases: Box<dyn Fn(bool) -> Vec<Case>>,
}

pub fn functions() -> impl Iterator<Item = Timed> {
    let kinds = [
        histogram::functions,
        integral::functions,
        profile::functions,
        quality::functions,
        matching::functions,
        map::functions,
    ];
    kinds.into_iter().flat_map(|functions| functions())
}
