//! Makes the rows of one function name from its types and layouts, by NPP's naming rules.

use crate::suffix::Suffix;
use crate::{Extent, Layout, Operator, Param, Reduction, Role, Statistic, Type};

/// What all the rows of one name, such as `Norm_L1`, have in common.
#[derive(Clone)]
pub struct Family {
    name: String,
    operator: Operator,
    /// A phrase for the documentation, which completes the sentence "Writes ...".
    writes: String,
    sources: usize,
    /// For each output, its name without the `p` or `a` prefix, its statistic, and its type if that
    /// is the same in every function of the family.
    outputs: Vec<(&'static str, Statistic, Option<Type>)>,
    /// Makes the parameters that come between the outputs and the scratch.
    trailing: Option<fn(Type, Layout) -> Vec<Param>>,
    scratch_first: bool,
    optional_outputs: bool,
    pooled: bool,
}

impl Family {
    pub fn new(name: impl Into<String>, operator: Operator, writes: impl Into<String>) -> Family {
        Family {
            name: name.into(),
            operator,
            writes: writes.into(),
            sources: 1,
            outputs: Vec::new(),
            trailing: None,
            scratch_first: false,
            optional_outputs: false,
            pooled: false,
        }
    }

    pub fn sources(self, sources: usize) -> Family {
        Family { sources, ..self }
    }

    /// Adds an output whose type is the last one in the function's name.
    pub fn output(mut self, name: &'static str, statistic: Statistic) -> Family {
        self.outputs.push((name, statistic, None));
        self
    }

    pub fn output_of(mut self, name: &'static str, statistic: Statistic, element: Type) -> Family {
        self.outputs.push((name, statistic, Some(element)));
        self
    }

    pub fn trailing(self, params: fn(Type, Layout) -> Vec<Param>) -> Family {
        Family { trailing: Some(params), ..self }
    }

    /// Puts the scratch parameter before the outputs instead of last.
    pub fn scratch_first(self) -> Family {
        Family { scratch_first: true, ..self }
    }

    pub fn optional_outputs(self) -> Family {
        Family { optional_outputs: true, ..self }
    }

    pub fn pooled(self) -> Family {
        Family { pooled: true, ..self }
    }

    /// A signal function for each suffix.
    pub fn signals(&self, suffixes: &[Suffix]) -> Vec<Reduction> {
        suffixes.iter().map(|&suffix| self.row(suffix, None)).collect()
    }

    /// An image function for each suffix in each layout.
    pub fn images(&self, suffixes: &[Suffix], layouts: &[Layout]) -> Vec<Reduction> {
        let in_each = |&suffix| layouts.iter().map(move |&layout| self.row(suffix, Some(layout)));
        suffixes.iter().flat_map(in_each).collect()
    }

    fn row(&self, suffix: Suffix, image: Option<Layout>) -> Reduction {
        let layout = image.unwrap_or(Layout::C1);
        let mut params = self.inputs(suffix, image);
        params.extend(self.scratch_first.then_some(Param::SCRATCH));
        let results = if self.pooled { 1 } else { layout.results() };
        for &(name, statistic, element) in &self.outputs {
            let name = format!("{}{name}", if results == 1 { "p" } else { "a" }).leak();
            let role = if self.optional_outputs { Role::OptionalResult } else { Role::Result };
            let element = element.unwrap_or(suffix.last());
            params.push(
                Param::output(name, role(statistic), element, Extent::Single)
                    .with_channels(results),
            );
        }
        params.extend(suffix.is_scaled.then_some(Param::SCALE_FACTOR));
        params.extend(self.trailing.iter().flat_map(|trailing| trailing(suffix.source, layout)));
        params.extend((!self.scratch_first).then_some(Param::SCRATCH));

        let (library, query, ending) = match image {
            Some(layout) => ("nppi", "GetBufferHostSize", format!("{suffix}_{layout:?}R")),
            None if suffix.is_scaled => ("npps", "GetBufferSize", format!("{suffix}_Sfs")),
            None => ("npps", "GetBufferSize", suffix.to_string()),
        };
        let scaling = if suffix.is_scaled { ", times 2^-nScaleFactor" } else { "" };
        Reduction {
            name: format!("{library}{}_{ending}", self.name),
            size_query: format!("{library}{}{query}_{ending}", self.name.replace('_', "")),
            summary: format!("Writes {} {}{scaling}", self.writes, self.subject(image)),
            operator: self.operator,
            layout,
            pooled: self.pooled,
            params,
        }
    }

    /// The leading parameters: the sources, the mask, their size and the channel of interest.
    fn inputs(&self, suffix: Suffix, image: Option<Layout>) -> Vec<Param> {
        let names: &[_] = if self.sources == 1 { &["pSrc"] } else { &["pSrc1", "pSrc2"] };
        let types = [suffix.source, suffix.second.unwrap_or(suffix.source)];
        let sources = |extent| {
            names
                .iter()
                .zip(types)
                .map(move |(name, each)| Param::input(name, Role::Source, each, extent))
        };
        let Some(layout) = image else {
            return sources(Extent::OfLength).chain([Param::LENGTH]).collect();
        };
        let mask = Param::input("pMask", Role::Mask, Type::U8, Extent::OfRoi);
        let images = sources(Extent::OfRoi).map(|source| source.with_channels(layout.channels()));
        let images = images.chain(layout.is_masked().then_some(mask));
        let channel = layout.picks_a_channel().then_some(Param::int("nCOI", Role::Channel));
        images.flat_map(Param::with_step).chain([Param::ROI]).chain(channel).collect()
    }

    fn subject(&self, image: Option<Layout>) -> String {
        let (signal, images) = if self.sources == 1 {
            ("a signal", "an image")
        } else {
            ("two signals", "two images")
        };
        let Some(layout) = image else { return format!("of {signal}") };
        let channels = match layout {
            Layout::C1 | Layout::C1M => "",
            _ if self.pooled => ", over all channels",
            Layout::C3C | Layout::C3CM => ", for channel nCOI of three",
            Layout::AC4 => ", for each channel but alpha",
            _ => ", for each channel",
        };
        let mask = if layout.is_masked() { ", where the mask is not 0" } else { "" };
        format!("of {images}{channels}{mask}")
    }
}
