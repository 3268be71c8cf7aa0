//! Integral images, and the standard deviations of windows that they give.

use super::call::Call;
use super::error::{Error, Result, require};
use super::tables::{self, images::DEVIATIONS};
use super::{Element, Image, ImageMut};
use crate::dispatch::functions;
use crate::job::integral::{Deviations, Integrand, Job, Target};
use rnpp_catalog::integral::{INTEGRALS, RectStdDev};

/// Writes the sum of the pixels above and to the left of each corner.
///
/// `sums` has one more row and one more column than `source`. It is of `f32`, or of `i32`, which wraps.
///
/// ```
/// use rnpp::{Image, ImageMut};
///
/// let mut sums = [0i32; 9];
/// rnpp::integral(Image::new(&[1, 2, 3, 4], 2, 2)?, ImageMut::new(&mut sums, 3, 3)?)?;
/// assert_eq!(sums, [0, 0, 0, 0, 1, 3, 0, 4, 10]);
/// # Ok::<(), rnpp::Error>(())
/// ```
pub fn integral<S: Element>(source: Image<u8>, sums: ImageMut<S>) -> Result<()> {
    integrate::<S, S>(source, sums, None)
}

/// Like [`integral`], and also writes the sums of the squares.
///
/// `squares` is of `f64`. If `sums` is of `i32`, it may also be of `i32`.
pub fn integral_with_squares<S: Element, Q: Element>(
    source: Image<u8>,
    sums: ImageMut<S>,
    squares: ImageMut<Q>,
) -> Result<()> {
    integrate(source, sums, Some(squares))
}

fn integrate<S: Element, Q: Element>(
    source: Image<u8>,
    mut sums: ImageMut<S>,
    mut squares: Option<ImageMut<Q>>,
) -> Result<()> {
    let types = (S::TYPE, squares.as_ref().map(|_| Q::TYPE));
    if !INTEGRALS.iter().any(|row| (row.sums, row.squares) == types) {
        let squares = types.1.map(|it| format!(" and squares of {it}")).unwrap_or_default();
        return Err(tables::unsupported(format_args!(
            "integral with sums of {}{squares}",
            types.0
        )));
    }
    source.view.shape.check_sides()?;
    let size = source.view.shape.size().map(|side| side + 1);
    let [of_sums, of_squares] = Integrand::of_outputs(types.0, types.1);
    let outputs = [
        Some((sums.memory.reborrow(), sums.shape, of_sums)),
        squares.as_mut().map(|image| (image.memory.reborrow(), image.shape, of_squares)),
    ];

    let (mut call, mut targets) = (Call::at(source.view.memory)?, [None; 2]);
    for (target, (memory, shape, integrand)) in
        targets.iter_mut().zip(outputs.into_iter().flatten())
    {
        shape.check_size("an integral", size)?;
        integrand.check_rows(source.height()).map_err(Error::of_job)?;
        *target = Some(Target { image: call.write(memory, shape)?, integrand, start: 0.0 });
    }
    let job = Job { source: call.read(source.view)?, targets };
    // SAFETY: each target has the type of its integrand, and one more row and column than the source.
    unsafe { call.run(&functions::integral, [job]) }
}

/// Writes the standard deviation of each window of `width` by `height` pixels, from the outputs of
/// [`integral_with_squares`].
///
/// `deviations` is smaller than the integrals by the size of the window. It is of `f32` if `squares` is
/// of `f64`, and otherwise of `i32`.
pub fn window_std_dev<S: Element, Q: Element, R: Element>(
    sums: Image<S>,
    squares: Image<Q>,
    width: usize,
    height: usize,
    mut deviations: ImageMut<R>,
) -> Result<()> {
    let suits =
        |row: &RectStdDev| (row.sums, row.squares, row.result) == (S::TYPE, Q::TYPE, R::TYPE);
    let (_, function) = tables::find(
        DEVIATIONS,
        suits,
        format_args!("window_std_dev from {} and {} to {}", S::TYPE, Q::TYPE, R::TYPE),
    )?;
    require!(
        (1..sums.width()).contains(&width) && (1..sums.height()).contains(&height),
        "a window of {width}x{height} is empty, or larger than the image"
    );
    squares.view.shape.check_size("the integral of squares", sums.view.shape.size())?;
    deviations.shape.check_size("the output", [sums.width() - width, sums.height() - height])?;

    let mut call = Call::at(sums.view.memory)?;
    let job = Deviations {
        sums: call.read(sums.view)?,
        squares: call.read(squares.view)?,
        output: call.write(deviations.memory.reborrow(), deviations.shape)?,
        window: [width, height],
        scale_factor: 0,
    };
    // SAFETY: the function has the images' types, and every window's corners are in the integrals.
    unsafe { call.run(function, [job]) }
}
