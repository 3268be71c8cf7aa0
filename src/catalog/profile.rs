//! Radial profiles.

use crate::{CType, Forms, Signature, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    Circular,
    Elliptical,
}

pub const PROFILES: [Profile; 2] = [Profile::Circular, Profile::Elliptical];

pub fn signatures() -> Vec<Signature> {
    PROFILES.map(Profile::signature).into()
}

impl Profile {
    pub fn signature(self) -> Signature {
        let summary = "Writes the count, the mean and the standard deviation of the pixels on each ring around oCenter";
        let mut signature = Signature::new(format!("nppi{self:?}RadialProfile_32f_C1R"), summary)
            .with_image("Src", CType::source(Type::F32))
            .with("oSizeROI", CType::ROI)
            .with("oCenter", CType::Struct("NppiPoint32f"));
        if self == Profile::Elliptical {
            signature = signature
                .with("nAstigmatismRatio", CType::Element(Type::F32))
                .with("nOrientationRadians", CType::Element(Type::F32));
        }
        signature
            .with("pProfileData", CType::Struct("NppiProfileData").mut_pointer())
            .with("nProfileSamples", CType::Element(Type::U16))
            .in_forms(Forms::Ctx)
    }
}
