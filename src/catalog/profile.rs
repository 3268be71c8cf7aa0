//! Radial profiles.

use crate::{Domain, Element, Extent, Forms, Param, Role, Signature, Type};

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
        let stretch = [
            Param::number("nAstigmatismRatio", Role::Ratio, Type::F32),
            Param::number("nOrientationRadians", Role::Angle, Type::F32),
        ];
        let rings = Param::output("pProfileData", Role::Rings, Type::F32, Extent::OfRings);
        Signature::new(Domain::Image, format!("nppi{self:?}RadialProfile_32f_C1R"), summary)
            .with_image(Param::input("pSrc", Role::Source, Type::F32, Extent::OfRoi))
            .with(Param::ROI)
            .with(Param::value("oCenter", Role::Centre, Element::NppiPoint32f))
            .with_all(stretch.into_iter().filter(|_| self == Profile::Elliptical))
            .with(Param { element: Element::NppiProfileData, ..rings })
            .with(Param::number("nProfileSamples", Role::RingCount, Type::U16))
            .in_forms(Forms::Ctx)
    }
}
