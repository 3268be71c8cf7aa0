//! Finding a template: the best places, in place of a map of scores.

use crate::{Domain, Element, Extent, Layout, Param, Role, Signature, Type, matching};

/// How a window is scored against the template. All channels count towards one score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Measure {
    /// The correlation after each channel of the window and of the template has had its mean
    /// subtracted. The greatest is the best.
    Coefficient,
    /// The sum of the squared differences. The least is the best.
    Distance,
}

/// One function that finds a template.
#[derive(Clone, Copy, Debug)]
pub struct Find {
    pub measure: Measure,
    /// The element type of the source and the template.
    pub element: Type,
    pub layout: Layout,
}

impl Find {
    pub fn signature(&self) -> Signature {
        let Find { measure, element, layout } = *self;
        let (form, best) = match measure {
            Measure::Coefficient => ("NormLevel", "greatest correlation coefficient with"),
            Measure::Distance => ("SqrDistance", "least sum of squared differences from"),
        };
        let name = format!("rnppiFindTemplate_{form}_{element}_{layout:?}R");
        let summary = format!("Finds the windows of the source that have the {best} a template");
        let matches = Param::output("pMatches", Role::Matches, Type::F32, Extent::OfMatches);
        let start = Signature::new(Domain::Image, name, summary);
        matching::with_inputs(start, element, layout)
            .with(Param { element: Element::RnppiMatch, ..matches })
            .with(Param::int("nMatches", Role::MatchCount))
            .with(Param::int("nMinDistance", Role::Separation))
            .with(Param::number("nThreshold", Role::ScoreLimit, Type::F32))
            .with_scratch(Param::SCRATCH, query())
            .in_image_extensions()
    }

    /// The function of template matching that sums the same windows.
    pub fn as_matching(&self) -> matching::Matching {
        matching::Matching {
            measure: match self.measure {
                Measure::Coefficient => matching::Measure::Coefficient,
                Measure::Distance => matching::Measure::Distance,
            },
            border: matching::Border::Valid,
            advanced: false,
            element: self.element,
            score: Type::F32,
            layout: self.layout,
        }
    }
}

/// The one size query. The scratch depends on neither the measure nor the pixels' type.
pub fn query() -> Signature {
    let (name, user) = ("rnppiFindTemplateGetBufferHostSize", "any rnppiFindTemplate function");
    Signature::size_query(
        Domain::Image,
        name,
        user,
        &[matching::SOURCE_ROI, matching::TEMPLATE_ROI],
    )
    .in_image_extensions()
}

pub fn rows() -> Vec<Find> {
    let mut rows = Vec::new();
    for measure in [Measure::Coefficient, Measure::Distance] {
        for element in [Type::U8, Type::U16, Type::F32] {
            rows.extend([Layout::C1, Layout::C3].map(|layout| Find { measure, element, layout }));
        }
    }
    rows
}

pub fn signatures() -> Vec<Signature> {
    [query()].into_iter().chain(rows().iter().map(Find::signature)).collect()
}
