//! Draws each family's speed-up on NPP as a bar, with a mark where the floor would put it.

use crate::results::{Case, families, geometric_mean};
use anyhow::Result;
use std::fmt::Write;

const WIDTH: f64 = 760.0;
const LABELS: f64 = 210.0;
const BARS: f64 = 490.0;
const TOP: f64 = 50.0;
const ROW: f64 = 20.0;

pub fn svg(cases: &[Case]) -> Result<String> {
    let bar = |(family, cases): (_, Vec<&Case>)| {
        let floor = geometric_mean(cases.iter().map(|case| case.npp.queued / case.floor.queued))?;
        Some((family, geometric_mean(cases.iter().map(|case| case.speedup()))?, floor))
    };
    let bars: Vec<_> = families(cases).into_iter().filter_map(bar).collect();
    let longest = bars.iter().map(|&(_, ours, floor)| ours.max(floor)).fold(1.0, f64::max);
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
    writeln!(
        svg,
        r#"<text x="10" y="37">The bar is rnpp. The mark is the floor, a launch that only reads the input.</text>"#
    )?;
    for (index, &(family, ours, floor)) in bars.iter().enumerate() {
        let top = TOP + ROW * index as f64;
        let (baseline, length) = (top + 12.0, x(ours) - LABELS);
        writeln!(
            svg,
            r#"<text x="{}" y="{baseline}" text-anchor="end">{family}</text>"#,
            LABELS - 8.0
        )?;
        writeln!(
            svg,
            r#"<rect x="{LABELS}" y="{top}" width="{length:.1}" height="15" fill="steelblue"/>"#
        )?;
        writeln!(svg, r#"<rect x="{:.1}" y="{}" width="2" height="19"/>"#, x(floor), top - 2.0)?;
        writeln!(
            svg,
            r#"<text x="{:.1}" y="{baseline}">{ours:.1}</text>"#,
            x(ours.max(floor)) + 8.0
        )?;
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
