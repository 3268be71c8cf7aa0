//! Template matching: the `CrossCorr` and `SqrDistance` functions.

use crate::{Domain, Element, Extent, Forms, Layout, Param, Role, Signature, Type};

pub(crate) const SOURCE_ROI: Param = Param::ROI.named("oSrcRoiSize");
pub(crate) const TEMPLATE_ROI: Param =
    Param::value("oTplRoiSize", Role::TemplateRoi, Element::NppiSize);

/// How a window of the source is scored against the template.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// The sum of the products of the window's and the template's samples.
    Products,
    /// The sum of products, divided by the square root of the product of the two energies. An
    /// energy is the sum of the squared samples of the window or of the template.
    Correlation,
    /// The sum of the squared differences, divided by the same square root as for `Correlation`.
    Distance,
    /// The correlation after the window and the template have each had their mean subtracted.
    Coefficient,
}

/// Which windows are scored. Samples outside the source count as zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Border {
    /// Every window that overlaps the source.
    Full,
    /// Every window whose centre is inside the source.
    Same,
    /// Every window that lies wholly inside the source.
    Valid,
}

impl Border {
    pub const ALL: [Border; 3] = [Border::Full, Border::Same, Border::Valid];

    /// The number of windows along one axis, given the sizes of the source and the template on it.
    pub fn windows(self, source: i64, template: i64) -> i64 {
        match self {
            Border::Full => source + template - 1,
            Border::Same => source,
            Border::Valid => source - template + 1,
        }
    }

    /// The number of pixels by which the first window starts before the source, along one axis.
    pub fn margin(self, template: usize) -> usize {
        match self {
            Border::Full => template - 1,
            Border::Same => template / 2,
            Border::Valid => 0,
        }
    }

    /// The size query for the second scratch buffer of the `Advanced` functions.
    pub fn advanced_query(self) -> Signature {
        let name = format!("nppiCrossCorr{self:?}_NormLevel_GetAdvancedScratchBufferSize");
        let params = [
            SOURCE_ROI,
            TEMPLATE_ROI,
            Param::int("nSizeofDstData", Role::ScoreBytes),
            Param::int("nSrcChannels", Role::ChannelCount),
        ];
        let user = format!("the last buffer of nppiCrossCorr{self:?}_NormLevelAdvanced");
        Signature::size_query(Domain::Image, name, &user, &params).in_forms(Forms::Plain)
    }
}

/// One template matching function.
#[derive(Clone, Copy, Debug)]
pub struct Matching {
    pub measure: Measure,
    pub border: Border,
    /// Whether this is a `NormLevelAdvanced` function, which takes a second scratch buffer.
    pub advanced: bool,
    /// The element type of the source and the template.
    pub element: Type,
    pub score: Type,
    pub layout: Layout,
}

impl Matching {
    pub fn is_scaled(&self) -> bool {
        self.score == Type::U8
    }

    /// The end of the function's name, such as `8u32f_C1R`.
    fn suffix(&self) -> String {
        let Matching { element, score, layout, .. } = self;
        let score = if score == element { String::new() } else { score.to_string() };
        format!("{element}{score}_{layout:?}R{}", if self.is_scaled() { "Sfs" } else { "" })
    }

    pub fn name(&self) -> String {
        let (family, form) = match self.measure {
            Measure::Products => ("CrossCorr", ""),
            Measure::Correlation => ("CrossCorr", "_Norm"),
            Measure::Distance => ("SqrDistance", "_Norm"),
            Measure::Coefficient if self.advanced => ("CrossCorr", "_NormLevelAdvanced"),
            Measure::Coefficient => ("CrossCorr", "_NormLevel"),
        };
        format!("nppi{family}{:?}{form}_{}", self.border, self.suffix())
    }

    pub fn signature(&self) -> Signature {
        let measure = match self.measure {
            Measure::Products => "cross-correlation",
            Measure::Correlation => "normalised cross-correlation",
            Measure::Distance => "normalised squared distance",
            Measure::Coefficient => "correlation coefficient",
        };
        let windows = match self.border {
            Border::Full => "that touches",
            Border::Same => "centred in",
            Border::Valid => "within",
        };
        let summary = format!("The {measure} of a template and each window {windows} the source");
        let scores =
            Param::output("pDst", Role::Destination, self.score, Extent::OfWindows(self.border));
        let start = Signature::new(Domain::Image, self.name(), summary);
        let call = with_inputs(start, self.element, self.layout)
            .with_image(scores.with_channels(self.layout.channels()))
            .with_all(self.is_scaled().then_some(Param::SCALE_FACTOR))
            .in_forms(if self.advanced { Forms::Ctx } else { Forms::Both });
        self.scratch()
            .fold(call, |call, (name, query)| call.with_scratch(Param::SCRATCH.named(name), query))
    }

    /// The size query for `pDeviceBuffer`, if the function has that parameter. An `Advanced`
    /// function uses the query of the corresponding `NormLevel` function.
    pub fn query(&self) -> Option<Signature> {
        let name = format!("nppi{:?}NormLevelGetBufferHostSize_{}", self.border, self.suffix());
        let user = Matching { advanced: false, ..*self }.name();
        (self.measure == Measure::Coefficient)
            .then(|| Signature::size_query(Domain::Image, name, &user, &[Param::ROI]))
    }

    /// Its scratch parameters, each with its size query.
    pub fn scratch(&self) -> impl Iterator<Item = (&'static str, Signature)> + use<> {
        let second =
            self.advanced.then(|| ("pAdvancedScratchBuffer", self.border.advanced_query()));
        self.query().map(|query| ("pDeviceBuffer", query)).into_iter().chain(second)
    }
}

/// Appends the source and the template, each with its step and its size.
pub(crate) fn with_inputs(start: Signature, element: Type, layout: Layout) -> Signature {
    let [source, template] = [
        Param::input("pSrc", Role::Source, element, Extent::OfRoi),
        Param::input("pTpl", Role::Template, element, Extent::OfTemplate),
    ]
    .map(|image| image.with_channels(layout.channels()));
    start.with_image(source).with(SOURCE_ROI).with_image(template).with(TEMPLATE_ROI)
}

pub fn rows() -> Vec<Matching> {
    use {Layout::*, Measure::*, Type::*};
    let types = [(U8, U8), (U8, F32), (S8, F32), (U16, F32), (F32, F32), (F64, F64)];
    let (layouts, everywhere) = (&Layout::EACH_CHANNEL[..], &Border::ALL[..]);
    let families = [
        (Products, false, &[Border::Valid][..], &types[1..], &[C1][..]),
        (Correlation, false, everywhere, &types, layouts),
        (Distance, false, everywhere, &types[..5], layouts),
        (Coefficient, false, everywhere, &types, layouts),
        (Coefficient, true, everywhere, &types[1..], &[C1, C3, C4]),
    ];
    let mut rows = Vec::new();
    for (measure, advanced, borders, types, layouts) in families {
        for &border in borders {
            for &(element, score) in types {
                let row = |&layout| Matching { measure, border, advanced, element, score, layout };
                rows.extend(layouts.iter().map(row));
            }
        }
    }
    rows
}

pub fn signatures() -> Vec<Signature> {
    let with_query =
        |row: Matching| row.query().filter(|_| !row.advanced).into_iter().chain([row.signature()]);
    rows().into_iter().flat_map(with_query).chain(Border::ALL.map(Border::advanced_query)).collect()
}
