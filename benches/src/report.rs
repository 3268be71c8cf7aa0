//! Summarises a run's results as the tables of `docs/performance.md`.

use crate::results::*;
use anyhow::Result;
use std::collections::BTreeSet;
use std::fmt::Write;

/// The functions for which the report lists every measurement.
const SAMPLES: [&str; 12] = [
    "nppsNorm_Inf_32f",
    "nppiMinMax_8u_C3R",
    "nppiHistogramEven_8u_C1R",
    "nppiHistogramRange_16u_C1R",
    "nppiIntegral_8u32s_C1R",
    "nppiSSIM_8u_C1R",
    "nppiMSSSIM_8u_C1R",
    "nppiWMSSSIM_8u_C1R",
    "nppiCrossCorrValid_NormLevel_8u32f_C1R",
    "nppiMagnitude_32fc32f_C1R",
    "nppsAdd_32f",
    "nppsIntegral_32s",
];

pub fn markdown(cases: &[Case]) -> Result<String> {
    let (mut page, of_group) =
        (String::new(), |group| cases.iter().filter(move |case| case.group() == group));
    speedups(&mut page, "By group", grouped(cases, Case::group))?;
    speedups(
        &mut page,
        "Template matching, by source and template",
        grouped(of_group(MATCHING), |case| &case.rnpp.shape),
    )?;
    totals(&mut page, &of_group(REDUCTIONS).collect::<Vec<_>>())?;
    for (group, large, title) in [
        (REDUCTIONS, false, "reductions furthest from the floor, below 256 MiB"),
        (REDUCTIONS, true, "reductions furthest from the floor, from 256 MiB up"),
        (ELEMENTWISE, true, "elementwise functions furthest from a copy, from 256 MiB up"),
    ] {
        let mut worst: Vec<_> = of_group(group).filter(|case| case.is_large() == large).collect();
        worst.sort_by(|a, b| b.over_floor().total_cmp(&a.over_floor()));
        writeln!(page, "### The ten {title}\n")?;
        times(&mut page, worst.into_iter().take(10))?;
    }
    writeln!(page, "### Some functions in full\n")?;
    times(&mut page, cases.iter().filter(|case| SAMPLES.contains(&&*case.rnpp.function)))?;
    speedups(&mut page, "By family", grouped(cases, Case::family))?;
    Ok(page)
}

fn figure(value: Option<f64>) -> String {
    value.map_or(String::new(), |value| format!("{value:.2}"))
}

fn totals(page: &mut String, cases: &[&Case]) -> Result<()> {
    type Time = fn(&Measurement) -> Option<f64>;
    let modes: [(&str, Time); 3] = [
        ("queued", |m| Some(m.queued)),
        ("with a wait", |m| m.waited),
        ("in a graph", |m| m.graph),
    ];
    writeln!(
        page,
        "### Reductions, in each way of timing\n\nHow many times as fast rnpp is as each of the others.\n"
    )?;
    writeln!(page, "| Against | Timed | Cases | Geometric mean | Least |\n|---|---|--:|--:|--:|")?;
    for name in ["NPP", "CUB", "floor"] {
        for (mode, time) in modes {
            let ratio = |case: &&Case| {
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
    Ok(writeln!(page)?)
}

fn speedups(page: &mut String, title: &str, groups: Vec<(&str, Vec<&Case>)>) -> Result<()> {
    writeln!(
        page,
        "### {title}\n\nHow many times as fast rnpp is, queued. Means are geometric.\n"
    )?;
    writeln!(
        page,
        "| | Functions | Cases | Against NPP: mean | least | cases slower | Against CUB: mean | least |"
    )?;
    writeln!(page, "|---|--:|--:|--:|--:|--:|--:|--:|")?;
    for (name, cases) in groups {
        let functions: BTreeSet<_> = cases.iter().map(|case| &case.rnpp.function).collect();
        let npp: Vec<_> = cases.iter().map(|case| case.speedup()).collect();
        let cub: Vec<_> = cases
            .iter()
            .filter_map(|case| Some(case.cub.as_ref()?.queued / case.rnpp.queued))
            .collect();
        let slower = npp.iter().filter(|&&ratio| ratio < 1.0).count();
        let [npp, cub] = [npp, cub].map(|ratios| {
            let least = figure(ratios.iter().copied().reduce(f64::min));
            format!("{} | {least}", figure(geometric_mean(ratios)))
        });
        writeln!(
            page,
            "| {name} | {} | {} | {npp} | {slower} | {cub} |",
            functions.len(),
            cases.len()
        )?;
    }
    Ok(writeln!(page)?)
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
    Ok(writeln!(page)?)
}
