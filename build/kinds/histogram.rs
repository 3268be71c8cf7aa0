//! Histograms. Those of bytes share a kernel however their levels are given.
//!
//! Each kernel has a module to itself. They are large, and a first call unpacks its whole module.

use super::{Function, Generated};
use rnpp_catalog::histogram::{self, EvenLevels, Histogram};
use rnpp_catalog::{Domain, Query, Type};

pub fn generate() -> Generated {
    let mut generated = Generated::new("Layout::*, Query, Type::*, histogram::{*, Levels::*}");
    generated.on_host(histogram::even_levels(), EvenLevels);
    for row @ Histogram { levels, element, layout } in histogram::rows() {
        let bins = if element == Type::U8 { "Byte".into() } else { format!("{levels:?}") };
        let types = format!("{element}_C{}", layout.channels());
        let (kernel, module) =
            (format!("rnpp_Histogram{bins}_{types}"), format!("histogram_{bins}_{types}"));
        let arguments = format!("{bins}Bins<Npp{element}>, C{}", layout.channels());
        let module = generated.module(Domain::Image, &module, &["histogram/kernel.cuh"]);
        module.instantiate("RNPP_HISTOGRAM_KERNEL", &kernel, &arguments);

        let on_host = format!("host::histogram::count::<Npp{element}, Npp{}>", row.level());
        generated.query(row.size_query(), Query::SharedUnlessEmpty);
        generated.export(
            row.signature(),
            row,
            &kernel,
            Function::of_kernel("histogram::Job", &kernel, on_host),
        );
    }
    generated
}
