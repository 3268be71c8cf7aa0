//! Template matching: the `CrossCorr` and `SqrDistance` functions.

use crate::{CType, Forms, Layout, Signature, Type};

/// What a window of the source is scored by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// The sum of its products with the template.
    Products,
    /// That sum over the root of the product of both energies.
    Correlation,
    /// The sum of the squared differences, over the same root.
    Distance,
    /// The correlation after each has lost its mean.
    Coefficient,
}

/// Which windows are scored. Outside the source they hold zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// All that touch the source.
    Full,
    /// Those whose centre is in it.
    Same,
    /// Those that lie in it whole.
    Valid,
}

impl Extent {
    pub const ALL: [Extent; 3] = [Extent::Full, Extent::Same, Extent::Valid];

    /// How many windows lie along a side.
    pub fn windows(self, source: i64, template: i64) -> i64 {
        match self {
            Extent::Full => source + template - 1,
            Extent::Same => source,
            Extent::Valid => source - template + 1,
        }
    }

    /// How far before the source the first of them starts.
    pub fn margin(self, template: usize) -> usize {
        match self {
            Extent::Full => template - 1,
            Extent::Same => template / 2,
            Extent::Valid => 0,
        }
    }

    /// The query for the second scratch of the `Advanced` functions.
    pub fn advanced_query(self) -> Signature {
        let name = format!("nppiCrossCorr{self:?}_NormLevel_GetAdvancedScratchBufferSize");
        let params = [
            ("oSrcRoiSize", CType::ROI),
            ("oTplRoiSize", CType::ROI),
            ("nSizeofDstData", CType::Int),
            ("nSrcChannels", CType::Int),
        ];
        let user = format!("the last buffer of nppiCrossCorr{self:?}_NormLevelAdvanced");
        Signature::size_query(name, &user, &params).in_forms(Forms::Plain)
    }
}

/// One function.
#[derive(Clone, Copy, Debug)]
pub struct Matching {
    pub measure: Measure,
    pub extent: Extent,
    /// Whether it is the form of the coefficient that takes a second scratch.
    pub advanced: bool,
    /// Of the source and the template.
    pub element: Type,
    pub score: Type,
    pub layout: Layout,
}

impl Matching {
    pub fn is_scaled(&self) -> bool {
        self.score == Type::U8
    }

    /// Such as `8u32f_C1R`.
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
        format!("nppi{family}{:?}{form}_{}", self.extent, self.suffix())
    }

    pub fn signature(&self) -> Signature {
        let measure = match self.measure {
            Measure::Products => "cross-correlation",
            Measure::Correlation => "normalised cross-correlation",
            Measure::Distance => "normalised squared distance",
            Measure::Coefficient => "correlation coefficient",
        };
        let windows = match self.extent {
            Extent::Full => "that touches",
            Extent::Same => "centred in",
            Extent::Valid => "within",
        };
        let summary = format!("The {measure} of a template and each window {windows} the source");
        let mut signature = Signature::new(self.name(), summary)
            .with_image("Src", CType::source(self.element))
            .with("oSrcRoiSize", CType::ROI)
            .with_image("Tpl", CType::source(self.element))
            .with("oTplRoiSize", CType::ROI)
            .with_image("Dst", CType::target(self.score));
        if self.is_scaled() {
            signature = signature.with("nScaleFactor", CType::Int);
        }
        for (name, _) in self.scratch() {
            signature = signature.with(name, CType::target(Type::U8));
        }
        signature.in_forms(if self.advanced { Forms::Ctx } else { Forms::Both })
    }

    /// The query for `pDeviceBuffer`. An `Advanced` function shares that of its sibling.
    pub fn query(&self) -> Option<Signature> {
        let name = format!("nppi{:?}NormLevelGetBufferHostSize_{}", self.extent, self.suffix());
        let user = Matching { advanced: false, ..*self }.name();
        (self.measure == Measure::Coefficient)
            .then(|| Signature::size_query(name, &user, &[("oSizeROI", CType::ROI)]))
    }

    /// Its scratch parameters, each with its size query.
    pub fn scratch(&self) -> impl Iterator<Item = (&'static str, Signature)> + use<> {
        let second =
            self.advanced.then(|| ("pAdvancedScratchBuffer", self.extent.advanced_query()));
        self.query().map(|query| ("pDeviceBuffer", query)).into_iter().chain(second)
    }
}

pub fn rows() -> Vec<Matching> {
    use {Layout::*, Measure::*, Type::*};
    let types = [(U8, U8), (U8, F32), (S8, F32), (U16, F32), (F32, F32), (F64, F64)];
    let (layouts, everywhere) = (&Layout::EACH_CHANNEL[..], &Extent::ALL[..]);
    let families = [
        (Products, false, &[Extent::Valid][..], &types[1..], &[C1][..]),
        (Correlation, false, everywhere, &types, layouts),
        (Distance, false, everywhere, &types[..5], layouts),
        (Coefficient, false, everywhere, &types, layouts),
        (Coefficient, true, everywhere, &types[1..], &[C1, C3, C4]),
    ];
    let mut rows = Vec::new();
    for (measure, advanced, extents, types, layouts) in families {
        for &extent in extents {
            for &(element, score) in types {
                let row = |&layout| Matching { measure, extent, advanced, element, score, layout };
                rows.extend(layouts.iter().map(row));
            }
        }
    }
    rows
}

pub fn signatures() -> Vec<Signature> {
    let with_query =
        |row: Matching| row.query().filter(|_| !row.advanced).into_iter().chain([row.signature()]);
    rows().into_iter().flat_map(with_query).chain(Extent::ALL.map(Extent::advanced_query)).collect()
}
