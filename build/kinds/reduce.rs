//! Reductions, with one module for each operator of each library.

use super::{Function, Generated};
use rnpp_catalog::{Layout, Query, Reduction};
use std::collections::{BTreeMap, BTreeSet};

pub fn generate() -> Generated {
    let mut generated = Generated::new("Layout::*, Query, reduce::Form");
    let rows = rnpp_catalog::reductions();
    let mut users: BTreeMap<String, Vec<&Reduction>> = BTreeMap::new();
    for row in &rows {
        let (kernel, operator, types) = (kernel_name(row), row.operator, row.operator_types());
        let on_host = format!(
            "host::reduce::reduce::<host::reduce::{}::{}<{types}>>",
            operator.family, operator.name
        );
        generated.query(row.query_signature(), Query::Shared);
        generated.export(
            row.signature(),
            row.form(),
            &kernel,
            Function::of_kernel("reduce::Job", &kernel, on_host),
        );
        users.entry(kernel).or_default().push(row);
    }
    for (kernel, rows) in users {
        instantiate(&mut generated, &kernel, &rows);
    }
    generated
}

/// The entry point that serves a row. Rows that differ only in their outputs share one.
fn kernel_name(row: &Reduction) -> String {
    let (domain, operator) = (row.domain(), row.operator.name);
    let types = row.operator_types().replace("Npp", "").replace(", ", "");
    format!("rnpp_{domain:?}{operator}_{types}_{:?}", kernel_layout(row))
}

/// Pooled channels are a wider image of one, and alpha is reduced but not written.
fn kernel_layout(row: &Reduction) -> Layout {
    match row.layout {
        _ if row.pooled => Layout::C1,
        Layout::AC4 => Layout::C4,
        layout => layout,
    }
}

/// A kernel has code only for the outputs that its rows have.
fn instantiate(generated: &mut Generated, kernel: &str, rows: &[&Reduction]) {
    let (domain, operator) = (rows[0].domain(), rows[0].operator);
    let outputs = rows.iter().flat_map(|row| row.outputs());
    let outputs: BTreeSet<_> = outputs
        .map(|output| {
            format!(", Output<Statistic::{:?}, Npp{}>", output.statistic, output.element.part())
        })
        .collect();
    let (types, layout, outputs) =
        (rows[0].operator_types(), kernel_layout(rows[0]), String::from_iter(outputs));
    let includes = [&format!("reduce/operators/{}.cuh", operator.family), "reduce/kernel.cuh"];
    let module = generated.module(domain, &format!("{domain:?}_{}", operator.name), &includes);
    module.instantiate(
        "RNPP_REDUCE_KERNEL",
        kernel,
        &format!("{}<{types}>, {layout:?}{outputs}", operator.name),
    );
}
