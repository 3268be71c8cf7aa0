//! Histograms of images.

use crate::{Domain, Extent, Layout, Param, Role, Signature, Space, Type};

/// How the caller specifies the levels, which are the boundaries of the bins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Levels {
    /// By their number, the lowest level and the highest level. They are evenly spaced.
    Even,
    /// As an array in device memory.
    Range,
}

#[derive(Clone, Copy, Debug)]
pub struct Histogram {
    pub levels: Levels,
    pub element: Type,
    pub layout: Layout,
}

/// `nppiEvenLevelsHost_32s`.
#[derive(Clone, Copy, Debug)]
pub struct EvenLevels;

const LEVEL_COUNT: Param = Param::int("nLevels", Role::LevelCount);
const ENDS: [Param; 2] = [
    Param::number("nLowerLevel", Role::LowerLevel, Type::S32),
    Param::number("nUpperLevel", Role::UpperLevel, Type::S32),
];

pub fn rows() -> Vec<Histogram> {
    let integers = [Type::U8, Type::U16, Type::S16];
    let even = integers.map(|element| (Levels::Even, element));
    let range = integers.into_iter().chain([Type::F32]).map(|element| (Levels::Range, element));
    let layouts = |(levels, element)| {
        Layout::EACH_CHANNEL.map(|layout| Histogram { levels, element, layout })
    };
    even.into_iter().chain(range).flat_map(layouts).collect()
}

pub fn signatures() -> Vec<Signature> {
    let both = |row: Histogram| [row.size_query(), row.signature()];
    rows().into_iter().flat_map(both).chain([even_levels()]).collect()
}

pub fn even_levels() -> Signature {
    let summary =
        "Writes to host memory nLevels levels from the lower to the upper, the wider gaps first";
    let levels = Param::output("hpLevels", Role::Levels, Type::S32, Extent::OfLevels);
    Signature::new(Domain::Image, "nppiEvenLevelsHost_32s", summary)
        .with(Param { space: Space::Host, ..levels })
        .with(LEVEL_COUNT)
        .with_all(ENDS)
}

impl Histogram {
    /// The element type of the array of levels.
    pub fn level(self) -> Type {
        if self.element.is_float() { Type::F32 } else { Type::S32 }
    }

    fn name(self, query: &str) -> String {
        format!("nppiHistogram{:?}{query}_{}_{:?}R", self.levels, self.element, self.layout)
    }

    pub fn signature(self) -> Signature {
        let channels = match self.layout {
            Layout::C1 => "",
            Layout::AC4 => ", for each channel but alpha",
            _ => ", for each channel",
        };
        let bins = match self.levels {
            Levels::Even => "in nLevels - 1 even bins from the lower level",
            Levels::Range => "from each level up to the next",
        };
        let source = Param::input("pSrc", Role::Source, self.element, Extent::OfRoi);
        let counts = Param::output("pHist", Role::Counts, Type::S32, Extent::OfBins);
        let levels = Param::input("pLevels", Role::Levels, self.level(), Extent::OfLevels);
        let of_channel = match self.levels {
            Levels::Even => vec![counts, LEVEL_COUNT, ENDS[0], ENDS[1]],
            Levels::Range => vec![counts, levels, LEVEL_COUNT],
        };
        Signature::new(Domain::Image, self.name(""), format!("Counts the pixels {bins}{channels}"))
            .with_image(source.with_channels(self.layout.channels()))
            .with(Param::ROI)
            .with_all(of_channel.into_iter().map(|param| param.for_each_of(self.layout.results())))
            .with_scratch(Param::SCRATCH.named("pBuffer"), self.size_query())
    }

    pub fn size_query(self) -> Signature {
        let params = [Param::ROI, LEVEL_COUNT.for_each_of(self.layout.results())];
        Signature::size_query(Domain::Image, self.name("GetBufferSize"), &self.name(""), &params)
    }
}
