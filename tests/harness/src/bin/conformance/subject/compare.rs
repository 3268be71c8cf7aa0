//! Compares outputs.

use anyhow::{Result, ensure};
use rnpp_harness::call::Values;
use rnpp_harness::number::Number;

/// Each value is within `slack(right value)` of the right one. All NaNs are alike, as are both zeros.
pub fn within(got: &[Values], right: &[Values], slack: impl Fn(f64) -> f64) -> Result<()> {
    each(got, right, |_, _, got, right| {
        got.is_near(right, 0.0) || (got.value() - right.value()).abs() <= slack(right.value())
    })
}

/// `admits(output, index, got, right)` holds for each value. Equal bytes always pass.
pub fn each(
    got: &[Values],
    right: &[Values],
    admits: impl Fn(usize, usize, Number, Number) -> bool,
) -> Result<()> {
    let lengths = |outputs: &[Values]| outputs.iter().map(|v| v.bytes.len()).collect::<Vec<_>>();
    ensure!(lengths(got) == lengths(right), "{:?} bytes, not {:?}", lengths(got), lengths(right));
    for (output, (got, right)) in got.iter().zip(right).enumerate().filter(|(_, (a, b))| a != b) {
        let pairs = got.numbers().zip(right.numbers()).enumerate();
        let mut wrong = pairs.filter(|&(index, (got, right))| !admits(output, index, got, right));
        let first: Vec<_> = wrong
            .by_ref()
            .take(4)
            .map(|(at, (got, right))| format!("[{at}] is {got}, not {right}"))
            .collect();
        ensure!(
            first.is_empty(),
            "in output {output}, {}, and {} more",
            first.join("; "),
            wrong.count()
        );
    }
    Ok(())
}
