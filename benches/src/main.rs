//! Times rnpp beside NVIDIA's NPP, CUB and a kernel that only reads. `docs/performance.md` has
//! the method.

mod bench;
mod chart;
mod cold_start;
mod floor;
mod growth;
mod kinds;
mod report;
mod results;
mod run;
mod timing;

use anyhow::Result;
use clap::Parser;
use std::path::PathBuf;

#[derive(Parser)]
#[command(about)]
enum Command {
    /// Measure, and print the results as CSV.
    Run(run::Options),
    /// Time each library from dlopen to its first result, in new processes.
    ColdStart,
    /// Time each traversal on 8192x8192, and on ten times as many pixels.
    Growth,
    #[command(hide = true)]
    FirstResult { library: String, function: String },
    /// Summarise results as Markdown.
    Report {
        results: PathBuf,
        /// Also draw them into this SVG file.
        #[arg(long)]
        chart: Option<PathBuf>,
    },
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Run(options) => run::run(&options),
        Command::ColdStart => cold_start::compare(),
        Command::Growth => growth::measure(),
        Command::FirstResult { library, function } => cold_start::first_result(&library, &function),
        Command::Report { results, chart } => {
            let cases = results::read(&results)?;
            print!("{}", report::markdown(&cases)?);
            chart.map_or(Ok(()), |path| Ok(std::fs::write(path, chart::svg(&cases)?)?))
        }
    }
}
