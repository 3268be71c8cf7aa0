//! Measures how each traversal's time grows from 8192x8192 to ten times as many pixels.

use crate::bench::Bench;
use crate::kinds::Timed;
use crate::mode::COLD_QUEUED;
use crate::timing::{Effort, Timer};
use anyhow::{Context, Result};
use rnpp_harness::TRAVERSALS;
use rnpp_harness::library::{self, Npp};

const BASE: [usize; 2] = [8192, 8192];
const TENFOLD: [[usize; 2]; 3] = [[25_904, 25_904], [81_920, 8192], [8192, 81_920]];

pub fn measure() -> Result<()> {
    let bench = Bench::new(vec![("rnpp".into(), Npp::rnpp(&library::rnpp_path()?)?)])?;
    let heads = TENFOLD.map(|[width, height]| format!("{width}x{height}")).join(" | ");
    println!("| Function | 8192x8192, µs | {heads} |\n|---|--:|--:|--:|--:|");
    for name in TRAVERSALS {
        let timed = Timed::named(name)?;
        let time = |size| -> Result<f64> {
            let staged = bench.stage(&timed.signature, &timed.of_size(size)?, Effort::USUAL)?;
            let timer = Timer::new(&bench, &staged)?;
            timer.compare(COLD_QUEUED, 1)?[0].context("the call failed")
        };
        let base = time(BASE)?;
        print!("| `{name}` | {base:.0} |");
        for size in TENFOLD {
            print!(" {:.1} |", time(size)? / base);
        }
        println!();
    }
    Ok(())
}
