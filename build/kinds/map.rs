//! Elementwise functions, with one module for each family of operators in each library.

use super::{Function, Generated};
use heck::ToSnakeCase;
use rnpp_catalog::map::{self, Operator, Row, RunningSum};
use rnpp_catalog::{Domain, Query, Role};

pub fn generate() -> Generated {
    let mut generated =
        Generated::new("Query, map::{Checks::*, Form, Input::*, Rounding::*, RunningSum}");
    for row in map::rows() {
        let (Operator { family, name, .. }, domain) = (row.operator, row.signature.domain);
        let suffixes: Vec<_> = row.operator_types().iter().map(ToString::to_string).collect();
        let (kernel, types) = (
            format!("rnpp_{domain:?}{name}_{}", suffixes.concat()),
            format!("Npp{}", suffixes.join(", Npp")),
        );
        let includes = ["map/kernel.cuh", &format!("map/operators/{family}.cuh")];
        let module = generated.module(domain, &format!("{domain:?}_map_{family}"), &includes);
        module.instantiate(
            "RNPP_MAP_KERNEL",
            &kernel,
            &format!("Domain::{domain:?}, {name}<{types}>"),
        );

        let (walk, name, form) = (host_walk(&row), name.to_snake_case(), row.form());
        let on_host = format!(
            "|job| unsafe {{ host::map::{walk}(job, host::map::{family}::{name}::<{types}>) }}"
        );
        generated.export(
            row.signature,
            form,
            &kernel,
            Function::of_kernel("map::Job", &kernel, on_host),
        );
    }

    let module = generated.module(Domain::Signal, "signal_running_sum", &["map/running_sum.cuh"]);
    module.kernels = vec!["rnpp_RunningSum".into(), "rnpp_RunningSumReset".into()];
    let function = Function::of_job("map::RunningSumJob", "host::map::running_sum");
    generated.export(map::running_sum(), RunningSum, "running_sum", function);
    generated.query(map::running_sum_query(), Query::RunningSum);
    generated
}

/// The function of `host::map` that applies the row's operator to each element.
fn host_walk(row: &Row) -> &'static str {
    match (row.operands.len(), row.signature.all(Role::Destination).count()) {
        (1, 1) => "unary",
        (1, _) => "unary_to_pair",
        (2, _) => "binary",
        _ => "ternary",
    }
}
