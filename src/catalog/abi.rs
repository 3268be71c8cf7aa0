//! NPP's six binary interfaces.

/// One binary interface, shared by a range of NPP releases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Abi {
    /// The value of the `RNPP_ABI` variable, and the name of the installed folder.
    pub name: &'static str,
    /// The first CUDA toolkit that shipped it, as major and minor version.
    pub toolkit: (u32, u32),
    /// The first NPP release that has it, as `nppGetLibVersion` reports it.
    pub first_release: (u32, u32, u32),
}

impl Abi {
    /// All of them, oldest first.
    pub const ALL: [Abi; 6] = [
        Abi::new("cuda-10.1", (10, 1), (10, 1, 0)),
        Abi::new("cuda-11.0", (11, 0), (11, 0, 0)),
        Abi::new("cuda-12.0", (12, 0), (12, 0, 0)),
        Abi::new("cuda-12.4", (12, 4), (12, 2, 5)),
        Abi::new("cuda-13.0", (13, 0), (13, 0, 0)),
        Abi::new("cuda-13.4", (13, 4), (13, 2, 0)),
    ];

    const fn new(name: &'static str, toolkit: (u32, u32), first_release: (u32, u32, u32)) -> Abi {
        Abi { name, toolkit, first_release }
    }

    pub fn named(name: &str) -> Option<Abi> {
        Abi::ALL.into_iter().find(|abi| abi.name == name)
    }

    /// The ABI of the NPP that ships with a CUDA toolkit.
    pub fn of_toolkit(version: (u32, u32)) -> Option<Abi> {
        Abi::ALL.into_iter().rfind(|abi| abi.toolkit <= version)
    }

    /// The ABI of an NPP release.
    pub fn of_release(version: (u32, u32, u32)) -> Option<Abi> {
        let covers = |abi: &Abi| abi.first_release <= version && abi.soname_version() == version.0;
        Abi::ALL.into_iter().rfind(covers)
    }

    /// The `N` of `libnpps.so.N`.
    pub fn soname_version(self) -> u32 {
        self.toolkit.0
    }

    /// The ABIs whose libraries are called `libnpps.so.N` for this `N`.
    pub fn of_soname(version: u32) -> impl Iterator<Item = Abi> {
        Abi::ALL.into_iter().filter(move |abi| abi.soname_version() == version)
    }

    /// The value of the headers' `RNPP_ABI` macro, encoded like `CUDART_VERSION`.
    pub fn number(self) -> u32 {
        self.toolkit.0 * 1000 + self.toolkit.1 * 10
    }

    /// Whether lengths and `hpBufferSize` are `int` rather than `size_t`.
    pub fn has_int_lengths(self) -> bool {
        self.toolkit < (12, 4)
    }

    /// Whether a negative step means bottom-up rows rather than an error.
    pub fn has_negative_steps(self) -> bool {
        self.toolkit >= (12, 0)
    }

    /// Whether the `Advanced` forms of template matching reject a call with no window to score.
    pub fn refuses_no_window(self) -> bool {
        self.toolkit >= (12, 0)
    }

    /// Whether the bins of `HistogramEven` cover the whole range. Otherwise their width is rounded
    /// down to an integer, and values beyond the last bin are not counted.
    pub fn has_exact_bins(self) -> bool {
        self.toolkit >= (13, 4)
    }

    /// Whether this ABI uses NPP's newer numbering of status codes, in which `NPP_STEP_ERROR` is
    /// -16.
    pub fn has_renumbered_statuses(self) -> bool {
        self.toolkit >= (13, 4)
    }
}

#[cfg(test)]
mod tests {
    use super::Abi;

    #[test]
    fn releases_on_each_side_of_a_change_get_their_own_abi() {
        let name = |version| Abi::of_release(version).map(|abi| abi.name);
        assert_eq!(name((9, 2, 0)), None);
        assert_eq!(name((12, 2, 3)), Some("cuda-12.0"));
        assert_eq!(name((12, 2, 5)), Some("cuda-12.4"));
        assert_eq!(name((13, 1, 2)), Some("cuda-13.0"));
        assert_eq!(name((13, 2, 0)), Some("cuda-13.4"));
        assert_eq!(name((14, 0, 0)), None);
    }
}
