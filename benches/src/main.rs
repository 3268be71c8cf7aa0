//! Times rnpp beside NVIDIA's NPP, CUB and a kernel that only reads. `docs/performance.md` has
//! the method.

mod bench;
mod chart;
mod cold_start;
mod doubles;
mod floor;
mod growth;
mod kinds;
mod mode;
mod report;
mod results;
mod run;
mod shape;
mod table;
mod timing;

use anyhow::Result;
use clap::Parser;
use results::Run;
use std::path::PathBuf;

#[derive(Parser)]
#[command(about)]
enum Command {
    /// Measure, and print the results as a table or as CSV.
    Run(run::Options),
    /// Time each library from dlopen to its first result, in new processes.
    ColdStart,
    /// Time each traversal on 8192x8192, and on ten times as many pixels.
    Growth,
    /// Count the FP64 operations per byte with ncu, for functions without a 64-bit type.
    Doubles(run::Selection),
    #[command(hide = true)]
    CallEach { functions: Vec<String> },
    #[command(hide = true)]
    FirstResult { library: String, function: String },
    /// Summarise the CSV of a run as Markdown.
    Report {
        results: PathBuf,
        /// Print only this part.
        #[arg(long)]
        part: Option<Part>,
    },
}

#[derive(Clone, clap::ValueEnum)]
enum Part {
    Headline,
    Details,
    /// A bar chart, as SVG.
    Chart,
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Run(options) => run::run(&options),
        Command::ColdStart => cold_start::compare(),
        Command::Doubles(selection) => doubles::count(&selection),
        Command::CallEach { functions } => doubles::call_each(&functions),
        Command::Report { results, part } => {
            let run = Run::read(&results)?;
            let text = match part {
                Some(Part::Headline) => report::headline(&run),
                Some(Part::Details) => report::details(&run),
                Some(Part::Chart) => chart::svg(&run)?,
                None => report::headline(&run) + "\n" + &report::details(&run),
            };
            print!("{text}");
            Ok(())
        }
        Command::Growth => growth::measure(),
        Command::FirstResult { library, function } => cold_start::first_result(&library, &function),
    }
}
