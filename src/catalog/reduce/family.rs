//! Makes the rows of one function name from its types and layouts, by NPP's naming rules.

use crate::{Layout, Operator, Output, Param, Reduction, Role, Statistic, Type};

/// What all the rows of one name, such as `Norm_L1`, have in common.
#[derive(Clone)]
pub struct Family {
    name: String,
    operator: Operator,
    /// What the function writes, to follow "Writes".
    writes: String,
    sources: usize,
    /// Each with its name after the `p` or `a`, and its type if that is fixed.
    outputs: Vec<(&'static str, Statistic, Option<Type>)>,
    /// Parameters between the outputs and the scratch.
    trailing: Option<fn(Type, Layout) -> Vec<Param>>,
    scratch_first: bool,
    optional_outputs: bool,
    pooled: bool,
}

impl Role {
    pub(crate) fn named(self, name: impl Into<String>) -> Param {
        Param { name: name.into(), role: self }
    }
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

    /// An output of the row's result type.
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

    /// The scratch comes before the outputs, not last.
    pub fn scratch_first(self) -> Family {
        Family { scratch_first: true, ..self }
    }

    pub fn optional_outputs(self) -> Family {
        Family { optional_outputs: true, ..self }
    }

    pub fn pooled(self) -> Family {
        Family { pooled: true, ..self }
    }

    /// A signal function for each of NPP's suffixes, such as `16s32s_Sfs`, with spaces between.
    pub fn signals(&self, suffixes: &str) -> Vec<Reduction> {
        suffixes.split_whitespace().map(|suffix| self.row(suffix, None)).collect()
    }

    /// An image function for each of `types`, such as `8u` or `8u64s`, in each of `layouts`.
    pub fn images(&self, types: &str, layouts: &[Layout]) -> Vec<Reduction> {
        let of_type = |types| layouts.iter().map(move |&layout| self.row(types, Some(layout)));
        types.split_whitespace().flat_map(of_type).collect()
    }

    fn row(&self, suffix: &str, image: Option<Layout>) -> Reduction {
        let layout = image.unwrap_or(Layout::C1);
        let (sources, result) = self.types(suffix.trim_end_matches("_Sfs"));
        let mut params = Vec::new();
        let mut plane = |role: Role, name: String| {
            params.push(role.named(format!("p{name}")));
            params.extend(image.map(|_| Role::Step.named(format!("n{name}Step"))));
        };
        for (&source, number) in
            sources.iter().zip(if self.sources == 1 { ["", ""] } else { ["1", "2"] })
        {
            plane(Role::Source(source), format!("Src{number}"));
        }
        if layout.is_masked() {
            plane(Role::Mask, "Mask".into());
        }
        params.push(image.map_or(Role::Length.named("nLength"), |_| Role::Roi.named("oSizeROI")));
        params.extend(layout.picks_a_channel().then(|| Role::Channel.named("nCOI")));

        let scratch = || Role::Scratch.named("pDeviceBuffer");
        params.extend(self.scratch_first.then(scratch));
        let prefix = if self.pooled || layout.results() == 1 { "p" } else { "a" };
        for &(name, statistic, element) in &self.outputs {
            let output = Output {
                statistic,
                element: element.unwrap_or(result),
                optional: self.optional_outputs,
            };
            params.push(Role::Output(output).named(format!("{prefix}{name}")));
        }
        let scaled = suffix.ends_with("_Sfs");
        params.extend(scaled.then(|| Role::ScaleFactor.named("nScaleFactor")));
        params.extend(self.trailing.iter().flat_map(|trailing| trailing(sources[0], layout)));
        params.extend((!self.scratch_first).then(scratch));

        let (library, query, suffix) = match image {
            Some(layout) => ("nppi", "GetBufferHostSize", format!("{suffix}_{layout:?}R")),
            None => ("npps", "GetBufferSize", suffix.into()),
        };
        let scaling = if scaled { ", times 2^-nScaleFactor" } else { "" };
        Reduction {
            name: format!("{library}{}_{suffix}", self.name),
            size_query: format!("{library}{}{query}_{suffix}", self.name.replace('_', "")),
            summary: format!("Writes {} {}{scaling}", self.writes, self.subject(image)),
            operator: self.operator,
            layout,
            pooled: self.pooled,
            params,
        }
    }

    /// The sources' types and the result's. A suffix names the source and then, where it differs,
    /// the result. Only a dot product can have sources of two types, which it names first.
    fn types(&self, suffix: &str) -> (Vec<Type>, Type) {
        match Type::parse_all(suffix)[..] {
            [first, second, result] => (vec![first, second], result),
            [real, complex] if complex.is_pair() && !real.is_pair() => {
                (vec![real, complex], complex)
            }
            [source, result] => (vec![source; self.sources], result),
            [only] => (vec![only; self.sources], only),
            _ => panic!("{suffix} names no types"),
        }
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
