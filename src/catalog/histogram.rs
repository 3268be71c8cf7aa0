//! Histograms of images.

use crate::{CType, Layout, Signature, Type};

/// How the bins' edges are given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Levels {
    /// By their count and their two ends.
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
    Signature::new("nppiEvenLevelsHost_32s", summary)
        .with("hpLevels", CType::target(Type::S32))
        .with("nLevels", CType::Int)
        .with("nLowerLevel", CType::Element(Type::S32))
        .with("nUpperLevel", CType::Element(Type::S32))
}

impl Histogram {
    /// The type of an array of levels.
    pub fn level(self) -> Type {
        if self.element.is_float() { Type::F32 } else { Type::S32 }
    }

    fn name(self, query: &str) -> String {
        format!("nppiHistogram{:?}{query}_{}_{:?}R", self.levels, self.element, self.layout)
    }

    /// Several channels have a host array of what one channel has.
    fn for_each_channel(self, ctype: CType) -> CType {
        if self.layout == Layout::C1 { ctype } else { ctype.mut_pointer() }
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
        let each = |ctype| self.for_each_channel(ctype);
        let start = Signature::new(self.name(""), format!("Counts the pixels {bins}{channels}"))
            .with_image("Src", CType::source(self.element))
            .with("oSizeROI", CType::ROI)
            .with("pHist", each(CType::target(Type::S32)));
        match self.levels {
            Levels::Even => start
                .with("nLevels", each(CType::Int))
                .with("nLowerLevel", each(CType::Element(Type::S32)))
                .with("nUpperLevel", each(CType::Element(Type::S32))),
            Levels::Range => start
                .with("pLevels", each(CType::source(self.level())))
                .with("nLevels", each(CType::Int)),
        }
        .with("pBuffer", CType::target(Type::U8))
    }

    pub fn size_query(self) -> Signature {
        let params = [("oSizeROI", CType::ROI), ("nLevels", self.for_each_channel(CType::Int))];
        Signature::size_query(self.name("GetBufferSize"), &self.name(""), &params)
    }
}
