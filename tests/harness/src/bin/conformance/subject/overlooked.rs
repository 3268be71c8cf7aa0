//! The bad arguments that NVIDIA's NPP launches with, as `docs/differences.md` lists them. Without
//! a GPU the failed launch is all that shows, even where NPP would refuse the call after it.

use super::Fault;
use rnpp_catalog::Abi;

/// Patterns for functions, and for the names of their faults. `*` stands for any text, `?` for one
/// character, and `|` separates alternatives.
type Table = [(&'static str, &'static str)];

const REDUCTIONS: &Table = &[
    ("nppiSum_*|nppiMean_*|nppiMin_*|nppiMax_*", "?Sum *|?Mean *|?Min *|?Max *"),
    ("nppiMinMax_*|nppiMinMaxIndx_*|nppiMean_StdDev_*|nppsMeanStdDev_*", "?Max*|pStdDev *"),
    ("nppsMeanStdDev_*", "nLength 1"),
    ("nppiNormDiff_*", "pMask *|nMaskStep *"),
    ("nppiNormRel_*", "pSrc1 *|nSrc1Step *"),
    ("nppsNormDiff_*", "pSrc2 *"),
    ("nppiMean_*CMR|nppiNorm_L1_*CMR|nppiNormDiff_*CMR|nppiNormRel_L1_*CMR", "nCOI *"),
    ("nppiNorm*_Inf_8u_C1*", "nSrc2Step *|nMaskStep *|pNorm* misaligned"),
];

const OTHERS: &Table = &[
    ("nppiHistogram*", "pHist misaligned|pLevels misaligned|* Address(*"),
    ("*RadialProfile_*", "* misaligned|nSrcStep *|ratio NaN|ratio inf"),
    ("*Batch_*", "pMSE *|pPSNR *|p*SSIM *|*List misaligned"),
    ("nppiSSIMBatch_*", "oSizeROI [2147483647, 2147483647]"),
    (
        "nppiCrossCorrFull_NormLevel*|nppiCrossCorrSame_NormLevel*",
        "oSrcRoiSize [4, 1]|oTplRoiSize [2, 6]",
    ),
    ("nppiMagnitude*|nppiM*Every_*", "2 TiB"),
    ("nppiM*Every_*", "pSrc misaligned|nSrcStep uneven"),
    ("npps*", "pSrc misaligned|pSrc? misaligned|nLength -1"),
    ("nppsM*Every_*|nppsConvert_*64*|nppsAddProduct_16s_Sfs", "pSrc null|pSrc? null"),
    ("nppsCauchyDD2_*", "pSrcDst misaligned"),
    ("nppsIntegral_32s", "pDst misaligned|nLength 0"),
];

/// Those that came with NPP 13.2.
const SINCE_13_2: &Table = &[
    ("nppiNorm*_Inf_8u_C1*", "nSrc*Step *|oSizeROI [0, 3]|oSizeROI [4, 0]"),
    ("nppiHistogramEven_*_AC4R", "pSrc misaligned|nSrcStep *"),
];

fn matches(pattern: &[u8], text: &[u8]) -> bool {
    match (pattern, text) {
        ([], _) => text.is_empty(),
        ([b'*', rest @ ..], _) => (0..=text.len()).any(|skip| matches(rest, &text[skip..])),
        ([own, rest @ ..], [next, text @ ..]) => {
            (own == next || *own == b'?') && matches(rest, text)
        }
        _ => false,
    }
}

fn lists(table: &Table, abi: Abi, function: &str, fault: &Fault) -> bool {
    let any = |patterns: &str, text: &str| {
        patterns.split('|').any(|pattern| matches(pattern.as_bytes(), text.as_bytes()))
    };
    let mut rows = table.iter().chain(SINCE_13_2.iter().filter(|_| abi.toolkit >= (13, 4)));
    rows.any(|(functions, faults)| any(functions, function) && any(faults, &fault.change.name))
}

pub fn by_reduction(abi: Abi, function: &str, fault: &Fault) -> bool {
    lists(REDUCTIONS, abi, function, fault)
}

pub fn by_other_function(abi: Abi, function: &str, fault: &Fault) -> bool {
    lists(OTHERS, abi, function, fault)
}
