//! Whose NPP code a file holds, even a stripped one. `cli/preload/holding.c` applies the rule for
//! stripped files to those that appear only while a program runs.

use crate::check::Remark;
use crate::elf::Elf;
use anyhow::Result;
use memchr::memmem;
use std::collections::BTreeSet;
use std::path::Path;

/// The name of the C++ type that NVIDIA's functions throw within themselves. In releases 12.3 and
/// 13.0, every object of the two archives that has kernels has it.
const THROWN_TYPE: &str = "9NppStatus";

/// Parts of the names under which most of those objects register their kernels.
const KERNELS: [&str; 3] = ["SignalSource", "SignalReductionKernel", "ImageReductionKernel"];

/// A message in the guard of every function of rnpp's. It is in parts, or this command would have it.
const RNPPS_MARK: [&str; 2] = ["the program was built", "for another ABI"];

#[derive(Clone, Copy, PartialEq)]
pub enum Holding {
    Nvidias,
    Rnpp,
}

impl Holding {
    pub fn of(elf: &Elf, served: &BTreeSet<String>) -> Result<Option<Holding>> {
        if has_nvidias(elf, served)? {
            return Ok(Some(Holding::Nvidias));
        }
        Ok(has_rnpp(elf)?.then_some(Holding::Rnpp))
    }

    pub fn describe(self, file: &Path) -> String {
        let what = match self {
            Holding::Nvidias => {
                "has NVIDIA's NPP linked in statically, and rnpp cannot replace the calls that are \
                 bound to it; link it again with rnpp's static libraries, or with shared ones"
            }
            Holding::Rnpp => "has rnpp linked in statically, and needs no `rnpp run`",
        };
        format!("{} {what}", file.display())
    }
}

/// What `rnpp check` says of a file that holds NPP's code.
pub fn remark(file: &Path, elf: &Elf, served: &BTreeSet<String>) -> Result<Option<Remark>> {
    let remark = |it: Holding| Remark { text: it.describe(file), is_fatal: it == Holding::Nvidias };
    Ok(Holding::of(elf, served)?.map(remark))
}

/// `served` are the functions of libnpps and libnppist.
pub fn has_nvidias(elf: &Elf, served: &BTreeSet<String>) -> Result<bool> {
    if elf.has_section(".nv_fatbin")? && has(elf, ".rodata", THROWN_TYPE)? {
        for kernel in KERNELS {
            if has(elf, ".rodata", kernel)? {
                return Ok(true);
            }
        }
        // A CUDA program may throw that type itself, but then it gets NPP from elsewhere.
        if !(has(elf, ".dynstr", "libnpp")? || has(elf, ".dynstr", "librnpp")? || has_rnpp(elf)?) {
            return Ok(true);
        }
    }
    Ok(!elf.definitions()?.is_disjoint(served) && !has_rnpp(elf)?)
}

pub fn has_rnpp(elf: &Elf) -> Result<bool> {
    has(elf, ".rodata", &RNPPS_MARK.join(" "))
}

fn has(elf: &Elf, section: &str, text: &str) -> Result<bool> {
    Ok(memmem::find(elf.section(section)?, text.as_bytes()).is_some())
}
