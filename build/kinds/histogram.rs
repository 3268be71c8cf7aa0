//! Histograms. Those of bytes share a kernel however their levels are given.
//!
//! Each kernel has a module to itself. They are large, and a first call unpacks its whole module.

use super::{Export, Kind, Module, plane};
use rnpp_catalog::histogram::{self, Histogram, Levels};
use rnpp_catalog::{Domain, Layout, Type};
use std::collections::BTreeMap;

pub fn generate() -> Kind {
    let mut modules = BTreeMap::new();
    let body = "ops::histogram::even_levels(call, hpLevels, nLevels, nLowerLevel, nUpperLevel)";
    let mut exports = vec![Export { signature: histogram::even_levels(), body: body.into() }];
    for row in histogram::rows() {
        let Histogram { levels, element, layout } = row;
        let bins = if element == Type::U8 { "Byte".into() } else { format!("{levels:?}") };
        let (channels, counted) = (layout.channels(), layout.results());
        let kernel = format!("rnpp_Histogram{bins}_{element}_C{channels}");
        let name = format!("histogram_{bins}_{element}_c{channels}").to_lowercase();
        let module = modules
            .entry(name)
            .or_insert_with_key(|name| Module::new(Domain::Image, name, &["histogram/kernel.cuh"]));
        module.instantiate(
            "RNPP_HISTOGRAM_KERNEL",
            &kernel,
            &format!("{bins}Bins<Npp{element}>, C{channels}"),
        );

        // One channel's argument is an array of one.
        let array = |name| {
            if layout == Layout::C1 { format!("&raw const {name}") } else { String::from(name) }
        };
        let levels = match levels {
            Levels::Even => format!("Even({}, {})", array("nLowerLevel"), array("nUpperLevel")),
            Levels::Range => format!("Range(({}).cast())", array("pLevels")),
        };
        let body = format!(
            "ops::histogram::Histogram {{
            source: {source}, roi: oSizeROI, stored: {channels}, channels: {counted}, counts: {counts},
            level_counts: {level_counts}, levels: ops::histogram::RawLevels::{levels}, scratch: pBuffer,
        }}.run(call, &kernels::{kernel}, host::histogram::count::<Npp{element}, Npp{level}>)",
            source = plane("Src", channels),
            counts = array("pHist"),
            level_counts = array("nLevels"),
            level = row.level(),
        );
        let query = "ops::histogram::scratch_size(call, oSizeROI, hpBufferSize)";
        exports.push(Export { signature: row.size_query(), body: query.into() });
        exports.push(Export { signature: row.signature(), body });
    }
    Kind { exports, modules: modules.into_values().collect() }
}
