//! Integral images, which all share four kernels, and the deviations of rectangles.

use super::{Function, Generated};
use rnpp_catalog::Domain;
use rnpp_catalog::integral::{DEVIATIONS, INTEGRALS, RectStdDev};

const INCLUDES: [&str; 2] = ["integral/kernel.cuh", "integral/deviation.cuh"];

pub fn generate() -> Generated {
    let mut generated = Generated::new("Type::*, integral::*");
    let module = generated.module(Domain::Image, "integral", &INCLUDES);
    module.kernels.push("rnpp_IntegralColumns".into());
    module.instantiate("RNPP_INTEGRAL_KERNEL", "rnpp_IntegralBands", "ScanBand");
    module.instantiate("RNPP_INTEGRAL_KERNEL", "rnpp_IntegralRows", "SumRows");
    module.instantiate("RNPP_INTEGRAL_KERNEL", "rnpp_IntegralStrips", "ScanStrip");
    for row in INTEGRALS {
        let function = Function::of_job("integral::Job", "host::integral::integrate");
        generated.export(row.signature(), row, "integral", function);
    }
    for row @ RectStdDev { sums, squares, result } in DEVIATIONS {
        let kernel = format!("rnpp_RectStdDev_{sums}{squares}{result}");
        let types = format!("Npp{sums}, Npp{squares}, Npp{result}");
        let module = generated.module(Domain::Image, "integral", &INCLUDES);
        module.instantiate("RNPP_DEVIATION_KERNEL", &kernel, &types);
        let on_host = format!("host::integral::deviations::<{types}>");
        let function = Function::of_kernel("integral::Deviations", &kernel, on_host);
        generated.export(row.signature(), row, &kernel, function);
    }
    generated
}
