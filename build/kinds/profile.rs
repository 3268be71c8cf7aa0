//! Radial profiles. A circle is an ellipse, so they share a kernel.

use super::{Function, Generated};
use rnpp_catalog::Domain;
use rnpp_catalog::profile::PROFILES;

pub fn generate() -> Generated {
    let mut generated = Generated::new("profile::Profile::*");
    let module = generated.module(Domain::Image, "profile", &["profile/kernel.cuh"]);
    module.kernels.push("rnpp_RadialProfile".into());
    for row in PROFILES {
        let function = Function::of_job("profile::Job", "host::profile::profile");
        generated.export(row.signature(), row, "profile", function);
    }
    generated
}
