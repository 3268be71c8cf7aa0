//! Elementwise functions, with one module for each family of operators in each library.

use super::{Function, Generated};
use heck::ToSnakeCase;
use rnpp_catalog::map::{self, Operand, Operator, Row, RunningSum};
use rnpp_catalog::{Domain, Query, Role};

pub fn generate() -> Generated {
    let mut generated =
        Generated::new("Query, map::{Checks::*, Form, Input::*, Rounding::*, RunningSum}");
    for row in map::rows() {
        let (Operator { family, name, .. }, domain) = (row.operator, row.signature.domain);
        let suffixes: Vec<_> = row.operator_types().iter().map(ToString::to_string).collect();
        let constant = row.operands.iter().position(|it| !matches!(it, Operand::Source(..)));
        let variant = constant.map(|index| format!("_constant{index}")).unwrap_or_default();
        let (kernel, types) = (
            format!("rnpp_{domain:?}{name}_{}{variant}", suffixes.concat()),
            format!("Npp{}", suffixes.join(", Npp")),
        );
        let operators = format!("map/operators/{family}.cuh");
        let includes = ["map/signal.cuh", "map/rows.cuh", &operators];
        let module = generated.module(domain, &format!("{domain:?}_map_{family}"), &includes);
        let constants = constant.map_or(0, |index| 1 << index);
        let operator = format!("{name}<{types}>");
        module.instantiate("RNPP_MAP_SIGNAL", &kernel, &format!("{constants}, {operator}"));
        let for_rows = row.layout.map(|_| {
            module.instantiate("RNPP_MAP_ROWS", &format!("{kernel}_rows"), &operator);
            format!("Some(&kernels::{kernel}_rows)")
        });
        let kernels = format!("(&kernels::{kernel}, {})", for_rows.as_deref().unwrap_or("None"));

        let (walk, name, form) = (host_walk(&row), name.to_snake_case(), row.form());
        let on_host = format!(
            "|job| unsafe {{ host::map::{walk}(job, host::map::{family}::{name}::<{types}>) }}"
        );
        generated.export(
            row.signature,
            form,
            &kernel,
            Function { job: "map::Job", kernels, on_host },
        );
    }

    let module = generated.module(Domain::Signal, "signal_running_sum", &["map/running_sum.cuh"]);
    module.kernels = ["", "Short", "Reset"].map(|part| format!("rnpp_RunningSum{part}")).into();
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
