//! The structural similarities, and the batch forms of those and of MSE and PSNR.

mod metric;

use crate::{Direction, Domain, Element, Extent, Forms, Param, Role, Signature, Type};
pub use metric::Metric;

impl Metric {
    /// The metric's name as it appears in a symbol, and its description for the documentation.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Metric::Mse => ("MSE", "the mean squared error"),
            Metric::Psnr => ("PSNR", "the peak signal-to-noise ratio in decibels"),
            Metric::Ssim => ("SSIM", "the structural similarity"),
            Metric::MsSsim => ("MSSSIM", "the multi-scale similarity without constants, MS-SSIM*,"),
            Metric::WmsSsim => ("WMSSSIM", "the multi-scale structural similarity"),
        }
    }
}

/// A metric, and the number of channels in the 8u images that it compares.
#[derive(Clone, Copy, Debug)]
pub struct Measure {
    pub metric: Metric,
    pub channels: usize,
}

/// How a function is given its images.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pairs {
    One,
    /// As lists of descriptors, with one ROI for all pairs.
    Batch,
    /// As lists of descriptors, which give each pair its own size.
    Advanced,
}

/// A function on pairs of 8u images.
#[derive(Clone, Copy, Debug)]
pub struct Quality {
    pub metric: Metric,
    pub channels: usize,
    pub pairs: Pairs,
}

pub fn rows() -> Vec<Quality> {
    use {Metric::*, Pairs::*};
    let families: [(Metric, &[usize], &[Pairs]); 5] = [
        (Mse, &[1, 3], &[Batch, Advanced]),
        (Psnr, &[1, 3], &[Batch, Advanced]),
        (Ssim, &[1, 3], &[One, Batch]),
        (MsSsim, &[1], &[One]),
        (WmsSsim, &[1, 3, 4], &[One, Batch, Advanced]),
    ];
    let mut rows = Vec::new();
    for (metric, layouts, forms) in families {
        for &pairs in forms {
            rows.extend(layouts.iter().map(|&channels| Quality { metric, channels, pairs }));
        }
    }
    rows
}

pub fn signatures() -> Vec<Signature> {
    let both = |row: Quality| {
        row.has_own_query().then(|| row.query()).into_iter().chain([row.signature()])
    };
    rows().into_iter().flat_map(both).collect()
}

impl Quality {
    pub fn measure(self) -> Measure {
        Measure { metric: self.metric, channels: self.channels }
    }

    /// The name of the parameter that takes the scores.
    pub fn output(self) -> String {
        let is_unprefixed = self.metric == Metric::WmsSsim && self.pairs == Pairs::One;
        format!("p{}", if is_unprefixed { Metric::MsSsim } else { self.metric }.words().0)
    }

    /// The name of the parameter that takes the ROI.
    pub fn roi(self) -> &'static str {
        if self.pairs == Pairs::Advanced { "oMaxSizeROI" } else { "oSizeROI" }
    }

    pub fn signature(self) -> Signature {
        let (suffix, images) = match self.pairs {
            Pairs::One => ("", "two images"),
            Pairs::Batch => ("", "each of two or more pairs of images"),
            Pairs::Advanced => {
                ("_Advanced", "each of two or more pairs of images, at its own size")
            }
        };
        let summary = format!("Writes, for each channel, {} of {images}", self.metric.words().1);
        let start =
            Signature::new(Domain::Image, self.name("") + suffix, summary).in_forms(self.forms());
        let scores = |extent| {
            Param::output(self.output().leak(), Role::Scores, Type::F32, extent)
                .with_channels(self.channels)
        };
        let roi = Param::ROI.named(self.roi());
        if self.pairs == Pairs::One {
            let source = |name| {
                Param::input(name, Role::Source, Type::U8, Extent::OfRoi)
                    .with_channels(self.channels)
            };
            let sources = start.with_image(source("pSrc1")).with_image(source("pSrc2"));
            let call = sources.with_all([roi, scores(Extent::Single)]);
            return call.with_scratch(Param::SCRATCH, self.query());
        }
        let list = |name, role, element| Param {
            element,
            ..Param::input(name, role, Type::U8, Extent::OfBatch)
        };
        let scratch = list("pDeviceBufferList", Role::ScratchList, Element::NppiBufferDescriptor);
        start
            .with_all([
                list("pSrc1BatchList", Role::ImageList, Element::NppiImageDescriptor),
                list("pSrc2BatchList", Role::ImageList, Element::NppiImageDescriptor),
                Param::int("nBatchSize", Role::BatchSize),
                roi,
                scores(Extent::OfBatch),
            ])
            .with_scratch(Param { direction: Direction::InOut, ..scratch }, self.query())
    }

    /// Whether the function has a size query of its own. An `_Advanced` function uses that of the
    /// corresponding `Batch` function.
    pub fn has_own_query(self) -> bool {
        self.pairs != Pairs::Advanced
    }

    pub fn query(self) -> Signature {
        let user = if self.pairs == Pairs::One { "" } else { "each pair of " };
        let (name, user) = (self.name("GetBufferHostSize"), format!("{user}{}", self.name("")));
        Signature::size_query(Domain::Image, name, &user, &[Param::ROI]).in_forms(self.forms())
    }

    fn name(self, infix: &str) -> String {
        let batch = if self.pairs == Pairs::One { "" } else { "Batch" };
        format!("nppi{}{batch}{infix}_8u_C{}R", self.metric.words().0, self.channels)
    }

    /// The four-channel functions exist only with `_Ctx`, because NPP added them after it had
    /// dropped the functions without that suffix.
    fn forms(self) -> Forms {
        if self.channels == 4 { Forms::Ctx } else { Forms::Both }
    }
}
