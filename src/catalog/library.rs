//! The libraries that rnpp builds, and the symbols that each one exports.

use crate::{Abi, Domain, allocators, image_allocators, signatures};

/// One of NPP's libraries that rnpp has a replacement for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Library {
    /// The signal functions.
    Npps,
    /// The image statistics.
    Nppist,
    /// The core library, which holds the stream for functions without `_Ctx`, and reports NPP's
    /// version and the device's properties.
    Nppc,
    /// The image allocators.
    Nppisu,
}

const CORE: [&str; 11] = [
    "nppGetGpuDeviceProperties",
    "nppGetGpuName",
    "nppGetGpuNumSMs",
    "nppGetLibVersion",
    "nppGetMaxThreadsPerBlock",
    "nppGetMaxThreadsPerSM",
    "nppGetStream",
    "nppGetStreamContext",
    "nppGetStreamMaxThreadsPerSM",
    "nppGetStreamNumSMs",
    "nppSetStream",
];

impl Library {
    /// All of them.
    pub const ALL: [Library; 4] = [Library::Npps, Library::Nppist, Library::Nppc, Library::Nppisu];

    /// The functions that rnpp adds to the exports of every library.
    pub const COMMON_SYMBOLS: [&str; 3] =
        ["rnppGetAbiName", "rnppGetBackendName", "rnppGetDriverReport"];

    /// The name without a platform's prefix and suffix, such as `npps`.
    pub fn name(self) -> &'static str {
        match self {
            Library::Npps => "npps",
            Library::Nppist => "nppist",
            Library::Nppc => "nppc",
            Library::Nppisu => "nppisu",
        }
    }

    /// The file name on Windows, such as `npps64_13.dll`.
    pub fn dll_name(self, abi: Abi) -> String {
        format!("{}64_{}.dll", self.name(), abi.soname_version())
    }

    /// Whether this library is only for machines without NVIDIA's NPP, and is therefore installed
    /// separately.
    pub fn is_standalone(self) -> bool {
        matches!(self, Library::Nppc | Library::Nppisu)
    }

    /// Every symbol that it exports, in alphabetical order. The list is the same in every ABI.
    pub fn symbols(self) -> Vec<String> {
        let rows = signatures().into_iter().filter(|row| Library::of(row.domain) == self);
        let mut symbols: Vec<_> = rows.flat_map(|row| row.symbols()).collect();
        let written_by_hand: &[&str] = match self {
            Library::Npps => {
                symbols.extend(allocators().into_iter().map(|row| row.name));
                &["nppsFree"]
            }
            Library::Nppist => &[],
            Library::Nppc => &CORE,
            Library::Nppisu => {
                symbols.extend(image_allocators().into_iter().map(|row| row.name));
                &["nppiFree"]
            }
        };
        symbols
            .extend(written_by_hand.iter().chain(&Self::COMMON_SYMBOLS).map(|&name| name.into()));
        symbols.sort();
        symbols
    }

    /// The name under which the crate defines an exported symbol. The functions of libnppc are
    /// defined with a prefix, because rnpp's other libraries use the real names to find NVIDIA's
    /// libnppc.
    pub fn definition_of(symbol: &str) -> String {
        let prefix = if CORE.contains(&symbol) { "rnpp_standalone_" } else { "" };
        format!("{prefix}{symbol}")
    }

    fn of(domain: Domain) -> Library {
        match domain {
            Domain::Signal => Library::Npps,
            Domain::Image => Library::Nppist,
        }
    }
}
