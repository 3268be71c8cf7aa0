//! Puts a parameter into words, for the headers and the reference.

use crate::{Direction, Element, Extent, Param, Role, Signature, Space, Statistic};

impl Signature {
    /// Returns a sentence that describes `param`, which must be one of this function's parameters.
    pub fn describe(&self, param: &Param) -> String {
        let name = |role| self.param(role).map_or("", |other| other.name);
        let (roi, levels) = (name(Role::Roi), name(Role::LevelCount));
        let pixels = match param.channels {
            1 => "pixels".into(),
            channels => format!("pixels of {channels} channels"),
        };
        let each = |what: &str| match param.channels {
            1 => format!("one {what}"),
            channels => format!("one {what} for each of {channels} channels"),
        };
        let extent = match param.extent {
            Extent::Single => each("value"),
            Extent::OfLength => format!("{} elements", name(Role::Length)),
            Extent::OfRoi => format!("{roi} {pixels}"),
            Extent::OfRoiPlusOne => format!("one more row and column than {roi}"),
            Extent::OfRoiPlusRect => format!("{roi} extended by {}", name(Role::Rect)),
            Extent::OfTemplate => format!("{} {pixels}", name(Role::TemplateRoi)),
            Extent::OfWindows(_) => format!("{} per window", each("score")),
            Extent::OfBins => format!("{levels} - 1 values"),
            Extent::OfLevels => format!("{levels} values"),
            Extent::OfRings => format!("{} entries", name(Role::RingCount)),
            Extent::OfBatch => format!("{} per pair", each("entry")),
            Extent::OfRegions => format!("{} per region", each("entry")),
            Extent::OfMatches => format!("{} entries", name(Role::MatchCount)),
            Extent::OfSsimWindows => format!("ten fewer rows and columns than {roi}"),
            Extent::OfQuery => "as many bytes as the size query reports".into(),
        };
        let meaning = meaning(param);
        match param.space {
            Space::Value => format!("{meaning}."),
            Space::Host => format!("{meaning}, in host memory: {extent}."),
            Space::Device => format!("{meaning}, in device memory: {extent}."),
            Space::DeviceByChannel => {
                format!(
                    "{meaning}: a host array of {} device pointers, each to {extent}.",
                    param.channels
                )
            }
        }
    }
}

impl Direction {
    /// The direction as Doxygen spells it.
    pub fn word(self) -> &'static str {
        match self {
            Direction::In => "in",
            Direction::Out => "out",
            Direction::InOut => "in,out",
        }
    }
}

fn meaning(param: &Param) -> String {
    let fixed = match param.role {
        Role::Result(statistic) => result(statistic),
        Role::OptionalResult(statistic) => return format!("{} (may be null)", result(statistic)),
        Role::Source => "A source",
        Role::Template => "The template",
        Role::Mask => "The mask, whose zeros leave pixels out",
        Role::Destination if param.direction == Direction::InOut => "A source and the destination",
        Role::Destination => "The destination",
        Role::Step => "The bytes from one row of that image to the next",
        Role::Length => "The number of elements",
        Role::Roi => "The width and height of the region of interest, in pixels",
        Role::TemplateRoi => "The width and height of the template, in pixels",
        Role::ScaleFactor => "Results are multiplied by 2 to the minus this",
        Role::Scratch => "Scratch",
        Role::ScratchSize => "The number of bytes",
        Role::Channel => "The channel of interest, from 1",
        Role::LowerBound => "The lower end of the range",
        Role::UpperBound => "The upper end of the range",
        Role::CrossingType => "What counts as a crossing",
        Role::Constant => "The constant operand",
        Role::Parameter if param.element == Element::Int => "The integer of the formula",
        Role::Parameter => "The number of the formula",
        Role::Level => "The threshold",
        Role::Replacement => "What is written beyond the threshold",
        Role::Comparison => "NPP_CMP_LESS raises lower values; any other lowers higher ones",
        Role::RoundMode(_) => "How results are rounded",
        Role::Counts => "The counts",
        Role::Levels => "The edges of the bins",
        Role::LevelCount => "The number of edges, one more than the bins",
        Role::LowerLevel => "The first edge",
        Role::UpperLevel => "The last edge",
        Role::Start => "The value that is added to each sum",
        Role::Rect => "The rectangle, relative to each pixel",
        Role::Centre => "The centre of the rings",
        Role::Ratio => "The length of the ellipses over their width, at least 1",
        Role::Angle => "The angle of the long axis, clockwise from the vertical",
        Role::Rings => "The statistics of the rings",
        Role::RingCount => "The number of rings",
        Role::Scores => "The scores",
        Role::ImageList => "Descriptors of images",
        Role::ScratchList => "Descriptors of scratch",
        Role::BatchSize => "The number of pairs",
        Role::ScoreBytes => "The bytes of one score",
        Role::ChannelCount => "The channels of the source",
        Role::RegionList => "The regions",
        Role::RegionCount => "The number of regions",
        Role::RegionStatistics => "The statistics",
        Role::Matches => "The matches, best first",
        Role::MatchCount => "The most matches to find",
        Role::Separation => "The least distance between two matches, in pixels",
        Role::ScoreLimit => "The worst score that counts as a match; an infinity sets no limit",
        Role::DataRange => "The greatest possible value less the least, such as 255",
    };
    fixed.into()
}

fn result(statistic: Statistic) -> &'static str {
    match statistic {
        Statistic::Total | Statistic::TotalOrZero | Statistic::Root => "The result",
        Statistic::Mean => "The mean",
        Statistic::Psnr => "The ratio in decibels",
        Statistic::StdDev | Statistic::SampleStdDev => "The standard deviation",
        Statistic::Quality => "The quality index",
        Statistic::Min => "The minimum",
        Statistic::Max => "The maximum",
        Statistic::MinIndex => "The index of the first minimum",
        Statistic::MaxIndex => "The index of the first maximum",
        Statistic::MinX => "The column of the first minimum",
        Statistic::MinY => "The row of the first minimum",
        Statistic::MinPoint => "The place of the first minimum",
        Statistic::MaxX => "The column of the first maximum",
        Statistic::MaxY => "The row of the first maximum",
        Statistic::MaxPoint => "The place of the first maximum",
    }
}
