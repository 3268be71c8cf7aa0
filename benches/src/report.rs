//! Summarises a run's results as the tables of `docs/performance.md`.

use crate::results::{Case, Measurement, families, geometric_mean};
use crate::shapes::VIDEO;
use anyhow::Result;
use std::fmt::Write;

/// The functions whose every time is listed.
const SAMPLES: [&str; 3] = ["nppsNorm_Inf_32f", "nppiMinMax_8u_C3R", "nppiMinMax_32f_C1R"];

pub fn markdown(cases: &[Case]) -> Result<String> {
    let mut page = String::new();
    totals(&mut page, cases)?;
    by_family(&mut page, cases)?;
    for (title, large) in [("below 256 MiB", false), ("from 256 MiB up", true)] {
        let mut worst: Vec<_> = cases.iter().filter(|case| case.is_large() == large).collect();
        worst.sort_by(|a, b| b.over_floor().total_cmp(&a.over_floor()));
        writeln!(page, "\n### The ten furthest from the floor, {title}\n")?;
        times(&mut page, worst.into_iter().take(10))?;
    }
    writeln!(page, "\n### Three functions in full\n")?;
    times(&mut page, cases.iter().filter(|case| SAMPLES.contains(&&*case.rnpp.function)))?;
    Ok(page)
}

fn figure(value: Option<f64>) -> String {
    value.map_or(String::new(), |value| format!("{value:.2}"))
}

fn totals(page: &mut String, cases: &[Case]) -> Result<()> {
    type Time = fn(&Measurement) -> Option<f64>;
    let modes: [(&str, Time); 3] = [
        ("queued", |m| Some(m.queued)),
        ("with a wait", |m| m.waited),
        ("in a graph", |m| m.graph),
    ];
    writeln!(page, "### All cases\n\nHow many times as fast rnpp is as each of the others.\n")?;
    writeln!(page, "| Against | Timed | Cases | Geometric mean | Least |\n|---|---|--:|--:|--:|")?;
    for name in ["NPP", "CUB", "floor"] {
        for (mode, time) in modes {
            let ratio = |case: &Case| {
                let other = match name {
                    "NPP" => &case.npp,
                    "CUB" => case.cub.as_ref()?,
                    _ => &case.floor,
                };
                Some(time(other)? / time(&case.rnpp)?)
            };
            let ratios: Vec<_> = cases.iter().filter_map(ratio).collect();
            if let Some(least) = ratios.iter().copied().reduce(f64::min) {
                let (count, mean) = (ratios.len(), figure(geometric_mean(ratios)));
                writeln!(page, "| {name} | {mode} | {count} | {mean} | {least:.2} |")?;
            }
        }
    }
    Ok(())
}

fn by_family(page: &mut String, cases: &[Case]) -> Result<()> {
    writeln!(page, "\n### By family\n\nQueued times. Means are geometric.\n")?;
    writeln!(
        page,
        "| Family | Speed-up on NPP: mean | at video sizes | least | Time over the floor's: mean | most | most from 256 MiB |"
    )?;
    writeln!(page, "|---|--:|--:|--:|--:|--:|--:|")?;
    let is_video =
        |case: &&&Case| VIDEO.iter().any(|(w, h)| case.rnpp.shape.starts_with(&format!("{w}x{h}")));
    for (family, cases) in families(cases) {
        let speedups = || cases.iter().map(|case| case.speedup());
        let over_floor = || cases.iter().map(|case| case.over_floor());
        let columns = [
            geometric_mean(speedups()),
            geometric_mean(cases.iter().filter(is_video).map(|case| case.speedup())),
            speedups().reduce(f64::min),
            geometric_mean(over_floor()),
            over_floor().reduce(f64::max),
            cases
                .iter()
                .filter(|case| case.is_large())
                .map(|case| case.over_floor())
                .reduce(f64::max),
        ];
        writeln!(page, "| `{family}` | {} |", columns.map(figure).join(" | "))?;
    }
    Ok(())
}

fn times<'a>(page: &mut String, cases: impl Iterator<Item = &'a Case>) -> Result<()> {
    writeln!(
        page,
        "| Function | Input | rnpp, µs | NPP, µs | CUB, µs | Floor, µs | rnpp / floor |"
    )?;
    writeln!(page, "|---|---|--:|--:|--:|--:|--:|")?;
    for case in cases {
        let all = [Some(&case.rnpp), Some(&case.npp), case.cub.as_ref(), Some(&case.floor)];
        let times =
            all.map(|line| line.map_or(String::new(), |line| format!("{:.1}", line.queued)));
        let Measurement { function, shape, .. } = &case.rnpp;
        writeln!(
            page,
            "| `{function}` | {shape} | {} | {:.2} |",
            times.join(" | "),
            case.over_floor()
        )?;
    }
    Ok(())
}
