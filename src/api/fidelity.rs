//! The standard SSIM, MS-SSIM and PSNR.

use super::call::Call;
use super::error::{Error, Result};
use super::image::Shape;
use super::reduction::{Method, Plan, Reduction};
use super::tables::{self, fidelity::ROWS};
use super::{Element, Image, ImageMut};
use crate::dispatch::Function;
use crate::job;
use crate::job::fidelity::definition::OVERLAP;
use crate::job::fidelity::scratch::Layout;
use crate::job::fidelity::{Job, Pairs, check_data_range, layout};
use rnpp_catalog::fidelity::{Fidelity, Form, Metric};

/// The peak signal-to-noise ratio of each channel, in decibels. It is infinite for equal images.
///
/// It takes 1 or 3 channels of `u8`, `u16` or `f32`. `data_range` is the greatest value that a sample
/// can have less the least, such as 255, 1023 for 10-bit video, or 1.
///
/// ```
/// let (a, b) = (rnpp::Image::from(&[0.5f32, 0.25]), rnpp::Image::from(&[0.75, 0.0]));
/// assert_eq!(rnpp::psnr(a, b, 2.5).get()?, [20.0]);
/// # Ok::<(), rnpp::Error>(())
/// ```
pub fn psnr<'a, T: Element, const C: usize>(
    a: Image<'a, T, C>,
    b: Image<'a, T, C>,
    data_range: f32,
) -> Reduction<'a, f32, [f32; C]> {
    Request { metric: Metric::Psnr, form: Form::Pair, data_range }.reduction("psnr", a, b)
}

/// The structural similarity of each channel, as Wang et al. (2004) define it: the mean over all
/// 11x11 Gaussian windows, of sigma 1.5, that lie within the images.
///
/// It takes the types and the `data_range` of [`psnr`], and sides of at least 11 pixels.
///
/// ```
/// let pixels: Vec<u16> = (0..1024).collect();
/// let image = rnpp::Image::<u16>::new(&pixels, 32, 32)?;
/// assert_eq!(rnpp::ssim(image, image, 1023.0).get()?, [1.0]);
/// # Ok::<(), rnpp::Error>(())
/// ```
pub fn ssim<'a, T: Element, const C: usize>(
    a: Image<'a, T, C>,
    b: Image<'a, T, C>,
    data_range: f32,
) -> Reduction<'a, f32, [f32; C]> {
    Request { metric: Metric::Ssim, form: Form::Pair, data_range }.reduction("ssim", a, b)
}

/// The multi-scale structural similarity of each channel, as Wang et al. (2003) define it, over five
/// scales. It is 0 if the term of any scale is negative.
///
/// It takes the types and the `data_range` of [`psnr`], and sides of at least 161 pixels. As in
/// pytorch-msssim, an odd side gains a row or a column of zeros before it is halved.
pub fn ms_ssim<'a, T: Element, const C: usize>(
    a: Image<'a, T, C>,
    b: Image<'a, T, C>,
    data_range: f32,
) -> Reduction<'a, f32, [f32; C]> {
    Request { metric: Metric::MsSsim, form: Form::Pair, data_range }.reduction("ms_ssim", a, b)
}

/// Writes the similarity of each window that [`ssim`] averages, at the window's top left corner.
///
/// `map` has 10 fewer rows and 10 fewer columns than the images.
pub fn ssim_map<T: Element, const C: usize>(
    a: Image<T, C>,
    b: Image<T, C>,
    data_range: f32,
    mut map: ImageMut<f32, C>,
) -> Result<()> {
    let (a, b) = (a.view, b.view);
    let request = Request { metric: Metric::Ssim, form: Form::Map, data_range };
    let checked = request.check("ssim_map", a.shape)?;
    b.shape.check_size("the second source", a.shape.size())?;
    map.shape.check_size("the map", a.shape.size().map(|side| side - OVERLAP))?;

    let mut call = Call::at(a.memory)?;
    let images = [call.read(a)?, call.read(b)?];
    let map = call.write(map.memory.reborrow(), map.shape)?;
    // The job also writes the scores, which go to the start of the scratch and are not read.
    let score_bytes = size_of::<[f32; C]>();
    let scratch = call.scratch(score_bytes + checked.scratch_bytes())?;
    // SAFETY: the sizes were checked above, and the scratch has room for the scores and the job.
    unsafe { checked.run(call, images, Some(map), scratch.address, scratch.address + score_bytes) }
}

/// What the caller asks for, apart from the images.
#[derive(Clone, Copy)]
pub(super) struct Request {
    metric: Metric,
    form: Form,
    data_range: f32,
}

/// A request that suits images of one shape.
pub(super) struct Checked {
    row: Fidelity,
    function: &'static Function<Job>,
    layout: Layout,
    data_range: f32,
}

impl Request {
    fn reduction<'a, T: Element, const C: usize>(
        self,
        name: &'static str,
        a: Image<'a, T, C>,
        b: Image<'a, T, C>,
    ) -> Reduction<'a, f32, [f32; C]> {
        Reduction::new(Plan::new(name, Method::Fidelity(self), a.view).against(b.view))
    }

    pub(super) fn check(self, name: &str, shape: Shape) -> Result<Checked> {
        let (Request { metric, form, data_range }, Shape { element, channels, .. }) = (self, shape);
        let row = Fidelity { metric, form, element, channels };
        let suits = |known: &Fidelity| *known == row;
        let (_, function) =
            tables::find(ROWS, suits, format_args!("{name} of {channels}-channel {element}"))?;
        shape.check_sides()?;
        let layout = layout(row, shape.size(), 1).map_err(Error::of_job)?;
        let data_range = check_data_range(data_range).map_err(Error::of_job)?;
        Ok(Checked { row, function, layout, data_range })
    }
}

impl Checked {
    pub(super) fn scratch_bytes(&self) -> usize {
        self.layout.bytes(1)
    }

    /// # Safety
    /// The images have the shape that was checked. In the call's place, a map has a pixel for each
    /// window, `scores` has a float for each channel, and `scratch` has [`Self::scratch_bytes`].
    pub(super) unsafe fn run(
        self,
        call: Call,
        images: [job::Image; 2],
        map: Option<job::Image>,
        scores: usize,
        scratch: usize,
    ) -> Result<()> {
        let Checked { row, function, layout, data_range } = self;
        let (pairs, scores) = (Pairs::One(images), scores as _);
        let job = Job { row, pairs, layout, data_range, map, scores, scratch };
        // SAFETY: by this function's contract.
        unsafe { call.run(function, [job]) }
    }
}
