//! Turns a suite's functions into tests, each of which runs in an empty folder of its own.

use crate::case::Case;
use libtest_mimic::{Completion, Trial};
use std::fs::Permissions;
use std::os::unix::fs::{PermissionsExt, symlink};
use tempfile::Builder;

/// Something that a test cannot run without: why it is otherwise ignored, and the probe for it.
pub struct Need(pub &'static str, pub fn(&Case) -> bool);

pub const GPU: Need = Need("no GPU", Case::has_gpu);
pub const REPOSITORY: Need = Need("needs the repository", |t| t.machine.repository.is_some());

pub struct Suite<'a> {
    pub name: &'static str,
    pub trials: &'a mut Vec<Trial>,
}

impl Suite<'_> {
    pub fn add(
        &mut self,
        case: &Case,
        (function, arguments): (&str, &[&str]),
        needs: &'static [Need],
        body: impl FnOnce(&Case) + Send + 'static,
    ) {
        let mut name = format!("{}::{}{function}", self.name, case.label);
        if !arguments.is_empty() {
            name += &format!("({})", arguments.join(", "));
        }
        let mut case = case.clone();
        self.trials.push(Trial::ignorable_test(name, move || {
            // Some tests make setuid programs, which other users must not reach.
            let folder = Builder::new().permissions(Permissions::from_mode(0o700)).tempdir()?;
            case.here = folder.path().to_string_lossy().into();
            case.change_dir(&folder);
            symlink(format!("{}/programs", case.machine.sources), folder.path().join("programs"))?;
            if let Some(Need(reason, _)) = needs.iter().find(|Need(_, is_met)| !is_met(&case)) {
                return Ok(Completion::ignored_with(reason));
            }
            body(&case);
            Ok(Completion::Completed)
        }));
    }
}

/// Adds a test on a case for each function listed. A function may be followed by more arguments,
/// which are strings, and by `if NEED`.
macro_rules! checks {
    (
        $suite:expr, $case:expr;
        $($test:ident $(($($argument:expr),+))? $(if $need:ident)*),+ $(,)?
    ) => {$(
        let name = (stringify!($test), &[$($($argument),+)?] as &[&str]);
        $suite.add(&$case, name, &[$($need),*], move |t| $test(t $($(, $argument)+)?));
    )+};
}
pub(crate) use checks;
