//! Single values from NPP 13.0.1, for the headings that no recorded case falls under.

use super::headings::*;
use super::{Purpose, narrowness};
use crate::any::{FUNCTIONS, Row};
use crate::world::World;
use anyhow::{Context, Result, bail};
use rnpp_harness::call::Values;

/// A heading, a function, the start of a case's name, and NPP's value at an index of the output.
const EXAMPLES: [(&str, &str, &str, usize, f64); 6] = [
    (
        NARROW_TEMPLATE,
        "nppiCrossCorrValid_NormLevelAdvanced_64f_C1R",
        "Noise [2, 9]",
        1,
        -0.574_809_335,
    ),
    (
        SPREADING_NAN,
        "nppiCrossCorrFull_NormLevelAdvanced_32f_C1R",
        "NotFinite [9, 9]",
        21,
        f64::NAN,
    ),
    (
        FLAT_WINDOWS,
        "nppiCrossCorrFull_NormLevelAdvanced_32f_C1R",
        "OddStripes [15, 6]",
        62,
        f32::MAX as f64,
    ),
    (FAINT_DETAIL, "nppiCrossCorrValid_NormLevel_32f_C1R", "Bright [9, 8]", 0, 0.072_032_705),
    (WRAPPED_CORRELATION, "nppiCrossCorrValid_Norm_8u_C1RSfs", "Bright [3400, 23]", 0, 255.0),
    (SHARED_WORD, "nppiMaxEvery_8u_C1IR", "100x2,", 1, 12.0),
];

/// Each is excused under its heading, and not when it is moved.
pub fn are_narrow(world: &World) -> Result<()> {
    for (heading, name, start, index, value) in EXAMPLES {
        let function = FUNCTIONS.iter().find(|function| function.signature.name == name);
        let Some(Row::Other(subject)) = function.map(|function| function.row) else {
            bail!("{name} is no subject");
        };
        let case =
            subject.cases(Purpose::Gpu).into_iter().find(|case| case.name.starts_with(start));
        let case = case.with_context(|| format!("{name} has no case {start}"))?;
        let ours = subject
            .model(&case)
            .map_or_else(|| world.on_host().outputs(&subject.signature(), &case), Ok)?;
        let mut values = ours[0].reals();
        values[index] = value;
        let npp = [Values::of_reals(ours[0].part, &values)];
        narrowness::of_example(world, subject, &case, [&ours, &npp], heading).context(name)?;
    }
    Ok(())
}
