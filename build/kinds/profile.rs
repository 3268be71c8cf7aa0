//! Radial profiles. A circle is an ellipse, so they share a kernel.

use super::{Export, Kind, Module, plane};
use rnpp_catalog::Domain;
use rnpp_catalog::profile::{PROFILES, Profile};

pub fn generate() -> Kind {
    let mut module = Module::new(Domain::Image, "profile", &["profile/kernel.cuh"]);
    module.kernels.push("rnpp_RadialProfile".into());
    let export = |row: Profile| {
        let stretch = match row {
            Profile::Circular => "None",
            Profile::Elliptical => "Some((nAstigmatismRatio, nOrientationRadians))",
        };
        let body = format!(
            "ops::profile::Profile {{
            source: {source}, roi: oSizeROI, centre: oCenter, stretch: {stretch},
            rings: pProfileData, ring_count: nProfileSamples,
        }}.run(call)",
            source = plane("Src", 1),
        );
        Export { signature: row.signature(), body }
    };
    Kind { exports: PROFILES.map(export).into(), modules: vec![module] }
}
