//! Integral images, and the deviations of rectangles that they give.

use crate::Type::{self, F32, F64, S32, U8};
use crate::{CType, Signature};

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
        let start = |name: String, what| {
            let summary = format!(
                "Writes {what} above and to the left of each corner, in one more row and column"
            );
            Signature::new(name, summary)
                .with_image("Src", CType::source(U8))
                .with_image("Dst", CType::target(sums))
        };
        let Some(squares) = self.squares else {
            return start(format!("nppiIntegral_8u{sums}_C1R"), "nVal plus the sum of the pixels")
                .with("oSizeROI", CType::ROI)
                .with("nVal", CType::Element(sums));
        };
        let suffix = if squares == sums { String::new() } else { squares.to_string() };
        start(
            format!("nppiSqrIntegral_8u{sums}{suffix}_C1R"),
            "the sums of the pixels and of their squares",
        )
        .with_image("Sqr", CType::target(squares))
        .with("oSizeROI", CType::ROI)
        .with("nVal", CType::Element(sums))
        .with("nValSqr", CType::Element(squares))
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
        let signature = Signature::new(name, summary)
            .with_image("Src", CType::source(sums))
            .with_image("Sqr", CType::source(squares))
            .with_image("Dst", CType::target(result))
            .with("oSizeROI", CType::ROI)
            .with("oRect", CType::Struct("NppiRect"));
        if self.is_scaled() { signature.with("nScaleFactor", CType::Int) } else { signature }
    }
}
