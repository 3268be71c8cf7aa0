//! Integral images, which all share two kernels, and the deviations of rectangles.

use super::{Export, Kind, Module, plane};
use rnpp_catalog::Domain;
use rnpp_catalog::integral::{DEVIATIONS, INTEGRALS, RectStdDev};

pub fn generate() -> Kind {
    let mut module =
        Module::new(Domain::Image, "integral", &["integral/kernel.cuh", "integral/deviation.cuh"]);
    module.instantiate("RNPP_INTEGRAL_KERNEL", "rnpp_IntegralColumns", "SumColumns");
    module.instantiate("RNPP_INTEGRAL_KERNEL", "rnpp_IntegralBands", "ScanBand");
    let mut exports = Vec::new();
    for row in INTEGRALS {
        let target = |name, integrand: String, start| {
            let target =
                format!("Target {{ integrand: Integrand::{integrand}, start: {start}.into() }}");
            format!("({}, {target}), ", plane(name, 1))
        };
        let mut targets = target("Dst", format!("Sums{}", row.sums), "nVal");
        targets.extend(row.squares.map(|own| target("Sqr", format!("Squares{own}"), "nValSqr")));
        let body = format!(
            "use ops::integral::{{Integrand, Target}};
        ops::integral::run(call, {}, oSizeROI, &[{targets}])",
            plane("Src", 1)
        );
        exports.push(Export { signature: row.signature(), body });
    }
    for row @ RectStdDev { sums, squares, result } in DEVIATIONS {
        let kernel = format!("rnpp_RectStdDev_{sums}{squares}{result}");
        let types = format!("Npp{sums}, Npp{squares}, Npp{result}");
        module.instantiate("RNPP_DEVIATION_KERNEL", &kernel, &types);
        let body = format!(
            "ops::integral::RectStdDev {{ planes: [{planes}], roi: oSizeROI, rect: oRect, scale_factor: {scale} }}
            .run(call, &kernels::{kernel}, host::integral::deviations::<{types}>)",
            planes = ["Src", "Sqr", "Dst"].map(|name| plane(name, 1)).join(", "),
            scale = if row.is_scaled() { "nScaleFactor" } else { "0" },
        );
        exports.push(Export { signature: row.signature(), body });
    }
    Kind { exports, modules: vec![module] }
}
