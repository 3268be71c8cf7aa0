//! One module for each suite. `docs/building.md` says what they check.

mod build_systems;
mod command;
mod distribution;
mod dotnet;
mod headers;
mod layout;
mod libnppc;
mod make;
mod nuget;
mod platforms;
mod programs;
mod reach;
mod statuses;
mod unreachable;
mod wrong_abi;

use crate::assertions::{Outcome, Text, assert_none};
use crate::case::Case;
use crate::machine::Machine;
use crate::suite::{GPU, Need, REPOSITORY, Suite, checks};
use xshell::{Cmd, cmd};

type AddChecks = fn(&mut Suite, &'static Machine);

/// The slowest comes first, so that the others run beside it.
pub const ALL: [(&str, AddChecks); 14] = [
    ("distribution", distribution::add),
    ("layout", layout::add),
    ("headers", headers::add),
    ("programs", programs::add),
    ("statuses", statuses::add),
    ("wrong_abi", wrong_abi::add),
    ("command", command::add),
    ("reach", reach::add),
    ("build_systems", build_systems::add),
    ("libnppc", libnppc::add),
    ("dotnet", dotnet::add),
    ("make", make::add),
    ("nuget", nuget::add),
    ("platforms", platforms::add),
];

/// A file name that a shell or make would split or expand.
const ODD: &str = "it's \"a\"  $HOME $(error no) `x`";
