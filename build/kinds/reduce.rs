//! Reductions, with one module for each operator of each library.

use super::{Export, Kind, Module};
use rnpp_catalog::{Domain, Layout, Output, Param, Reduction, Role};
use std::collections::{BTreeMap, BTreeSet};

/// The kernels of one module: for each entry point, the rows that use it.
type Users<'a> = BTreeMap<String, Vec<&'a Reduction>>;

pub fn generate() -> Kind {
    let rows = rnpp_catalog::reductions();
    let mut modules: BTreeMap<String, Users> = BTreeMap::new();
    for row in &rows {
        let name = format!("{:?}_{}", row.domain(), row.operator.name).to_lowercase();
        modules.entry(name).or_default().entry(kernel_name(row)).or_default().push(row);
    }
    Kind {
        exports: rows.iter().flat_map(|row| [size_query(row), function(row)]).collect(),
        modules: modules.into_iter().map(|(name, users)| module(name, &users)).collect(),
    }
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

fn module(name: String, users: &Users) -> Module {
    let row = users.values().flatten().next().expect("a module has a row");
    let operators = format!("reduce/operators/{}.cuh", row.operator.family);
    let mut module = Module::new(row.domain(), name, &[&operators, "reduce/kernel.cuh"]);
    for (kernel, rows) in users {
        let (operator, types, layout) =
            (rows[0].operator.name, rows[0].operator_types(), kernel_layout(rows[0]));
        // A kernel has code only for the outputs that its rows have.
        let outputs: BTreeSet<_> = rows
            .iter()
            .flat_map(|row| row.outputs())
            .map(|output| {
                format!(", Output<Statistic::{:?}, Npp{}>", output.statistic, output.element.part())
            })
            .collect();
        let outputs: String = outputs.into_iter().collect();
        let arguments = format!("{operator}<{types}>, {layout:?}{outputs}");
        module.instantiate("RNPP_REDUCE_KERNEL", kernel, &arguments);
    }
    module
}

/// The statement that hands a parameter to `ops::reduce::Reduction`.
fn gathering(Param { name, role }: &Param) -> String {
    match role {
        Role::Source(_) => format!("raw.source(\"{name}\", {name});"),
        Role::Step => format!("raw.step(\"{name}\", {name});"),
        Role::Roi => format!("raw.roi({name});"),
        Role::Length => format!("raw.length({name});"),
        Role::Mask => format!("raw.mask({name});"),
        Role::Channel => format!("raw.channel({name});"),
        Role::Output(Output { statistic, element, optional }) => format!(
            "raw.output(\"{name}\", {name} as usize, catalog::Output {{ optional: {optional}, \
             statistic: catalog::Statistic::{statistic:?}, element: catalog::Type::{element:?} }});"
        ),
        Role::Bound(_) => format!("raw.bound({name});"),
        Role::Bounds(_) => format!("raw.bounds(\"{name}\", {name});"),
        Role::CrossingType => format!("raw.crossing_type({name});"),
        Role::ScaleFactor => format!("raw.scale_factor({name});"),
        Role::Scratch => format!("raw.scratch({name});"),
    }
}

fn function(row: &Reduction) -> Export {
    let Reduction { operator, layout, pooled, .. } = row;
    let body = format!(
        "let mut raw = ops::reduce::Reduction::new({channels}, {results}, {pooled});
        {gather}
        raw.run(call, &kernels::{kernel}, host::reduce::reduce::<host::reduce::{family}::{operator}<{types}>>)",
        channels = layout.channels(),
        results = row.results(),
        gather = row.params.iter().map(gathering).collect::<Vec<_>>().join("\n        "),
        family = operator.family,
        operator = operator.name,
        types = row.operator_types(),
        kernel = kernel_name(row),
    );
    Export { signature: row.signature(), body }
}

fn size_query(row: &Reduction) -> Export {
    let body = match row.domain() {
        Domain::Signal => "ops::signal_scratch_size(call, nLength, hpBufferSize)",
        Domain::Image => "ops::image_scratch_size(call, oSizeROI, hpBufferSize)",
    };
    Export { signature: row.query_signature(), body: body.into() }
}
