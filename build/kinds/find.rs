//! Finding a template, with a module that ranks the windows of each type, and one that selects.

use super::{Function, Generated};
use rnpp_catalog::find::{self, Find};
use rnpp_catalog::{Domain, Query, Type};

pub fn generate() -> Generated {
    let mut generated = Generated::new("Layout::*, Query, Type::*, find::{Find, Measure::*}");
    let select = generated.module(Domain::Image, "find_select", &["find/select.cuh"]);
    select.kernels.extend(["rnpp_find_cells", "rnpp_find_select"].map(String::from));
    generated.query(find::query(), Query::OfFind);
    for row @ Find { measure, element, .. } in find::rows() {
        let module =
            generated.module(Domain::Image, &format!("find_{element}"), &["find/kernel.cuh"]);
        // The measures share the kernels that sum in integers.
        let own = if element == Type::U8 { "Either".into() } else { format!("{measure:?}") };
        let shapes = [("tiles", &*own), ("single", &own), ("tensor", "Either")];
        let fields = shapes.map(|(shape, measure)| {
            let r#macro = format!("RNPP_FIND_{}_KERNEL", shape.to_uppercase());
            let kernel = format!("rnpp_find_{measure}_{element}_{shape}").to_lowercase();
            module.instantiate(&r#macro, &kernel, &format!("{measure}<Npp{element}>"));
            format!("{shape}: &kernels::{kernel}")
        });
        let kernels = format!("gpu::find::Kernels {{ {} }}", fields.join(", "));
        let function = Function { kernels, ..Function::of_job("find::Job", "host::find::find") };
        generated.export(
            row.signature(),
            row,
            &format!("find_{own}_{element}").to_lowercase(),
            function,
        );
    }
    generated
}
