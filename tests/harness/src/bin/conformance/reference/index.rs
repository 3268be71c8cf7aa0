//! Writes the index of the reference.

use super::{Page, statuses};
use anyhow::Result;
use std::fmt::Write;

const INTRODUCTION: &str = "# Function reference

To find a function, search this folder for its name, as in `grep -r nppiMinMax_8u_C1R docs/reference`,
or follow the link of its family [below](#families). `make headers` generates these pages from the
catalog and from the tables of the conformance tests.

## Reading the tables

- **Functions.** A name that ends in `_Ctx` takes an `NppStreamContext` after the listed parameters.
  The function also exists without that suffix and that parameter, unless it is marked †. The names
  in parentheses are the size queries for its scratch.
- **Parameters** are in the order of the C declaration. The headers in `include/` have their types.
  N is the number of channels that a parameter covers. For an image, that is all the channels of the
  layout. For results, bounds and levels, it leaves out the alpha channel of AC4, and it is 1 if the
  function takes a channel of interest.
- **Errors** are the statuses that bad arguments can cause. SIZE stands for `NPP_SIZE_ERROR`, and so on.
- **Differences** are the rows of [differences.md](../differences.md) that apply to the function's
  results. That page also says where rnpp [treats bad arguments differently](../differences.md#arguments).

## Statuses

The tests provoke every error that is listed for a function. [behaviour.md](../behaviour.md#statuses)
has the exact conditions, and the order of the checks.

| Status | Cause |
|---|---|
";

const COMMON: &str = "
A size query returns `NPP_NULL_POINTER_ERROR` if `hpBufferSize` is null, and `NPP_SIZE_ERROR` for a size
that it does not accept. Whatever its arguments, a call can also fail with
`NPP_CUDA_KERNEL_EXECUTION_ERROR`, `NPP_MEMORY_ALLOCATION_ERR` or `NPP_ERROR`, for the reasons that
behaviour.md gives.

## Allocators

These take a number of elements, and return device memory or null. `nppsFree` releases the memory.
";

pub fn text(pages: &[Page]) -> Result<String> {
    let mut text = INTRODUCTION.to_owned();
    for (_, name, cause) in statuses::NAMED {
        writeln!(text, "| `NPP_{name}_ERROR` | {cause} |")?;
    }
    let allocators = rnpp_catalog::allocators().into_iter().map(|it| format!("`{}`", it.name));
    writeln!(text, "{COMMON}\n{}.\n\n## Families", allocators.collect::<Vec<_>>().join(",\n"))?;
    for page in pages {
        let link = |name: &String| format!("[{name}]({}#{})", page.file(), name.to_lowercase());
        let links: Vec<_> = page.families.keys().map(link).collect();
        writeln!(text, "\n### {}\n\n{}.", page.title(), links.join(",\n"))?;
    }
    Ok(text)
}
