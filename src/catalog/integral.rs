//! Integral images, and the deviations of rectangles that they give.

use crate::Type::{self, F32, F64, S32, U8};
use crate::{Domain, Element, Extent, Param, Role, Signature};

#[derive(Clone, Copy, Debug)]
pub struct Integral {
    pub sums: Type,
    pub squares: Option<Type>,
}

pub const INTEGRALS: [Integral; 5] = [
    Integral { sums: S32, squares: None },
    Integral { sums: F32, squares: None },
    Integral { sums: S32, squares: Some(S32) },
    Integral { sums: S32, squares: Some(F64) },
    Integral { sums: F32, squares: Some(F64) },
];

#[derive(Clone, Copy, Debug)]
pub struct RectStdDev {
    pub sums: Type,
    pub squares: Type,
    pub result: Type,
}

pub const DEVIATIONS: [RectStdDev; 3] = [
    RectStdDev { sums: F32, squares: F64, result: F32 },
    RectStdDev { sums: S32, squares: F64, result: F32 },
    RectStdDev { sums: S32, squares: S32, result: S32 },
];

pub fn signatures() -> Vec<Signature> {
    let deviations = DEVIATIONS.map(RectStdDev::signature);
    INTEGRALS.map(Integral::signature).into_iter().chain(deviations).collect()
}

impl Integral {
    pub fn signature(self) -> Signature {
        let sums = self.sums;
        let table =
            |name, element| Param::output(name, Role::Destination, element, Extent::OfRoiPlusOne);
        let start = |name: String, what| {
            let summary = format!(
                "Writes {what} above and to the left of each corner, in one more row and column"
            );
            Signature::new(Domain::Image, name, summary)
                .with_image(Param::input("pSrc", Role::Source, U8, Extent::OfRoi))
                .with_image(table("pDst", sums))
        };
        let Some(squares) = self.squares else {
            return start(format!("nppiIntegral_8u{sums}_C1R"), "nVal plus the sum of the pixels")
                .with(Param::ROI)
                .with(Param::number("nVal", Role::Start, sums));
        };
        let suffix = if squares == sums { String::new() } else { squares.to_string() };
        start(
            format!("nppiSqrIntegral_8u{sums}{suffix}_C1R"),
            "the sums of the pixels and of their squares",
        )
        .with_image(table("pSqr", squares))
        .with(Param::ROI)
        .with(Param::number("nVal", Role::Start, sums))
        .with(Param::number("nValSqr", Role::Start, squares))
    }
}

impl RectStdDev {
    pub fn is_scaled(self) -> bool {
        self.result == S32
    }

    pub fn signature(self) -> Signature {
        let RectStdDev { sums, squares, result } = self;
        let suffix = if result == sums { String::new() } else { result.to_string() };
        let name = format!(
            "nppiRectStdDev_{sums}{suffix}_C1R{}",
            if self.is_scaled() { "Sfs" } else { "" }
        );
        let summary =
            "Writes the standard deviation in oRect, moved to each pixel, from two integral images";
        Signature::new(Domain::Image, name, summary)
            .with_image(Param::input("pSrc", Role::Source, sums, Extent::OfRoiPlusRect))
            .with_image(Param::input("pSqr", Role::Source, squares, Extent::OfRoiPlusRect))
            .with_image(Param::output("pDst", Role::Destination, result, Extent::OfRoi))
            .with(Param::ROI)
            .with(Param::value("oRect", Role::Rect, Element::NppiRect))
            .with_all(self.is_scaled().then_some(Param::SCALE_FACTOR))
    }
}
