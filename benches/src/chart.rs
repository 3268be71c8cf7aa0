//! Draws a bar chart of the speed-up over NPP for each group of functions.

use crate::results::{Case, geometric_mean, grouped};
use anyhow::Result;
use std::fmt::Write;

const WIDTH: f64 = 760.0;
const LABELS: f64 = 210.0;
const BARS: f64 = 490.0;
const TOP: f64 = 36.0;
const ROW: f64 = 20.0;

pub fn svg(cases: &[Case]) -> Result<String> {
    let bar = |(group, cases): (_, Vec<&Case>)| {
        Some((group, geometric_mean(cases.iter().map(|case| case.speedup()))?))
    };
    let bars: Vec<_> = grouped(cases, Case::group).into_iter().filter_map(bar).collect();
    let longest = bars.iter().map(|&(_, ratio)| ratio).fold(1.0, f64::max);
    let x = |ratio: f64| LABELS + BARS * ratio / longest;
    let bottom = TOP + ROW * bars.len() as f64;

    let (mut svg, height) = (String::new(), bottom + 30.0);
    writeln!(
        svg,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" font-family="sans-serif" font-size="12">"#
    )?;
    writeln!(svg, r#"<rect width="{WIDTH}" height="{height}" fill="white"/>"#)?;
    writeln!(
        svg,
        r#"<text x="10" y="20" font-size="14">How many times as fast as NPP: geometric mean of queued calls</text>"#
    )?;
    for (index, &(group, ours)) in bars.iter().enumerate() {
        let top = TOP + ROW * index as f64;
        let (baseline, length) = (top + 12.0, x(ours) - LABELS);
        writeln!(
            svg,
            r#"<text x="{}" y="{baseline}" text-anchor="end">{group}</text>"#,
            LABELS - 8.0
        )?;
        writeln!(
            svg,
            r#"<rect x="{LABELS}" y="{top}" width="{length:.1}" height="15" fill="steelblue"/>"#
        )?;
        writeln!(svg, r#"<text x="{:.1}" y="{baseline}">{ours:.1}</text>"#, x(ours) + 8.0)?;
    }
    writeln!(svg, r#"<path d="M{:.1} {}V{bottom}" stroke="darkorange"/>"#, x(1.0), TOP - 4.0)?;
    writeln!(
        svg,
        r#"<text x="{:.1}" y="{}" text-anchor="middle">NPP</text>"#,
        x(1.0),
        bottom + 16.0
    )?;
    Ok(svg + "</svg>\n")
}
