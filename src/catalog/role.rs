//! What a parameter can mean.

use crate::Statistic;

/// What a parameter means. The argument checks, the headers and the tests identify a parameter by
/// its role, never by its name.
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
    /// The row pitch in bytes of the image in the preceding parameter.
    Step,
    /// The number of elements in a signal.
    Length,
    /// The width and height of the source, in pixels.
    Roi,
    /// The width and height of the template, in pixels.
    TemplateRoi,
    /// Integer results are multiplied by 2^-n, where n is this parameter.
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
    /// A scalar that configures the operator and is not an operand: a divisor, a shift count or the
    /// width of a Cauchy function.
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
    /// The boundaries of a histogram's bins, which NPP calls levels.
    Levels,
    /// The number of levels, which is one more than the number of bins.
    LevelCount,
    /// The lowest level of evenly spaced bins.
    LowerLevel,
    /// The highest level of evenly spaced bins.
    UpperLevel,

    /// The value that an integral image starts from.
    Start,
    /// The rectangle whose standard deviation is taken.
    Rect,

    /// The centre of a radial profile.
    Centre,
    /// The ratio of an ellipse's long axis to its short axis.
    Ratio,
    /// The angle of an ellipse's long axis, clockwise from the vertical.
    Angle,
    /// The statistics of each ring of a radial profile.
    Rings,
    /// The number of rings in a radial profile.
    RingCount,

    /// The scores of an image quality metric.
    Scores,
    /// The list of descriptors of either the first or the second image of each pair in a batch.
    ImageList,
    /// The descriptors of each pair's scratch.
    ScratchList,
    /// The number of pairs in a batch.
    BatchSize,

    /// The size in bytes of one score, in a size query of template matching.
    ScoreBytes,
    /// The number of channels in the source, in a size query of template matching.
    ChannelCount,

    /// A list of regions: rectangles of the source, or descriptors of images.
    RegionList,
    /// The number of regions in that list.
    RegionCount,
    /// The statistics of each region and channel.
    RegionStatistics,

    /// The places at which a template is found.
    Matches,
    /// The most places to find.
    MatchCount,
    /// How far apart the places must be.
    Separation,
    /// The worst score that still counts as a match.
    ScoreLimit,

    /// The difference between the greatest and the least value that a pixel can have.
    DataRange,
}

/// When a function honours its rounding-mode argument, and how it treats an unknown mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModeUse {
    /// The mode applies with every scale factor. An unknown mode is an error.
    Always,
    /// The mode applies only with a positive scale factor, and is otherwise ignored.
    WhenScaledDown,
    /// The mode applies with every scale factor. An unknown mode is treated as `NPP_RND_FINANCIAL`.
    Lenient,
}
