//! Elementwise functions, with one module for each family of operators in each library.

use super::{Export, Kind, Module, plane};
use rnpp_catalog::map::{self, Operand, Row};
use rnpp_catalog::{CType, Domain, Layout, Type};
use std::collections::BTreeMap;

pub fn generate() -> Kind {
    let (mut modules, mut exports) = (BTreeMap::new(), Vec::new());
    for row in map::rows() {
        let (family, operator, types) = (row.operator.family, row.operator.name, types(&row));
        let domain = if row.layout.is_some() { Domain::Image } else { Domain::Signal };
        let name = format!("{domain:?}_map_{family}").to_lowercase();
        let includes = ["map/kernel.cuh", &format!("map/operators/{family}.cuh")];
        let kernel =
            format!("rnpp_{domain:?}{operator}_{}", types.replace(", ", "").replace("Npp", ""));
        let arguments = format!("Domain::{domain:?}, {operator}<{types}>");
        let module =
            modules.entry(name).or_insert_with_key(|name| Module::new(domain, name, &includes));
        module.instantiate("RNPP_MAP_KERNEL", &kernel, &arguments);
        exports.push(Export { body: body(&row, &kernel, &types), signature: row.signature });
    }

    let mut scan = Module::new(Domain::Signal, "signal_running_sum", &["map/running_sum.cuh"]);
    scan.kernels = vec!["rnpp_RunningSum".into(), "rnpp_RunningSumReset".into()];
    exports.extend([
        Export {
            signature: map::running_sum(),
            body: "ops::map::running_sum(call, pSrc, pDst, nLength, pDeviceBuffer)".into(),
        },
        Export {
            signature: map::running_sum_query(),
            body: "ops::map::running_sum_scratch_size(call, nLength, hpBufferSize)".into(),
        },
    ]);
    Kind { exports, modules: modules.into_values().chain([scan]).collect() }
}

/// The operator's type arguments.
fn types(row: &Row) -> String {
    let seen = |element: Type| match (row.operator.name, element.part().bytes()) {
        // These see only bits, so types of one size share a kernel.
        ("Copy" | "ShiftLeft", 1) => Type::U8,
        ("Copy" | "ShiftLeft", 2) => Type::U16,
        ("Copy" | "ShiftLeft", 4) => Type::U32,
        ("Copy", _) => Type::S64,
        _ if row.operator.by_parts => element.part(),
        _ => element,
    };
    let operands = row.operands.iter().filter(|_| row.operator.mixes_types);
    let all = operands.map(Operand::element).chain([row.result]);
    all.map(|element| format!("Npp{}", seen(element))).collect::<Vec<_>>().join(", ")
}

/// How many of the operator's elements make one of the caller's pixels.
fn lanes(row: &Row) -> usize {
    match row.layout {
        Some(Layout::AC4) => 1,
        _ if row.operator.by_parts && row.result.is_pair() => 2,
        _ => row.channels(),
    }
}

fn body(row: &Row, kernel: &str, types: &str) -> String {
    let raw_plane = |name: &str| match row.layout {
        Some(_) => plane(&name[1..], row.channels()),
        None => format!("ops::map::signal(\"{name}\", {name})"),
    };
    let operand = |operand: &Operand| match operand {
        Operand::Source(name, _) => format!("map.source({});", raw_plane(name)),
        Operand::Constant(name, _) => format!("map.constant({name});"),
        Operand::Bytes(byte, element) => format!("map.constant([{byte}u8; {}]);", element.bytes()),
    };
    let targets = row.targets.iter().map(|name| format!("map.target({});", raw_plane(name)));
    let scalars = row.signature.params.iter().filter_map(|(name, ctype)| scalar(row, name, ctype));
    let above = row.family.contains("_GT").then(|| "map.limit_from_above();".into());
    let statements: Vec<String> =
        row.operands.iter().map(operand).chain(targets).chain(scalars).chain(above).collect();

    let walk = match (row.operands.len(), row.targets.len()) {
        (1, 1) => "unary",
        (1, _) => "unary_to_pair",
        (2, _) => "binary",
        _ => "ternary",
    };
    let snake_case = |(at, letter): (usize, char)| {
        let gap = (at > 0 && letter.is_ascii_uppercase()).then_some('_');
        gap.into_iter().chain([letter.to_ascii_lowercase()])
    };
    let function: String = row.operator.name.char_indices().flat_map(snake_case).collect();
    format!(
        "let mut map = ops::map::Map::new({lanes}, catalog::map::Checks::{checks:?}, [{rounding}]);
        {statements}
        let on_host = |job: &_| host::map::{walk}(job, host::map::{family}::{function}::<{types}>);
        map.run(call, &kernels::{kernel}, on_host)",
        lanes = lanes(row),
        checks = row.checks,
        rounding = row.rounding.map(|mode| format!("catalog::map::Rounding::{mode:?}")).join(", "),
        statements = statements.join("\n        "),
        family = row.operator.family,
    )
}

/// The statement that hands `ops::map::Map` a parameter that is neither an operand nor a target.
fn scalar(row: &Row, name: &str, ctype: &CType) -> Option<String> {
    let method = match (name, ctype) {
        ("nLength", CType::Size) => "length",
        ("nLength", _) => "unsigned_length",
        ("oSizeROI", _) => "roi",
        ("nScaleFactor", _) => "scale_factor",
        ("eRoundMode", _) if row.operands[0].element().is_float() => "float_round_mode",
        ("eRoundMode", _) => "integer_round_mode",
        ("nRndMode", _) => "division_round_mode",
        ("nRelOp", _) => "comparison",
        ("nLevel", _) if row.result.is_pair() => "modulus_level",
        ("nLevel", _) => "level",
        ("nValue", _) if row.family.ends_with("Val") => "replacement",
        ("nValue", CType::Int) | ("vDiv" | "nParam", _) => "parameter",
        _ => return None,
    };
    Some(format!("map.{method}({name});"))
}
