//! Draws a bar chart of the speed-up over NPP for each group of functions.

use crate::mode::MODES;
use crate::report::{groups, ratios};
use crate::results::{NPP, Run, geometric_mean};
use anyhow::Result;
use std::fmt::Write;

const WIDTH: f64 = 760.0;
const LABELS: f64 = 210.0;
const BARS: f64 = 470.0;
const TOP: f64 = 36.0;
const ROW: f64 = 36.0;
const BAR: f64 = 14.0;

pub fn svg(run: &Run) -> Result<String> {
    let pair = |(group, cases): (_, Vec<_>)| {
        let mean = |modes| geometric_mean(ratios(&cases, NPP, modes)).unwrap_or(0.0);
        (group, [mean(&MODES[..3]), mean(&MODES[3..])])
    };
    let bars: Vec<_> = groups(run).into_iter().map(pair).collect();
    let longest = bars.iter().flat_map(|&(_, means)| means).fold(1.0, f64::max);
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
        r#"<text x="10" y="20" font-size="14">How many times as fast as NPP: geometric mean over all shapes and ways of calling</text>"#
    )?;
    for (index, &(group, [warm, cold])) in bars.iter().enumerate() {
        let top = TOP + ROW * index as f64;
        let (left, middle) = (LABELS - 8.0, top + BAR + 4.0);
        writeln!(svg, r#"<text x="{left}" y="{middle}" text-anchor="end">{group}</text>"#)?;
        for (top, mean, data, fill) in
            [(top, warm, "warm", "indianred"), (top + BAR, cold, "cold", "steelblue")]
        {
            let (length, right, baseline) = (x(mean) - LABELS, x(mean) + 8.0, top + 11.0);
            writeln!(
                svg,
                r#"<rect x="{LABELS}" y="{top}" width="{length:.1}" height="{BAR}" fill="{fill}"/>"#
            )?;
            writeln!(svg, r#"<text x="{right:.1}" y="{baseline}">{mean:.2} {data}</text>"#)?;
        }
    }
    writeln!(svg, r#"<path d="M{:.1} {}V{bottom}" stroke="black"/>"#, x(1.0), TOP - 4.0)?;
    writeln!(
        svg,
        r#"<text x="{:.1}" y="{}" text-anchor="middle">NPP</text>"#,
        x(1.0),
        bottom + 16.0
    )?;
    Ok(svg + "</svg>\n")
}
