//! Statistics of regions. The three forms of a type and a number of channels share a kernel.

use super::{Function, Generated};
use rnpp_catalog::regions::{self, Regions};
use rnpp_catalog::{Domain, Query};

pub fn generate() -> Generated {
    let mut generated = Generated::new("Query, Type::*, regions::{List::*, Regions}");
    for row @ Regions { element, channels, .. } in regions::rows() {
        let kernel = format!("rnpp_Regions_{element}_C{channels}");
        let arguments = format!("Npp{element}, {channels}");
        generated
            .module(Domain::Image, &format!("regions_{element}"), &["regions/kernel.cuh"])
            .instantiate("RNPP_REGIONS_KERNEL", &kernel, &arguments);
        if row.has_own_query() {
            generated.query(row.query(), Query::OfRegions(row));
        }
        let on_host = format!("host::regions::statistics::<{arguments}>");
        let function = Function::of_kernel("regions::Job", &kernel, on_host);
        generated.export(row.signature(), row, &kernel, function);
    }
    generated
}
