//! The standard SSIM, MS-SSIM and PSNR, which NPP lacks.

use crate::{Domain, Element, Extent, Param, Role, Signature, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    Psnr,
    Ssim,
    MsSsim,
}

impl Metric {
    /// The metric's name as it appears in a symbol, and its description for the documentation.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Metric::Psnr => ("PSNR", "the peak signal-to-noise ratio in decibels"),
            Metric::Ssim => ("SSIM", "the standard structural similarity"),
            Metric::MsSsim => ("MSSSIM", "the standard multi-scale structural similarity"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// It scores one pair of images.
    Pair,
    /// It scores one pair, and also writes the score of each window.
    Map,
    /// It scores the pairs in two lists of descriptors.
    Batch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fidelity {
    pub metric: Metric,
    pub form: Form,
    pub element: Type,
    pub channels: usize,
}

pub fn rows() -> Vec<Fidelity> {
    use {Form::*, Metric::*};
    let families: [(Metric, &[Form]); 3] =
        [(Ssim, &[Pair, Map, Batch]), (MsSsim, &[Pair, Batch]), (Psnr, &[Pair, Batch])];
    let mut rows = Vec::new();
    for (metric, forms) in families {
        for &form in forms {
            for element in [Type::U8, Type::U16, Type::F32] {
                rows.extend([1, 3].map(|channels| Fidelity { metric, form, element, channels }));
            }
        }
    }
    rows
}

pub fn signatures() -> Vec<Signature> {
    let both = |row: Fidelity| {
        row.has_own_query().then(|| row.query()).into_iter().chain([row.signature()])
    };
    rows().into_iter().flat_map(both).collect()
}

const BATCH_SIZE: Param = Param::int("nBatchSize", Role::BatchSize);

impl Fidelity {
    pub fn pixel_bytes(self) -> usize {
        self.element.bytes() * self.channels
    }

    pub fn signature(self) -> Signature {
        let (images, pairs) = match self.form {
            Form::Pair => ("two images", Extent::Single),
            Form::Map => ("two images, and of each of their 11x11 windows", Extent::Single),
            Form::Batch => ("each pair of images in a batch", Extent::OfBatch),
        };
        let summary = format!("Writes, for each channel, {} of {images}", self.metric.words().1);
        let source = |name| {
            Param::input(name, Role::Source, self.element, Extent::OfRoi)
                .with_channels(self.channels)
        };
        let list = |name| Param {
            element: Element::NppiImageDescriptor,
            ..Param::input(name, Role::ImageList, Type::U8, Extent::OfBatch)
        };
        let output = |name, role, extent| {
            Param::output(name, role, Type::F32, extent).with_channels(self.channels)
        };

        let mut call = Signature::new(Domain::Image, self.name(""), summary).in_image_extensions();
        call = match self.form {
            Form::Batch => {
                call.with_all([list("pSrc1BatchList"), list("pSrc2BatchList"), BATCH_SIZE])
            }
            _ => call.with_image(source("pSrc1")).with_image(source("pSrc2")),
        };
        if self.form == Form::Map {
            call = call.with_image(output("pDst", Role::Destination, Extent::OfSsimWindows));
        }
        call.with(Param::ROI)
            .with(Param::number("nDataRange", Role::DataRange, Type::F32))
            .with(output("pScores", Role::Scores, pairs))
            .with_scratch(Param::SCRATCH, self.query())
    }

    /// A function that writes a map uses the size query of the one that does not.
    pub fn has_own_query(self) -> bool {
        self.form != Form::Map
    }

    pub fn query(self) -> Signature {
        let (form, params): (_, &[_]) = match self.form {
            Form::Batch => (Form::Batch, &[Param::ROI, BATCH_SIZE]),
            _ => (Form::Pair, &[Param::ROI]),
        };
        let user = Fidelity { form, ..self };
        Signature::size_query(Domain::Image, user.name("GetBufferHostSize"), &user.name(""), params)
            .in_image_extensions()
    }

    fn name(self, infix: &str) -> String {
        let form = match self.form {
            Form::Pair => "",
            Form::Map => "Map",
            Form::Batch => "Batch",
        };
        format!("rnppi{}{form}{infix}_{}_C{}R", self.metric.words().0, self.element, self.channels)
    }
}
