//! The kinds of function. The functions of one kind share a job and a traversal.

use crate::matching::Border;
use crate::quality::Measure;
use crate::{Signature, fidelity, find, histogram, integral, map, matching};
use crate::{profile, quality, reduce, regions};

/// Declares [`Kind`] from one line for each kind: its name, its module and its title. `$d` is a
/// dollar sign, which the inner macro cannot otherwise write.
macro_rules! kinds {
    ($d:tt $($name:ident: $module:ident, $title:literal;)*) => {
        /// `by_module!(kind, then)` evaluates `then!(MODULE)` with the name of `kind`'s module. The
        /// generator, the tests and the benchmark reach their code for a kind through it.
        #[macro_export]
        macro_rules! by_module {
            ($d kind:expr, $d then:ident) => {
                match $d kind {
                    $(rnpp_catalog::Kind::$name => $d then!($module),)*
                }
            };
        }

        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind {
            $($name,)*
        }

        impl Kind {
            pub const ALL: [Kind; [$($title),*].len()] = [$(Kind::$name),*];

            /// The name of this kind's Rust modules, and of its folder in `cuda/`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Kind::$name => stringify!($module),)*
                }
            }

            pub const fn title(self) -> &'static str {
                match self {
                    $(Kind::$name => $title,)*
                }
            }

            /// The signatures of this kind's functions and of their size queries.
            pub fn signatures(self) -> Vec<Signature> {
                match self {
                    $(Kind::$name => $module::signatures(),)*
                }
            }
        }
    };
}

// A kind is registered here, and nowhere else.
kinds! { $
    Reduce: reduce, "Reductions";
    Histogram: histogram, "Histograms";
    Integral: integral, "Integrals and RectStdDev";
    Map: map, "Elementwise";
    Matching: matching, "Template matching";
    Profile: profile, "Radial profiles";
    Quality: quality, "Quality metrics";
    Regions: regions, "Statistics of regions";
    Find: find, "Finding a template";
    Fidelity: fidelity, "Standard SSIM, MS-SSIM and PSNR";
}

/// How a size query checks its arguments and computes the scratch size.
#[derive(Clone, Copy, Debug)]
pub enum Query {
    /// Accepts any length or ROI that is not negative, and reports the fixed size that all
    /// reductions use.
    Shared,
    /// Reports the same fixed size, but rejects an empty ROI.
    SharedUnlessEmpty,
    RunningSum,
    OfQuality(Measure),
    /// The query for the second scratch buffer of the `Advanced` forms of template matching.
    AdvancedMatching(Border),
    OfRegions(regions::Regions),
    OfFind,
    OfFidelity(fidelity::Fidelity),
}
