//! Template matching, with one module for each measure and type of source.

use super::{Function, Generated};
use rnpp_catalog::matching::{self, Border, Measure};
use rnpp_catalog::{Domain, Query, Type};

/// Each shape of kernel that all types have, with its macro and that macro's last arguments.
const SHAPES: [(&str, &str, &str); 5] = [
    ("tall", "RNPP_MATCH_TILES_KERNEL", ", true"),
    ("short", "RNPP_MATCH_TILES_KERNEL", ", false"),
    ("point", "RNPP_MATCH_DIRECT_KERNEL", ", 1"),
    ("column", "RNPP_MATCH_DIRECT_KERNEL", ", COLUMN_ROWS"),
    ("single", "RNPP_MATCH_SINGLE_KERNEL", ""),
];

pub fn generate() -> Generated {
    let imports = "Layout::*, Query, Type::*, matching::{Border::*, Matching, Measure::*}";
    let mut generated = Generated::new(imports);
    for row in matching::rows() {
        // The plain sum of products is a correlation without its last step.
        let measure =
            if row.measure == Measure::Products { Measure::Correlation } else { row.measure };
        let name = format!("matching_{measure:?}_{}", row.element).to_lowercase();
        let module = generated.module(Domain::Image, &name, &["matching/kernel.cuh"]);
        let fields = SHAPES.map(|(shape, r#macro, more)| {
            let kernel = format!("rnpp_{name}_{shape}");
            module.instantiate(r#macro, &kernel, &format!("{measure:?}<Npp{}>{more}", row.element));
            format!("{shape}: &kernels::{kernel}")
        });
        let tensor = if row.element == Type::F64 {
            "None".into()
        } else {
            let kernel = format!("rnpp_{name}_tensor");
            module.instantiate(
                "RNPP_MATCH_TENSOR_KERNEL",
                &kernel,
                &format!("{measure:?}<Npp{}>", row.element),
            );
            format!("Some(&kernels::{kernel})")
        };
        if let Some(query) = row.query().filter(|_| !row.advanced) {
            generated.query(query, Query::Shared);
        }
        let kernels =
            format!("gpu::matching::Kernels {{ {}, tensor: {tensor} }}", fields.join(", "));
        let function =
            Function { kernels, ..Function::of_job("matching::Job", "host::matching::score") };
        generated.export(row.signature(), row, &name, function);
    }
    for border in Border::ALL {
        generated.query(border.advanced_query(), Query::AdvancedMatching(border));
    }
    generated
}
