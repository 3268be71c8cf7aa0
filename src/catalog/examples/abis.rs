//! Prints ABIs for the scripts in `ci/`, one a line: name, `RNPP_ABI` macro, soname version and
//! first NPP release. The argument is `all`, a name, or a toolkit's version such as `12.6`.

use rnpp_catalog::Abi;
use std::env;
use std::process::ExitCode;

fn of_toolkit(version: &str) -> Option<Abi> {
    let (major, minor) = version.split_once('.')?;
    Abi::of_toolkit((major.parse().ok()?, minor.parse().ok()?))
}

fn main() -> ExitCode {
    let request = env::args().nth(1).unwrap_or_default();
    let chosen = match Abi::named(&request).or_else(|| of_toolkit(&request)) {
        Some(abi) => vec![abi],
        None if request == "all" => Abi::ALL.into(),
        None => {
            let names = Abi::ALL.map(|abi| abi.name).join(", ");
            eprintln!("There is no ABI {request:?}; use all or one of {names}.");
            return ExitCode::FAILURE;
        }
    };
    for abi in chosen {
        let (major, minor, patch) = abi.first_release;
        println!("{} {} {} {major}.{minor}.{patch}", abi.name, abi.number(), abi.soname_version());
    }
    ExitCode::SUCCESS
}
