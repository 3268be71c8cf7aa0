//! Times rnpp beside NVIDIA's NPP, CUB and a kernel that only reads. `docs/performance.md` has
//! the method.

mod bench;
mod cold_start;
mod floor;
mod growth;
mod kinds;
mod results;
mod run;
mod shape;
mod table;
mod timing;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
#[command(about)]
enum Command {
    /// Measure, and print the results as a table or as CSV.
    Run(run::Options),
    /// Time each library from dlopen to its first result, in new processes.
    ColdStart,
    /// Time each traversal on 8192x8192, and on ten times as many pixels.
    Growth,
    #[command(hide = true)]
    FirstResult { library: String, function: String },
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Run(options) => run::run(&options),
        Command::ColdStart => cold_start::compare(),
        Command::Growth => growth::measure(),
        Command::FirstResult { library, function } => cold_start::first_result(&library, &function),
    }
}
