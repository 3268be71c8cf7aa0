//! Histograms.

use super::call::Call;
use super::error::{Result, require};
use super::image::{Shape, View};
use super::tables::{self, images::HISTOGRAMS};
use super::{Element, Image, Signal, SignalMut};
use crate::job::Sources;
use crate::job::histogram::{Channel, Edges, Job};
use rnpp_catalog::Type;
use rnpp_catalog::histogram::{Histogram, Levels};
use std::ops::Range;

enum Bins<'a> {
    Even(Range<i32>),
    Between(View<'a>),
}

/// Counts the values of each channel in bins that divide `range` evenly.
///
/// `counts` has the bins of the first channel, then those of the second, and so on; its length sets
/// their number. Values outside the range are not counted, and a count wraps at 32 bits. It takes 1, 3
/// or 4 channels of `u8`, `u16` or `i16`.
///
/// ```
/// let mut counts = [0; 4];
/// rnpp::histogram(&[0u8, 63, 64, 255], 0..256, &mut counts)?;
/// assert_eq!(counts, [2, 1, 0, 1]);
/// # Ok::<(), rnpp::Error>(())
/// ```
pub fn histogram<'a, T: Element, const C: usize>(
    source: impl Into<Image<'a, T, C>>,
    range: Range<i32>,
    counts: impl Into<SignalMut<'a, u32>>,
) -> Result<()> {
    require!(!range.is_empty(), "the range {range:?} is empty");
    count(source.into().view, Bins::Even(range), counts.into())
}

/// Counts the values of each channel from each of the ascending `edges` up to the next.
///
/// `counts` is as in [`histogram`], with one bin fewer than there are edges for each channel. The
/// edges are `i32` for `u8`, `u16` and `i16`, and `f32` for `f32`.
pub fn histogram_with_edges<'a, T: Element, L: Element, const C: usize>(
    source: impl Into<Image<'a, T, C>>,
    edges: impl Into<Signal<'a, L>>,
    counts: impl Into<SignalMut<'a, u32>>,
) -> Result<()> {
    count(source.into().view, Bins::Between(Image::from(edges.into()).view), counts.into())
}

fn count<'a>(source: View<'a>, bins: Bins<'a>, counts: SignalMut<'a, u32>) -> Result<()> {
    let (Shape { element, channels, .. }, length) = (source.shape, counts.length);
    let (levels, level) = match bins {
        Bins::Even(_) => (Levels::Even, Type::S32),
        Bins::Between(edges) => (Levels::Range, edges.shape.element),
    };
    let suits = |row: &Histogram| {
        (row.levels, row.element, row.level()) == (levels, element, level)
            && tables::is_whole(row.layout, channels)
    };
    let (_, function) = tables::find(
        HISTOGRAMS,
        suits,
        format_args!("histogram of {channels}-channel {element} with {level} edges"),
    )?;
    let each = length / channels;
    require!(source.shape.width != 0, "the source of the histogram is empty");
    require!(
        each * channels == length && (1..i32::MAX as usize).contains(&each),
        "{length} counts are no number of bins for each of {channels} channels"
    );

    let mut call = Call::at(source.memory)?;
    let edges = match bins {
        Bins::Even(Range { start, end }) => Edges::Even { lower: start, span: end.abs_diff(start) },
        Bins::Between(edges) => {
            let given = edges.shape.width;
            require!(given == each + 1, "{each} bins need {} edges, not {given}", each + 1);
            Edges::Range(call.read(edges)?.origin)
        }
    };
    let sources = Sources::new(call.read(source)?, None, None);
    let first = call.write(counts.memory, Shape::of_signal(Type::U32, length))?.origin;
    let channel = |index| Channel {
        counts: first + index * each * size_of::<u32>(),
        bins: each as u32,
        edges,
    };
    let job =
        Job { sources, stored: channels, channels: [0, 1, 2, 3].map(channel), counted: channels };
    // SAFETY: the function has the types of the source and the edges, and the lengths were checked.
    unsafe { call.run(function, [job]) }
}
