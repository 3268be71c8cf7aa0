//! Template matching, with one module for each measure and type of source.

use super::{Export, Kind, Module, plane};
use rnpp_catalog::Domain;
use rnpp_catalog::matching::{self, Extent, Matching, Measure};
use std::collections::BTreeMap;

pub fn generate() -> Kind {
    let (mut exports, mut modules) = (Vec::new(), BTreeMap::new());
    for row in matching::rows() {
        // The plain sum of products is a correlation without its last step.
        let measure =
            if row.measure == Measure::Products { Measure::Correlation } else { row.measure };
        let name = format!("matching_{measure:?}_{}", row.element).to_lowercase();
        let module = modules
            .entry(name.clone())
            .or_insert_with(|| Module::new(Domain::Image, &name, &["matching/kernel.cuh"]));
        let measure = format!("{measure:?}<Npp{}>", row.element);
        let mut kernels = String::new();
        for (shape, r#macro, more) in [
            ("tall", "RNPP_MATCH_TILES_KERNEL", ", true"),
            ("short", "RNPP_MATCH_TILES_KERNEL", ", false"),
            ("single", "RNPP_MATCH_SINGLE_KERNEL", ""),
        ] {
            let kernel = format!("rnpp_{name}_{shape}");
            module.instantiate(r#macro, &kernel, &format!("{measure}{more}"));
            kernels += &format!("{shape}: &kernels::{kernel}, ");
        }
        let body = "ops::image_scratch_size(call, oSizeROI, hpBufferSize)";
        let query = row.query().filter(|_| !row.advanced);
        exports.extend(query.map(|signature| Export { signature, body: body.into() }));
        exports.push(function(&row, &kernels));
    }
    exports.extend(Extent::ALL.map(advanced_query));
    Kind { exports, modules: modules.into_values().collect() }
}

fn function(row: &Matching, kernels: &str) -> Export {
    let Matching { measure, extent, advanced, element, score, layout } = row;
    let [source, template, scores] =
        ["Src", "Tpl", "Dst"].map(|name| plane(name, layout.channels()));
    let scale_factor = if row.is_scaled() { "nScaleFactor" } else { "0" };
    let scratch: String =
        row.scratch().map(|(name, _)| format!("(\"{name}\", {name}), ")).collect();
    let body = format!(
        "use catalog::{{Layout, Type, matching::*}};
        let row = &Matching {{
            measure: Measure::{measure:?}, extent: Extent::{extent:?}, advanced: {advanced},
            element: Type::{element:?}, score: Type::{score:?}, layout: Layout::{layout:?},
        }};
        ops::matching::Arguments {{
            source: {source}, source_size: oSrcRoiSize,
            template: {template}, template_size: oTplRoiSize,
            scores: {scores}, scale_factor: {scale_factor}, scratch: &[{scratch}],
        }}
        .run(call, row, &ops::matching::Kernels {{ {kernels}}})"
    );
    Export { signature: row.signature(), body }
}

fn advanced_query(extent: Extent) -> Export {
    let body = format!(
        "ops::matching::advanced_scratch_size(
            call, catalog::matching::Extent::{extent:?}, [oSrcRoiSize, oTplRoiSize],
            nSizeofDstData, nSrcChannels, hpBufferSize,
        )"
    );
    Export { signature: extent.advanced_query(), body }
}
