//! The exports and kernels of the standard SSIM, MS-SSIM and PSNR.

use super::{Function, Generated};
use rnpp_catalog::fidelity::{self, Fidelity, Metric};
use rnpp_catalog::{Domain, Query};

pub fn generate() -> Generated {
    let mut generated = Generated::new("Query, Type::*, fidelity::{Fidelity, Form::*, Metric::*}");
    let add_kernel = |generated: &mut Generated, name: &str, arguments: &str| {
        let module = generated.module(Domain::Image, "fidelity", &["fidelity/kernel.cuh"]);
        module.instantiate("RNPP_FIDELITY_KERNEL", &format!("rnpp_fidelity_{name}"), arguments);
    };
    add_kernel(&mut generated, "halve", "HALVE_THREADS, 1, halve");
    add_kernel(&mut generated, "finish", "MOST_SCALES * WARP, 1, finish");
    for row @ Fidelity { element, channels, .. } in fidelity::rows() {
        if row.has_own_query() {
            generated.query(row.query(), Query::OfFidelity(row));
        }
        let (name, arguments) = match row.metric {
            Metric::Psnr => (
                format!("errors_{element}_c{channels}"),
                format!("ERROR_THREADS, 4, errors<Npp{element}, {channels}>"),
            ),
            _ => ("score".into(), "SCORE_THREADS, SCORE_BLOCKS, score".into()),
        };
        add_kernel(&mut generated, &name, &arguments);
        let (kernel, on_host) = (format!("rnpp_fidelity_{name}"), "host::fidelity::run".into());
        let function = Function::of_kernel("fidelity::Job", &kernel, on_host);
        generated.export(row.signature(), row, &format!("fidelity_{name}"), function);
    }
    generated
}
