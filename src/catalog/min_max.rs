//! The least and greatest value of an image.

use crate::Layout::{AC4, C1, C3, C4};
use crate::Role::{Output, Roi, Scratch, Source, Step};
use crate::Type::{F32, S16, U8, U16};
use crate::{Layout, Operator, Reduction, Type};

const MIN_MAX: Operator = Operator { family: "min_max", name: "MinMax" };

pub fn rows() -> Vec<Reduction> {
    [U8, U16, S16, F32]
        .into_iter()
        .flat_map(|element| [C1, C3, C4, AC4].map(|layout| min_max(element, layout)))
        .collect()
}

fn min_max(element: Type, layout: Layout) -> Reduction {
    let (min, max) = if layout == C1 { ("pMin", "pMax") } else { ("aMin", "aMax") };
    let place = match layout {
        C1 => "a one-channel image",
        C3 => "each channel of a three-channel image",
        C4 => "each channel of a four-channel image",
        AC4 => "the first three channels of a four-channel image",
    };
    let nan = if element.is_float() { ", skipping NaN" } else { "" };
    Reduction {
        name: format!("nppiMinMax_{element}_{layout:?}R"),
        size_query: format!("nppiMinMaxGetBufferHostSize_{element}_{layout:?}R"),
        summary: format!("Writes the least and the greatest {element} value in {place}{nan}"),
        operator: MIN_MAX,
        layout,
        params: vec![
            Source(element).named("pSrc"),
            Step.named("nSrcStep"),
            Roi.named("oSizeROI"),
            Output(element).named(min),
            Output(element).named(max),
            Scratch.named("pDeviceBuffer"),
        ],
        ulps: 0,
    }
}
