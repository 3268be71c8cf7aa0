//! Assertions on commands and on what they print.

use regex_lite::Regex;
use std::collections::BTreeSet;
use xshell::Cmd;

pub const STRICT: [&str; 3] = ["-Wall", "-Wextra", "-Werror"];

/// How a command ended.
pub struct Ended {
    /// A command that a signal has killed has none.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    /// The command and the end of its output, for an assertion's message.
    pub summary: String,
}

pub trait Outcome: Sized {
    /// Runs the command, and asserts nothing about it.
    fn ends(self) -> Ended;

    /// Runs a `cc` command on the test programs, with warnings as errors.
    fn compiles(self);

    /// The command succeeds and rnpp answers `count` of the symbols of `core.c`. Nothing else, not
    /// even the loader, writes to standard error.
    fn serves(self, count: usize);

    #[track_caller]
    fn exits_with(self, status: i32) -> Ended {
        let ended = self.ends();
        assert_eq!(ended.status, Some(status), "{}", ended.summary);
        ended
    }

    /// Returns the standard output.
    #[track_caller]
    fn succeeds(self) -> String {
        self.exits_with(0).stdout
    }

    /// The command fails without crashing. Returns all its output, which contains `text`.
    #[track_caller]
    fn fails_saying(self, text: &str) -> String {
        let Ended { status, stdout, stderr, summary } = self.ends();
        assert!(matches!(status, Some(1..128)), "it should have failed: {summary}");
        let said = stdout + &stderr;
        assert!(said.contains(text), "it did not say {text:?}: {summary}");
        said
    }

    /// The command succeeds, and exactly one line of its standard error contains `text`.
    #[track_caller]
    fn warns(self, text: &str) {
        let Ended { stderr, summary, .. } = self.exits_with(0);
        let count = stderr.lines().filter(|line| line.contains(text)).count();
        assert_eq!(count, 1, "it should have said {text:?} once: {summary}");
    }
}

impl Outcome for Cmd<'_> {
    #[track_caller]
    fn ends(self) -> Ended {
        let command = self.ignore_status();
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let summary =
            format!("`{command}`: {}\n{}\n{}", output.status, tail(&stdout), tail(&stderr));
        Ended { status: output.status.code(), stdout, stderr, summary }
    }

    #[track_caller]
    fn compiles(self) {
        self.arg("-std=gnu11").args(STRICT).args(["-ldl", "-lpthread", "-lm"]).succeeds();
    }

    #[track_caller]
    fn serves(self, count: usize) {
        let Ended { stderr, summary, .. } = self.env("RNPP_LOG", "trace").exits_with(0);
        let (calls, others): (BTreeSet<_>, _) = stderr
            .lines()
            .partition(|line| line.starts_with("rnpp: npp") || line.starts_with("rnpp: rnpp"));
        assert!(others.is_empty(), "{others:?} on standard error: {summary}");
        let core = pattern("npp(sNorm_?Inf|iMinMax).*: NPP_SUCCESS$");
        assert_eq!(calls.iter().filter(|call| core.is_match(call)).count(), count, "{summary}");
    }
}

pub trait Text {
    fn assert_has(&self, text: &str) -> &Self;
    fn assert_has_line(&self, line: &str) -> &Self;
    fn assert_matches(&self, expression: &str) -> &Self;
    /// The lines in which a regular expression matches.
    fn matching(&self, expression: &str) -> Vec<&str>;
}

impl Text for str {
    #[track_caller]
    fn assert_has(&self, text: &str) -> &str {
        assert!(self.contains(text), "no {text:?} in:\n{}", tail(self));
        self
    }

    #[track_caller]
    fn assert_has_line(&self, line: &str) -> &str {
        assert!(self.lines().any(|each| each == line), "no line {line:?} in:\n{}", tail(self));
        self
    }

    #[track_caller]
    fn assert_matches(&self, expression: &str) -> &str {
        assert!(pattern(expression).is_match(self), "no {expression:?} in:\n{}", tail(self));
        self
    }

    fn matching(&self, expression: &str) -> Vec<&str> {
        let pattern = pattern(expression);
        self.lines().filter(|line| pattern.is_match(line)).collect()
    }
}

#[track_caller]
pub fn assert_none<T: std::fmt::Debug>(items: impl IntoIterator<Item = T>, what: &str) {
    let items: Vec<_> = items.into_iter().take(30).collect();
    assert!(items.is_empty(), "{what}: {items:#?}");
}

/// A regular expression in which `^` and `$` match at each line.
pub fn pattern(expression: &str) -> Regex {
    Regex::new(&format!("(?m){expression}")).unwrap()
}

fn tail(text: &str) -> String {
    let lines: Vec<_> = text.lines().collect();
    lines[lines.len().saturating_sub(30)..].join("\n")
}
