//! Cuts a patch out of an image, and finds it again by template matching, on the GPU.

use rnpp::cudarc::driver::CudaContext;
use rnpp::{Border, Image, ImageMut, Score};

const WIDTH: usize = 640;
const HEIGHT: usize = 480;
const PATCH: usize = 16;

fn main() -> rnpp::Result<()> {
    let stream = CudaContext::new(0)?.new_stream()?;
    let noise = |at: usize| (at.wrapping_mul(at).wrapping_mul(2_654_435_761) >> 24) as u8;
    let pixels = stream.clone_htod(&(0..WIDTH * HEIGHT).map(noise).collect::<Vec<_>>())?;
    let image = Image::<u8>::new(&pixels, WIDTH, HEIGHT)?;
    let patch = image.roi(300, 200, PATCH, PATCH)?;

    // The matching is only enqueued. `get` waits for the stream.
    let (across, down) = (WIDTH - PATCH + 1, HEIGHT - PATCH + 1);
    let mut scores = stream.alloc_zeros::<f32>(across * down)?;
    let output = ImageMut::new(&mut scores, across, down)?;
    rnpp::match_template(image, patch, Score::CorrelationCoefficient, Border::Valid, output)?;
    let [[x], [y]] = rnpp::arg_max(Image::new(&scores, across, down)?).get()?;
    println!("the patch is at ({x}, {y})");
    Ok(())
}
