//! NPP's metrics that compare two images.

use super::call::Call;
use super::error::{Error, Result};
use super::image::Shape;
use super::reduction::{Method, Plan, Reduction};
use super::statistics::plan;
use super::tables::{self, reduce};
use super::{Element, Image};
use crate::dispatch::functions;
use crate::job;
use crate::job::quality::{Job, Pairs, check_least_side};
use rnpp_catalog::Statistic;
use rnpp_catalog::quality::{Measure, Metric};

/// The mean squared error of each channel. It takes 1 or 3 channels.
pub fn mse<'a, const C: usize>(
    a: Image<'a, u8, C>,
    b: Image<'a, u8, C>,
) -> Reduction<'a, f32, [f32; C]> {
    Reduction::new(plan("mse", reduce::NormDiffL2, &[Statistic::Mean], a).against(b.view))
}

/// Wang and Bovik's universal quality index of each channel, with each image as one window.
///
/// It takes 1 or 3 channels of `u8`, `u16` or `f32`.
pub fn quality_index<'a, T: Element, const C: usize>(
    a: Image<'a, T, C>,
    b: Image<'a, T, C>,
) -> Reduction<'a, f32, [f32; C]> {
    let plan = plan("quality_index", reduce::QualityIndex, &[Statistic::Quality], a);
    Reduction::new(plan.against(b.view))
}

/// NPP's variant of the structural similarity of each channel, as `nppiSSIM` defines it.
///
/// It takes 1 or 3 channels. The standard metric is [`ssim`](super::ssim).
///
/// ```
/// let pixels: Vec<u8> = (0..=255).collect();
/// let image = rnpp::Image::<u8>::new(&pixels, 16, 16)?;
/// assert_eq!(rnpp::npp_ssim(image, image).get()?, [1.0]);
/// # Ok::<(), rnpp::Error>(())
/// ```
pub fn npp_ssim<'a, const C: usize>(
    a: Image<'a, u8, C>,
    b: Image<'a, u8, C>,
) -> Reduction<'a, f32, [f32; C]> {
    Reduction::new(Plan::new("npp_ssim", Method::Similarity(Metric::Ssim), a.view).against(b.view))
}

/// NPP's variant of the multi-scale similarity of each channel, as `nppiWMSSSIM` defines it.
///
/// It takes 1, 3 or 4 channels, and sides of at least 16 pixels. The standard metric is
/// [`ms_ssim`](super::ms_ssim).
pub fn npp_ms_ssim<'a, const C: usize>(
    a: Image<'a, u8, C>,
    b: Image<'a, u8, C>,
) -> Reduction<'a, f32, [f32; C]> {
    Reduction::new(
        Plan::new("npp_ms_ssim", Method::Similarity(Metric::WmsSsim), a.view).against(b.view),
    )
}

pub(super) fn check(plan: &Plan, metric: Metric) -> Result<()> {
    let (name, Shape { channels, width, height, .. }) = (plan.name, plan.first.shape);
    if !matches!((metric, channels), (_, 1 | 3) | (Metric::WmsSsim, 4)) {
        return Err(tables::unsupported(format_args!("{name} of {channels} channels")));
    }
    check_least_side(metric, [width as i64, height as i64]).map_err(Error::of_job)?;
    plan.first.shape.check_sides()
}

pub(super) fn scratch_bytes(shape: Shape, metric: Metric) -> usize {
    job::quality::scratch::bytes(Measure { metric, channels: shape.channels }, shape.size())
}

/// # Safety
/// The images have passed [`check`]. In the call's place, `scores` has a float for each channel, and
/// `scratch` has [`scratch_bytes`].
pub(super) unsafe fn run(
    call: Call,
    metric: Metric,
    images: [job::Image; 2],
    scores: usize,
    scratch: usize,
) -> Result<()> {
    let (measure, roi) = (Measure { metric, channels: images[0].pixel_bytes }, images[0].size());
    let job = Job { measure, pairs: Pairs::One { images, scratch }, roi, scores: scores as _ };
    // SAFETY: by this function's contract.
    unsafe { call.run(&functions::quality, [job]) }
}
