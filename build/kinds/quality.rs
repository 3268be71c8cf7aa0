//! The exports and kernels of the image quality metrics.

use super::{Function, Generated};
use rnpp_catalog::{Domain, Query, quality};

pub fn generate() -> Generated {
    let mut generated = Generated::new("Query, quality::{Measure, Metric::*, Pairs::*, Quality}");
    for row in quality::rows() {
        if row.has_own_query() {
            generated.query(row.query(), Query::OfQuality(row.measure()));
        }
        let function = Function::of_job("quality::Job", "host::quality::run");
        generated.export(row.signature(), row, "quality", function);
    }

    let errors = generated.module(Domain::Image, "quality_errors", &["quality/errors.cuh"]);
    for channels in ["1", "3"] {
        errors.instantiate("RNPP_ERRORS_KERNEL", &format!("rnpp_errors_c{channels}"), channels);
    }
    let similarity =
        generated.module(Domain::Image, "quality_similarity", &["quality/similarity.cuh"]);
    let mut add = |kernel: &str, arguments: &str| {
        similarity.instantiate("RNPP_SIMILARITY_KERNEL", &format!("rnpp_{kernel}"), arguments);
    };
    add("shrink", "SHRINK, ShrinkParams, shrink");
    add("halve", "HALVE, HalveParams, halve");
    add("score", "SCORE, ScoreParams, score");
    add("combine", "COMBINE, CombineParams, combine");
    for of in ["8u", "32f"] {
        let low_pass = format!("LowPassParams, low_pass<Npp{of}");
        add(&format!("exact_low_pass_{of}"), &format!("EXACT, {low_pass}, ExactFilter>"));
        add(&format!("quick_low_pass_{of}"), &format!("QUICK, {low_pass}, QuickFilter<Npp{of}>>"));
    }
    generated
}
