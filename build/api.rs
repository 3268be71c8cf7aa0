//! Writes the tables in which the Rust API finds a function by its types.

use crate::kinds::Generated;
use rnpp_catalog::{Kind, histogram, integral, map, matching};
use std::collections::{BTreeMap, HashMap};

/// The entries of each table in a module, by the table's name and type.
type Tables = BTreeMap<[&'static str; 2], Vec<String>>;

/// The source that `api::tables` includes.
pub fn tables(kinds: &[(Kind, Generated)]) -> String {
    let exports = kinds.iter().flat_map(|(_, generated)| &generated.exports);
    let functions: HashMap<_, _> =
        exports.filter_map(|it| Some((&*it.signature.name, it.function.as_ref()?))).collect();
    let add = |tables: &mut Tables, table, row: String, name: &str| {
        let entry = format!("({row}, &functions::{}),\n", functions[name]);
        let entries = tables.entry(table).or_default();
        if !entries.contains(&entry) {
            entries.push(entry);
        }
    };

    // An image's function comes before a signal's, since its results are doubles.
    let (mut reducers, mut rows) = (Tables::new(), rnpp_catalog::reductions());
    rows.retain(|row| !row.pooled && row.sources().all(|source| source == row.element()));
    rows.sort_by_key(|row| std::cmp::Reverse(row.domain()));
    for row in rows {
        let outputs: Vec<_> = row.outputs().map(|it| (it.statistic, it.element)).collect();
        let (element, layout) = (row.element(), row.layout);
        let reducer = format!(
            "Reducer {{ element: {element:?}, layout: {layout:?}, outputs: &{outputs:?} }}"
        );
        add(&mut reducers, [row.operator.name, "Reducers"], reducer, &row.name);
    }

    let mut mappers = Tables::new();
    for row in map::rows().into_iter().filter(|row| row.layout.is_none()) {
        let (source, result, rounding) = (row.operands[0].element(), row.result, row.rounding[1]);
        if row.operands.iter().all(|operand| operand.element() == source) {
            let mapper = format!(
                "Mapper {{ source: {source:?}, result: {result:?}, rounding: Rounding::{rounding:?} }}"
            );
            add(&mut mappers, [row.family, "Mappers"], mapper, &row.signature.name);
        }
    }
    // The API names tables after their families, and these are not identifiers.
    mappers.retain(|[family, _], _| family.starts_with(char::is_alphabetic));

    let mut others = Tables::new();
    for row in histogram::rows() {
        add(&mut others, ["HISTOGRAMS", "Histograms"], format!("{row:?}"), &row.signature().name);
    }
    for row in integral::DEVIATIONS {
        add(&mut others, ["DEVIATIONS", "Deviations"], format!("{row:?}"), &row.signature().name);
    }
    for row in matching::rows().into_iter().filter(|row| !row.advanced) {
        add(&mut others, ["MATCHINGS", "Matchings"], format!("{row:?}"), &row.name());
    }
    let imports = "histogram::{*, Levels::*}, integral::*, matching::{*, Border::*, Measure::*}";
    let extensions = [Kind::Regions, Kind::Find, Kind::Fidelity];
    let extensions = kinds.iter().filter(|(kind, _)| extensions.contains(kind));
    [
        extensions.map(|(kind, generated)| every_row(*kind, generated)).collect(),
        module("reduce", "Statistic::*", &reducers),
        module("map", "map::Rounding", &mappers),
        module("images", imports, &others),
    ]
    .concat()
}

/// A module, named after the kind, whose table `ROWS` has all of the kind's functions. The type of a
/// row has the kind's name.
fn every_row(kind: Kind, generated: &Generated) -> String {
    let entries = generated.exports.iter().filter_map(|export| {
        Some(format!("({}, &functions::{}),\n", export.descriptor, export.function.as_ref()?))
    });
    let name = kind.name();
    let table = format!("Table<rnpp_catalog::{name}::{kind:?}, job::{name}::Job>");
    module(name, generated.imports, &Tables::from([(["ROWS", &*table.leak()], entries.collect())]))
}

fn module(name: &str, imports: &str, tables: &Tables) -> String {
    let table = |([name, r#type], entries): (&[&str; 2], &Vec<String>)| {
        format!("pub static {name}: {type} = &[\n{}];\n", entries.concat())
    };
    format!(
        "#[allow(dead_code, non_upper_case_globals, unused_imports)]
pub mod {name} {{
use super::*;
use crate::dispatch::functions;
use rnpp_catalog::{{Layout::*, Type::*}};
use rnpp_catalog::{{{imports}}};
{}}}\n",
        tables.iter().map(table).collect::<String>()
    )
}
