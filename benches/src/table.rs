//! Prints results as a table for reading in a terminal.

use crate::mode::Mode;
use crate::results::{Case, NPP, RNPP, geometric_mean, microseconds};

const LABEL: usize = 56;

pub fn header(modes: &[Mode]) {
    println!("# Microseconds per call, then NPP's time over that. ! is over 5% and 0.2 µs slower.");
    line("", modes, Mode::name);
}

/// Prints a line for each contender but NPP.
pub fn case(case: &Case, modes: &[Mode]) {
    for (name, times) in case.times.iter().filter(|(name, _)| name != NPP) {
        let first = || format!("{} {}", case.function, case.shape);
        line(&if name == RNPP { first() } else { format!("    {name}") }, modes, |mode| {
            let time = microseconds(times[mode.index()]);
            let mark = if case.is_clearly_slower(name, mode) { '!' } else { ' ' };
            let speedup = case.speedup(name, NPP, mode);
            time + &speedup.map_or("       ".into(), |speedup| format!(" {speedup:5.2}{mark}"))
        });
    }
}

pub fn summary(cases: &[Case], contenders: &[String], modes: &[Mode]) {
    println!("# Over {} cases: geometric mean, least, and how many are marked", cases.len());
    for name in contenders.iter().filter(|name| *name != NPP) {
        line(name, modes, |mode| {
            let speedups = || cases.iter().filter_map(|case| case.speedup(name, NPP, mode));
            let Some(mean) = geometric_mean(speedups()) else { return String::new() };
            let least = speedups().fold(f64::INFINITY, f64::min);
            let slower = cases.iter().filter(|case| case.is_clearly_slower(name, mode)).count();
            format!("{mean:.3} {least:.2} {slower}!")
        });
    }
}

fn line(label: &str, modes: &[Mode], cell: impl Fn(Mode) -> String) {
    let cells =
        modes.iter().fold(String::new(), |line, &mode| line + &format!(" {:>14}", cell(mode)));
    println!("{label:LABEL$}{}", cells.trim_end());
}
