//! Summarises a run's results as the tables of `docs/performance.md` and the README.

use crate::bench::{CUB, FLOOR};
use crate::mode::{COLD_QUEUED, Data, MODES, Mode, Way};
use crate::results::*;
use rnpp_catalog::{Kind, family_of};
use std::collections::BTreeSet;

const WARM_GRAPH: Mode = Mode(Data::Warm, Way::Graph);
const COLD_GRAPH: Mode = Mode(Data::Cold, Way::Graph);

/// The functions for which the report lists the usual shapes.
const SAMPLES: [&str; 10] = [
    "nppsNorm_Inf_32f",
    "nppiMinMax_8u_C3R",
    "nppiHistogramEven_8u_C1R",
    "nppiIntegral_8u32s_C1R",
    "nppsAdd_32f",
    "nppsIntegral_32s",
    "nppiCrossCorrValid_NormLevel_8u32f_C1R",
    "nppiSSIM_8u_C1R",
    "nppiMSSSIM_8u_C1R",
    "nppiWMSSSIM_8u_C1R",
];

/// Returns a Markdown table. The heads are separated by " | ", as are the cells of each row. The
/// first `labels` columns are aligned to the left, and the others to the right.
pub fn table(heads: &str, labels: usize, rows: impl IntoIterator<Item = String>) -> String {
    let rule = "---|".repeat(labels) + &"--:|".repeat(heads.split(" | ").count() - labels);
    rows.into_iter().fold(format!("| {heads} |\n|{rule}\n"), |all, row| all + "| " + &row + " |\n")
}

pub fn headline(run: &Run) -> String {
    let all: Vec<_> = run.cases.iter().collect();
    let [slower, clearly] = count_slower(&all);
    format!(
        "How many times as fast rnpp is as {}, both timed in one run ({}).\n\
         Means are geometric, over all shapes and over calls that are queued, waited for and in a graph.\n\n\
         {}\nOf these {} timings, rnpp is slower in {slower}, and in {clearly} by more than both 5% and 0.2 µs.\n",
        run.npp,
        run.card,
        speedups("Group", groups(run).into_iter().chain([("All", all.clone())])),
        ratios(&all, NPP, &MODES).len(),
    )
}

pub fn details(run: &Run) -> String {
    let (all, groups) = (|| run.cases.iter(), groups(run));
    let by_mode = groups.iter().map(|(name, cases)| {
        format!("{name} | {}", MODES.map(|mode| mean(&ratios(cases, NPP, &[mode]))).join(" | "))
    });
    let far_from_floor = |kind, is_large| {
        let chosen = all().filter(|it| it.kind == kind && it.is_usual && it.is_large() == is_large);
        worst(chosen.map(|case| (case, COLD_QUEUED)), FLOOR, 5)
    };
    let far = [(Kind::Reduce, false), (Kind::Reduce, true), (Kind::Map, true)];
    let slower = all().flat_map(|case| MODES.map(|mode| (case, mode)));
    let slower = slower.filter(|(case, mode)| case.is_clearly_slower(RNPP, *mode));
    let queued = |keep: fn(&Case) -> bool| {
        times(all().filter(|case| keep(case)).map(|case| (case, COLD_QUEUED)))
    };
    let sections = [
        (
            "In each mode\n\nHow many times as fast rnpp is as NPP",
            table(&format!("Group | {}", MODES.map(Mode::name).join(" | ")), 1, by_mode),
        ),
        ("Key figures\n\nHow many times as fast rnpp is as the other contender", key_figures(run)),
        (
            "Where rnpp is slower\n\nThe worst timings, at most 20, that exceed NPP's by both 5% and 0.2 µs",
            times(worst(slower, NPP, 20)),
        ),
        (
            "Large templates\n\nThe correlation coefficient on a video frame",
            queued(|case| case.shape.starts_with("1920x1080 with")),
        ),
        (
            "Furthest from the floor\n\nThe worst five reductions below 256 MiB, the worst five from \
             there up, and the worst five large\nelementwise functions",
            times(far.into_iter().flat_map(|(kind, is_large)| far_from_floor(kind, is_large))),
        ),
        (
            "Some functions in full\n\nEach on its usual shapes",
            queued(|case| case.is_usual && SAMPLES.contains(&&*case.function)),
        ),
        (
            "By family\n\nHow many times as fast rnpp is as NPP",
            speedups("Family", grouped(run, |case| family_of(&case.function))),
        ),
    ];
    sections.map(|(title, table)| format!("### {title}:\n\n{table}")).join("\n")
}

pub fn groups(run: &Run) -> Vec<(&str, Vec<&Case>)> {
    // The elliptical profile is not compared, so only the circular one remains.
    grouped(
        run,
        |it| if it.kind == Kind::Profile { "Circular radial profile" } else { it.kind.title() },
    )
}

/// Groups the cases by `key`, in the order in which the keys first appear.
fn grouped(run: &Run, key: fn(&Case) -> &str) -> Vec<(&str, Vec<&Case>)> {
    let mut groups: Vec<(&str, Vec<&Case>)> = Vec::new();
    for case in &run.cases {
        match groups.iter_mut().find(|(name, _)| *name == key(case)) {
            Some((_, members)) => members.push(case),
            None => groups.push((key(case), vec![case])),
        }
    }
    groups
}

/// Returns how many times as fast rnpp is as `other`, wherever both have a time.
pub fn ratios(cases: &[&Case], other: &str, modes: &[Mode]) -> Vec<f64> {
    let of_mode = |&mode: &Mode| cases.iter().filter_map(move |it| it.speedup(RNPP, other, mode));
    modes.iter().flat_map(of_mode).collect()
}

fn mean(ratios: &[f64]) -> String {
    geometric_mean(ratios.iter().copied()).map_or(String::new(), |mean| format!("{mean:.2}"))
}

fn least(ratios: &[f64]) -> String {
    ratios.iter().copied().reduce(f64::min).map_or(String::new(), |least| format!("{least:.2}"))
}

/// Counts the timings in which rnpp is slower than NPP at all, and those in which it clearly is.
fn count_slower(cases: &[&Case]) -> [usize; 2] {
    let clearly = |mode| cases.iter().filter(|case| case.is_clearly_slower(RNPP, mode)).count();
    let at_all = ratios(cases, NPP, &MODES).into_iter().filter(|&ratio| ratio < 1.0).count();
    [at_all, MODES.into_iter().map(clearly).sum()]
}

fn speedups<'a>(head: &str, groups: impl IntoIterator<Item = (&'a str, Vec<&'a Case>)>) -> String {
    let row = |(name, cases): (&str, Vec<&Case>)| {
        let functions = cases.iter().map(|case| &case.function).collect::<BTreeSet<_>>().len();
        let [warm, cold] = [&MODES[..3], &MODES[3..]].map(|modes| ratios(&cases, NPP, modes));
        let (all, [slower, clearly]) = ([&warm[..], &cold].concat(), count_slower(&cases));
        let (warm, cold, least) = (mean(&warm), mean(&cold), least(&all));
        format!(
            "{name} | {functions} | {} | {warm} | {cold} | {least} | {slower} | {clearly}",
            all.len()
        )
    };
    let heads = "Functions | Timings | Warm | Cold | Least | Slower | Clearly slower";
    table(&format!("{head} | {heads}"), 1, groups.into_iter().map(row))
}

/// These cover the usual shapes only.
fn key_figures(run: &Run) -> String {
    type Filter = fn(&Case) -> bool;
    let figures: [(&str, Filter, &str, &[Mode]); 7] = [
        ("Elementwise, 2^20", |it| it.kind == Kind::Map && it.shape == "2^20", NPP, &[WARM_GRAPH]),
        ("Reductions", |it| it.kind == Kind::Reduce, NPP, &[COLD_QUEUED]),
        ("Reductions", |it| it.kind == Kind::Reduce, FLOOR, &[COLD_QUEUED]),
        ("Core reductions, from 2^16 up", |it| it.is_core && it.shape != "2^10", FLOOR, &MODES),
        ("Core reductions", |it| it.is_core, CUB, &MODES),
        ("Histograms", |it| it.kind == Kind::Histogram, CUB, &[COLD_QUEUED, COLD_GRAPH]),
        ("`nppsIntegral`", |it| it.kind == Kind::Map, CUB, &[COLD_QUEUED, COLD_GRAPH]),
    ];
    let mut rows = Vec::new();
    for (name, is_chosen, other, modes) in figures {
        let cases: Vec<_> = run.cases.iter().filter(|it| it.is_usual && is_chosen(it)).collect();
        let other_name = if other == FLOOR { "Floor".into() } else { other.to_uppercase() };
        for &mode in modes {
            let ratios = ratios(&cases, other, &[mode]);
            let inverse = mean(&ratios.iter().map(|ratio| ratio.recip()).collect::<Vec<_>>());
            let figures = [ratios.len().to_string(), mean(&ratios), least(&ratios), inverse];
            rows.push(format!("{name} | {other_name} | {} | {}", mode.name(), figures.join(" | ")));
        }
    }
    table("Usual shapes of | Against | Mode | Cases | Mean | Least | 1 / mean", 3, rows)
}

type Timing<'a> = (&'a Case, Mode);

fn worst<'a>(all: impl Iterator<Item = Timing<'a>>, other: &str, count: usize) -> Vec<Timing<'a>> {
    let speedup = |&(case, mode): &Timing| case.speedup(RNPP, other, mode).unwrap_or(f64::MAX);
    let mut timings: Vec<_> = all.collect();
    timings.sort_by(|a, b| speedup(a).total_cmp(&speedup(b)));
    timings.truncate(count);
    timings
}

fn times<'a>(timings: impl IntoIterator<Item = Timing<'a>>) -> String {
    let row = |(case, mode): Timing| {
        let times = [RNPP, NPP, CUB, FLOOR].map(|name| microseconds(case.time(name, mode)));
        format!("`{}` | {} | {} | {}", case.function, case.shape, mode.name(), times.join(" | "))
    };
    let heads = "Function | Shape | Mode | rnpp, µs | NPP, µs | CUB, µs | Floor, µs";
    table(heads, 3, timings.into_iter().map(row))
}
