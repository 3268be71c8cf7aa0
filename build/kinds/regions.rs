//! Statistics of regions. The three forms of a type and a number of channels share a kernel.
//! To save space, 16s also uses the kernels of 16u.

use super::{Function, Generated};
use rnpp_catalog::regions::{self, Regions};
use rnpp_catalog::{Domain, Query, Type};

pub fn generate() -> Generated {
    let mut generated = Generated::new("Query, Type::*, regions::{List::*, Regions}");
    for row @ Regions { element, channels, .. } in regions::rows() {
        let read_as = if element == Type::S16 { Type::U16 } else { element };
        let kernel = format!("rnpp_Regions_{read_as}_C{channels}");
        generated
            .module(Domain::Image, &format!("regions_{read_as}"), &["regions/kernel.cuh"])
            .instantiate("RNPP_REGIONS_KERNEL", &kernel, &format!("Npp{read_as}, {channels}"));
        if row.has_own_query() {
            generated.query(row.query(), Query::OfRegions(row));
        }
        let on_host = format!("host::regions::statistics::<Npp{element}, {channels}>");
        let function = Function::of_kernel("regions::Job", &kernel, on_host);
        generated.export(row.signature(), row, &format!("regions_{element}_C{channels}"), function);
    }
    generated
}
