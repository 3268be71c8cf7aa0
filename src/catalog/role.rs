//! What a parameter can mean.

use crate::Statistic;

/// What a parameter means. The argument checks, the headers and the tests go by this, never by the
/// parameter's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A signal or an image that is read.
    Source,
    /// The image that is compared with each window of the source.
    Template,
    /// One byte for each pixel. Pixels whose byte is 0 are left out.
    Mask,
    /// A signal or an image that is written.
    Destination,
    /// The bytes from one row to the next, of the image in the parameter before it.
    Step,
    /// The number of elements in a signal.
    Length,
    /// The width and height of the source, in pixels.
    Roi,
    /// The width and height of the template, in pixels.
    TemplateRoi,
    /// Integer results are multiplied by two to the minus this.
    ScaleFactor,
    /// Working memory, of the size that the function's size query reports.
    Scratch,
    /// Where a size query writes its answer.
    ScratchSize,

    /// An output of a reduction.
    Result(Statistic),
    /// An output of a reduction that may be null.
    OptionalResult(Statistic),
    /// The channel of interest, counted from 1.
    Channel,
    /// The lower end of the range in which values are counted.
    LowerBound,
    /// The upper end of that range.
    UpperBound,
    /// What counts as a zero crossing.
    CrossingType,

    /// An operand that is the same for every element.
    Constant,
    /// A divisor, a count of bits or a width, which the operator reads beside its operands.
    Parameter,
    /// The level of a threshold. For complex numbers it applies to the modulus.
    Level,
    /// What a threshold writes in place of a value beyond its level.
    Replacement,
    /// Whether a threshold acts below or above its level.
    Comparison,
    /// How a result is rounded to an integer.
    RoundMode(ModeUse),

    /// The counts of a histogram.
    Counts,
    /// The edges of a histogram's bins.
    Levels,
    /// The number of those edges.
    LevelCount,
    /// The first edge of evenly spaced bins.
    LowerLevel,
    /// The last edge of evenly spaced bins.
    UpperLevel,

    /// The value that an integral image starts from.
    Start,
    /// The rectangle whose standard deviation is taken.
    Rect,

    /// The centre of a radial profile.
    Centre,
    /// The length of an ellipse over its width.
    Ratio,
    /// The angle of an ellipse's long axis, clockwise from the vertical.
    Angle,
    /// The statistics of each ring of a radial profile.
    Rings,
    /// The number of those rings.
    RingCount,

    /// The scores of an image quality metric.
    Scores,
    /// The descriptors of one image of each pair in a batch.
    ImageList,
    /// The descriptors of each pair's scratch.
    ScratchList,
    /// The number of pairs in a batch.
    BatchSize,

    /// The bytes of one score, in a size query of template matching.
    ScoreBytes,
    /// The channels of the source, in such a query.
    ChannelCount,
}

/// When NPP follows a rounding mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModeUse {
    /// With every scale factor. An unknown mode is an error.
    Always,
    /// Only when an integer is scaled down. Otherwise the mode is ignored.
    WhenScaledDown,
    /// With every scale factor. An unknown mode counts as `NPP_RND_FINANCIAL`.
    Lenient,
}
