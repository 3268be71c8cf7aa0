//! Finding a template.

use super::call::Call;
use super::error::{Error, Result, require};
use super::image::Shape;
use super::tables::{self, find::ROWS};
use super::{Element, Image, SignalMut};
use crate::job::find::{Job, Windows, rank};
use crate::types::RnppiMatch;
use rnpp_catalog::Type;
use rnpp_catalog::find::{Find, Measure};

/// How [`find_template`] scores the windows, and which of them may be matches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Search {
    measure: Measure,
    min_distance: usize,
    threshold: f32,
}

impl Search {
    /// Looks for the greatest correlation coefficient, which ignores brightness and contrast. The
    /// scores lie in [-1, 1], and are those of OpenCV's `TM_CCOEFF_NORMED`. A window in which every
    /// channel is constant is never a match, and such a template matches nothing.
    pub const fn correlation_coefficient() -> Search {
        Search { measure: Measure::Coefficient, min_distance: 1, threshold: f32::INFINITY }
    }

    /// Looks for the least sum of squared differences, which is OpenCV's `TM_SQDIFF`.
    pub const fn squared_distance() -> Search {
        Search { measure: Measure::Distance, ..Search::correlation_coefficient() }
    }

    /// Makes any two matches lie at least `pixels` apart in x or in y. By default they may be
    /// neighbours.
    #[must_use]
    pub const fn min_distance(self, pixels: usize) -> Search {
        Search { min_distance: pixels, ..self }
    }

    /// Leaves out the windows with a lower coefficient than `score`, or with a greater distance.
    /// Either infinity sets no limit, which is the default.
    #[must_use]
    pub const fn threshold(self, score: f32) -> Search {
        Search { threshold: score, ..self }
    }
}

/// A place at which [`find_template`] found the template. The default value is the entry that it
/// writes when no match is left: its coordinates are -1, and its score is NaN.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Match {
    /// The column of the window's top left corner.
    pub x: i32,
    /// The row of that corner.
    pub y: i32,
    /// The window's coefficient or distance.
    pub score: f32,
    /// `x`, moved by up to half a pixel to the vertex of a parabola through three scores.
    pub subpixel_x: f32,
    /// `y`, moved likewise.
    pub subpixel_y: f32,
}

const _: () = assert!(size_of::<Match>() == size_of::<RnppiMatch>());

// SAFETY: it has C's layout, and holds only numbers.
unsafe impl cudarc::driver::DeviceRepr for Match {}
// SAFETY: zero bits are a value of each of its numbers.
unsafe impl cudarc::driver::ValidAsZeroBits for Match {}

impl Match {
    /// Whether this entry holds a match.
    pub const fn is_found(&self) -> bool {
        self.x >= 0
    }
}

impl Default for Match {
    fn default() -> Match {
        Match { x: -1, y: -1, score: f32::NAN, subpixel_x: -1.0, subpixel_y: -1.0 }
    }
}

/// Fills `matches` with the windows of `source` that are most like `template`, best first.
///
/// Each match is the best window that is far enough from those before it. Of equal scores, the first
/// in row-major order is the better. If too few windows qualify, the remaining entries are
/// [not found](Match::is_found).
///
/// It takes 1 or 3 channels of `u8`, `u16` or `f32`, and scores the channels together. The template
/// is no larger than the source, and its sides are at most 16,384.
///
/// ```
/// use rnpp::{Image, Match, Search};
///
/// let source = Image::<u8>::new(&[5, 5, 1, 9, 2, 5, 11, 19, 12], 9, 1)?;
/// let search = Search::correlation_coefficient().min_distance(3).threshold(0.99);
/// let mut matches = [Match::default(); 3];
/// rnpp::find_template(source, source.roi(2, 0, 3, 1)?, search, &mut matches)?;
/// assert_eq!(matches.map(|it| it.is_found().then_some(it.x)), [Some(2), Some(6), None]);
/// # Ok::<(), rnpp::Error>(())
/// ```
pub fn find_template<'a, T: Element, const C: usize>(
    source: Image<'a, T, C>,
    template: Image<'a, T, C>,
    search: Search,
    matches: impl Into<SignalMut<'a, Match>>,
) -> Result<()> {
    let (Search { measure, min_distance, threshold }, matches) = (search, matches.into());
    let suits =
        |row: &Find| (row.measure, row.element, row.layout.channels()) == (measure, T::TYPE, C);
    let (&row, function) =
        tables::find(ROWS, suits, format_args!("find_template for {C}-channel {}", T::TYPE))?;
    let (source, template, count) = (source.view, template.view, matches.length);
    source.shape.check_sides().and(template.shape.check_sides())?;
    let windows =
        Windows::new(source.shape.size(), template.shape.size()).map_err(Error::of_job)?;
    require!((1..=i32::MAX as usize).contains(&count), "{count} matches are not 1 to 2^31 - 1");
    require!(!threshold.is_nan(), "the threshold is NaN");

    let mut call = Call::at(source.memory)?;
    let scratch = call.scratch(windows.scratch_bytes())?;
    let words = count * size_of::<Match>() / size_of::<u32>();
    let job = Job {
        row,
        source: call.read(source)?,
        template: call.read(template)?,
        windows,
        matches: call.write(matches.memory, Shape::of_signal(Type::U32, words))?.origin,
        count: count as u32,
        separation: min_distance.clamp(1, i32::MAX as usize) as u32,
        least_rank: rank::of_threshold(measure, threshold),
        scratch: scratch.address,
    };
    // SAFETY: the row has the images' type and channels, each match has the layout that the job
    // writes, and the scratch has the size that these windows need.
    unsafe { call.run(function, [job]) }
}
