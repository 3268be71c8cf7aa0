//! The statistics of one region or of many, in one pass. NPP lacks these functions.

use crate::{Domain, Element, Extent, Param, Role, Signature, Type};

/// How a function is given its regions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum List {
    /// There is no list, and the ROI is the only region.
    Roi,
    /// Rectangles of one image.
    Rects,
    /// Descriptors, which may be of any images.
    Batch,
}

#[derive(Clone, Copy, Debug)]
pub struct Regions {
    pub list: List,
    pub element: Type,
    pub channels: usize,
}

pub fn rows() -> Vec<Regions> {
    let mut rows = Vec::new();
    for list in [List::Roi, List::Rects, List::Batch] {
        for element in [Type::U8, Type::U16, Type::S16, Type::F32] {
            rows.extend([1, 3, 4].map(|channels| Regions { list, element, channels }));
        }
    }
    rows
}

pub fn signatures() -> Vec<Signature> {
    let both = |row: Regions| {
        row.has_own_query().then(|| row.query()).into_iter().chain([row.signature()])
    };
    rows().into_iter().flat_map(both).collect()
}

const COUNT: Param = Param::int("nRegions", Role::RegionCount);

impl Regions {
    pub fn signature(self) -> Signature {
        let (subject, extent) = match self.list {
            List::Roi => ("the ROI, within pMask unless that is NULL", Extent::Single),
            List::Rects => (
                "each rectangle, clipped to the ROI and within pMask unless that is NULL",
                Extent::OfRegions,
            ),
            List::Batch => ("each region in a list of descriptors", Extent::OfRegions),
        };
        let summary = format!(
            "Writes, for each channel, the extremes and their places, the sum, the mean and the \
             standard deviation of {subject}"
        );
        let mut call = Signature::new(Domain::Image, self.name(""), summary).in_image_extensions();
        if self.list != List::Batch {
            let source = Param::input("pSrc", Role::Source, self.element, Extent::OfRoi);
            call = call
                .with_image(source.with_channels(self.channels))
                .with_image(Param::input("pMask", Role::Mask, Type::U8, Extent::OfRoi))
                .with(Param::ROI);
        }
        if self.list != List::Roi {
            let element =
                if self.list == List::Rects { Element::NppiRect } else { Element::RnppiRegion };
            let list = Param::input("pRegions", Role::RegionList, Type::U8, extent);
            call = call.with_all([Param { element, ..list }, COUNT]);
        }
        let results = Param::output("pStatistics", Role::RegionStatistics, Type::F64, extent);
        let results = Param { element: Element::RnppiStatistics, ..results };
        call.with_scratch(Param::SCRATCH, self.query()).with(results.with_channels(self.channels))
    }

    /// A batch uses the size query of the function that takes rectangles.
    pub fn has_own_query(self) -> bool {
        self.list != List::Batch
    }

    pub fn query(self) -> Signature {
        let (owner, user, size) = if self.list == List::Roi {
            (self, self.name(""), Param::ROI)
        } else {
            let [rects, batch] = [List::Rects, List::Batch].map(|list| Regions { list, ..self });
            (rects, format!("{} or {}", rects.name(""), batch.name("")), COUNT)
        };
        Signature::size_query(Domain::Image, owner.name("GetBufferHostSize"), &user, &[size])
            .in_image_extensions()
    }

    fn name(self, infix: &str) -> String {
        let family = match self.list {
            List::Roi => "Statistics",
            List::Rects => "RegionStatistics",
            List::Batch => "RegionStatisticsBatch",
        };
        format!("rnppi{family}{infix}_{}_C{}R", self.element, self.channels)
    }
}
