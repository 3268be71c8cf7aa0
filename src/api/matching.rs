//! Template matching.

use super::call::Call;
use super::error::{Result, require};
use super::tables::{self, images::MATCHINGS};
use super::{Element, Image, ImageMut};
use crate::job::matching::Job;
use rnpp_catalog::Type;
use rnpp_catalog::matching::{self, Matching, Measure};

/// How [`match_template`] scores a window of the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Score {
    /// The sum of its products with the template. It takes one channel and [`Border::Valid`].
    Correlation,
    /// That sum, over the square root of the product of both sums of squares.
    NormalizedCorrelation,
    /// The sum of the squared differences, over the same root. It does not take `f64`.
    NormalizedSquaredDistance,
    /// The normalised correlation after each has lost its mean.
    CorrelationCoefficient,
}

/// Which windows [`match_template`] scores. Outside the source, a window holds zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Border {
    /// Those that touch the source: `source + template - 1` along each side.
    Full,
    /// Those whose centre is in the source: one for each of its pixels.
    Same,
    /// Those that lie within the source: `source - template + 1` along each side.
    Valid,
}

/// Scores each window of `source` against `template`, channel by channel.
///
/// The template is no larger than the source, and `border` sets the size of `scores`. It takes 1, 3
/// or 4 channels of `u8`, `i8`, `u16` or `f32` with scores of `f32`, or of `f64` with scores of `f64`.
///
/// ```
/// use rnpp::{Border, Image, ImageMut, Score};
///
/// let source = Image::<u8>::new(&[5, 5, 1, 9, 2, 5], 6, 1)?;
/// let mut scores = [0.0f32; 4];
/// let output = ImageMut::new(&mut scores, 4, 1)?;
/// let template = source.roi(2, 0, 3, 1)?;
/// rnpp::match_template(source, template, Score::CorrelationCoefficient, Border::Valid, output)?;
/// assert_eq!(rnpp::arg_max(&scores).get()?, [[2], [0]]);
/// # Ok::<(), rnpp::Error>(())
/// ```
pub fn match_template<T: Element, S: Element, const C: usize>(
    source: Image<T, C>,
    template: Image<T, C>,
    score: Score,
    border: Border,
    mut scores: ImageMut<S, C>,
) -> Result<()> {
    let measure = match score {
        Score::Correlation => Measure::Products,
        Score::NormalizedCorrelation => Measure::Correlation,
        Score::NormalizedSquaredDistance => Measure::Distance,
        Score::CorrelationCoefficient => Measure::Coefficient,
    };
    let windows = match border {
        Border::Full => matching::Border::Full,
        Border::Same => matching::Border::Same,
        Border::Valid => matching::Border::Valid,
    };
    // Scores in bytes would need a scale factor.
    let suits = |row: &Matching| {
        (row.measure, row.border, row.element, row.score) == (measure, windows, T::TYPE, S::TYPE)
            && S::TYPE != Type::U8
            && tables::is_whole(row.layout, C)
    };
    let (&row, function) = tables::find(
        MATCHINGS,
        suits,
        format_args!("{score:?} with {border:?} from {C}-channel {} to {}", T::TYPE, S::TYPE),
    )?;
    let (source, template) = (source.view, template.view);
    source.shape.check_sides().and(template.shape.check_sides())?;
    let sides = [0, 1].map(|axis| [source, template].map(|view| view.shape.size()[axis] as i64));
    require!(
        sides.iter().all(|[source, template]| template <= source),
        "the template is wider or taller than the source"
    );
    let size = sides.map(|[source, template]| windows.windows(source, template) as usize);
    scores.shape.check_size("the image of scores", size)?;

    let mut call = Call::at(source.memory)?;
    let job = Job {
        row,
        source: call.read(source)?,
        template: call.read(template)?,
        scores: call.write(scores.memory.reborrow(), scores.shape)?,
        byte_scale: 1.0,
    };
    // SAFETY: the row has the images' types and channels, and there is a score for each window.
    unsafe { call.run(function, [job]) }
}
