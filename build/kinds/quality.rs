//! The exports and kernels of the image quality metrics.

use super::{Export, Kind, Module, plane};
use rnpp_catalog::Domain;
use rnpp_catalog::quality::{self, Pairs, Quality};

pub fn generate() -> Kind {
    let mut exports = Vec::new();
    for row in quality::rows() {
        let measure = format!(
            "ops::quality::Measure {{ metric: catalog::quality::Metric::{:?}, channels: {} }}",
            row.metric, row.channels
        );
        if row.has_own_query() {
            let body = format!("{measure}.scratch_size(call, oSizeROI, hpBufferSize)");
            exports.push(Export { signature: row.query(), body });
        }
        exports
            .push(Export { signature: row.signature(), body: format!("{measure}.{}", run(row)) });
    }
    Kind { exports, modules: modules() }
}

fn run(row: Quality) -> String {
    let (roi, output) = (row.roi(), row.output());
    let results = format!("{roi}, \"{output}\", {output}");
    if row.pairs == Pairs::One {
        let [first, second] = ["Src1", "Src2"].map(|name| plane(name, row.channels));
        return format!("of_pair(call, [{first}, {second}], {results}, pDeviceBuffer)");
    }
    format!(
        "of_batch(call, ops::quality::Lists {{ images: [pSrc1BatchList, pSrc2BatchList], \
         buffers: pDeviceBufferList, count: nBatchSize, own_sizes: {} }}, {results})",
        row.pairs == Pairs::Advanced
    )
}

fn modules() -> Vec<Module> {
    let mut errors = Module::new(Domain::Image, "quality_errors", &["quality/errors.cuh"]);
    for channels in ["1", "3"] {
        errors.instantiate("RNPP_ERRORS_KERNEL", &format!("rnpp_errors_c{channels}"), channels);
    }
    let mut similarity =
        Module::new(Domain::Image, "quality_similarity", &["quality/similarity.cuh"]);
    let mut add = |kernel: &str, arguments: &str| {
        similarity.instantiate("RNPP_SIMILARITY_KERNEL", &format!("rnpp_{kernel}"), arguments);
    };
    add("shrink", "SHRINK, ShrinkParams, shrink");
    add("combine", "COMBINE, CombineParams, combine");
    for of in ["8u", "32f"] {
        add(&format!("score_{of}"), &format!("SCORE, ScoreParams, score<Npp{of}>"));
        let low_pass = format!("LowPassParams, low_pass<Npp{of}");
        add(&format!("exact_low_pass_{of}"), &format!("EXACT, {low_pass}, ExactFilter>"));
        add(&format!("quick_low_pass_{of}"), &format!("QUICK, {low_pass}, QuickFilter<Npp{of}>>"));
    }
    vec![errors, similarity]
}
