//! Finding a template, with a module that ranks the windows of each type, and one that selects.

use super::{Function, Generated};
use rnpp_catalog::find::{self, Find};
use rnpp_catalog::{Domain, Query};

pub fn generate() -> Generated {
    let mut generated = Generated::new("Layout::*, Query, Type::*, find::{Find, Measure::*}");
    let select = generated.module(Domain::Image, "find_select", &["find/select.cuh"]);
    select.kernels.extend(["rnpp_find_cells", "rnpp_find_select"].map(String::from));
    generated.query(find::query(), Query::OfFind);
    for row @ Find { measure, element, .. } in find::rows() {
        let (of_type, name) =
            (format!("find_{element}"), format!("find_{measure:?}_{element}").to_lowercase());
        let module = generated.module(Domain::Image, &of_type, &["find/kernel.cuh"]);
        let operator = format!("{measure:?}<Npp{element}>");
        // The measures share their tensor kernel.
        let shapes = [
            ("tiles", &name, &operator),
            ("single", &name, &operator),
            ("tensor", &of_type, &format!("Npp{element}")),
        ];
        let fields = shapes.map(|(shape, name, argument)| {
            let kernel = format!("rnpp_{name}_{shape}");
            module.instantiate(
                &format!("RNPP_FIND_{}_KERNEL", shape.to_uppercase()),
                &kernel,
                argument,
            );
            format!("{shape}: &kernels::{kernel}")
        });
        let kernels = format!("gpu::find::Kernels {{ {} }}", fields.join(", "));
        let function = Function { kernels, ..Function::of_job("find::Job", "host::find::find") };
        generated.export(row.signature(), row, &name, function);
    }
    generated
}
