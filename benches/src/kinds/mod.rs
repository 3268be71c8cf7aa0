//! What is timed of every function but the reductions.

mod histogram;
mod integral;
mod map;
mod matching;
mod profile;
mod quality;

use rnpp_catalog::Signature;
use rnpp_harness::call::Case;
use rnpp_harness::number::random_bytes;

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

/// The sizes that most image functions are timed on.
const IMAGES: [[usize; 2]; 2] = [[1920, 1080], [8192, 8192]];

/// `complete` is given a case with a name and `oSizeROI` for each of [`IMAGES`].
fn on_images(signature: Signature, complete: impl Fn(Case, [usize; 2]) -> Case + 'static) -> Timed {
    let case = move |[width, height]: [usize; 2]| {
        complete(
            Case::new(format!("{width}x{height}")).with_size("oSizeROI", width, height),
            [width, height],
        )
    };
    Timed { signature, cases: Box::new(move |_| IMAGES.map(&case).into()) }
}
