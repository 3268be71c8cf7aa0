//! The report of `rnpp compare`, in words and as JSON.

use comfy_table::{CellAlignment, Table, presets};
use rnpp_compare::session::{self, Totals};
use serde_json::{Value, json};

fn skipped(totals: &Totals) -> u64 {
    totals.skips.iter().map(|(_, count)| count).sum()
}

/// The timed calls, and their microseconds in NVIDIA's library and in rnpp.
fn total_time(all: &[Totals]) -> (u64, [f64; 2]) {
    let sum =
        |side: usize| all.iter().map(|it| it.microseconds[side]).fold(0.0, |sum, it| sum + it);
    (all.iter().map(|it| it.timed).sum(), [0, 1].map(sum))
}

pub fn text(all: &[Totals]) -> String {
    if all.is_empty() {
        return String::new();
    }
    let mut text = format!("\n{}\n\n{}\n", table(all), saving(all));
    for totals in all {
        let name = totals.symbol.name();
        if let Some(first) = totals.differences.first() {
            text += &format!("\n{}", session::text(name, first));
        }
    }
    let skips = all.iter().flat_map(|totals| totals.skips.iter().map(move |skip| (totals, skip)));
    for (index, (totals, (reason, count))) in skips.enumerate() {
        let (gap, name) = (if index == 0 { "\n" } else { "" }, totals.symbol.name());
        text += &format!("{gap}Skipped {} of {name}: {reason}\n", calls(*count));
    }
    text
}

fn calls(count: u64) -> String {
    format!("{count} call{}", if count == 1 { "" } else { "s" })
}

fn table(all: &[Totals]) -> String {
    let mut table = Table::new();
    let counts = ["calls", "identical", "close", "different", "skipped"];
    table.load_preset(presets::NOTHING);
    table.set_header([&["function"][..], &counts, &["worst", "NPP us", "rnpp us"]].concat());
    // What computes something comes before the size queries and the allocators.
    let (computing, others): (Vec<_>, Vec<_>) = all.iter().partition(|it| it.symbol.uses_the_gpu());
    for it in computing.into_iter().chain(others) {
        let counts = [it.calls].into_iter().chain(it.verdicts).chain([skipped(it)]);
        let worst = if it.worst == 0.0 { "-".into() } else { format!("{:.1e}", it.worst) };
        let time = |sum: f64| if it.timed == 0 { "-".into() } else { format!("{sum:.1}") };
        let cells = [it.symbol.name().into()].into_iter().chain(counts.map(|it| it.to_string()));
        table.add_row(cells.chain([worst]).chain(it.microseconds.map(time)));
    }
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((if index == 0 { 0 } else { 2 }, 0));
        column.set_cell_alignment(if index == 0 {
            CellAlignment::Left
        } else {
            CellAlignment::Right
        });
    }
    table.trim_fmt()
}

fn saving(all: &[Totals]) -> String {
    let (timed, [npp, rnpp]) = total_time(all);
    if timed == 0 {
        return "No call was timed. Each function's first call is left out.".into();
    }
    let (verb, change) = (if rnpp <= npp { "save" } else { "add" }, (npp - rnpp).abs());
    format!(
        "Switching would {verb} {change:.1} us of GPU time: {npp:.1} in NPP and {rnpp:.1} in rnpp, over {}.",
        calls(timed).replace(' ', " timed ")
    )
}

pub fn json(all: &[Totals], error: Option<&anyhow::Error>) -> Value {
    let function = |it: &Totals| {
        let reason = |(reason, count): &(rnpp_compare::Skip, u64)| json!({"reason": reason.to_string(), "calls": count});
        json!({
            "name": it.symbol.name(),
            "calls": it.calls,
            "identical": it.verdicts[0],
            "close": it.verdicts[1],
            "different": it.verdicts[2],
            "skipped": skipped(it),
            // JSON has no infinity.
            "worst_difference": it.worst.min(f64::MAX),
            "timed": it.timed,
            "npp_us": it.microseconds[0],
            "rnpp_us": it.microseconds[1],
            "differences": it.differences,
            "skips": Vec::from_iter(it.skips.iter().map(reason)),
        })
    };
    let (_, [npp, rnpp]) = total_time(all);
    json!({
        "version": 1,
        "functions": Vec::from_iter(all.iter().map(function)),
        "saved_us": npp - rnpp,
        "error": error.map(|error| format!("{error:#}")),
    })
}
