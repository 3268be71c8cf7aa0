//! Prints the least and the greatest pixel of a small image, on the host.

use rnpp::Image;

fn main() -> rnpp::Result<()> {
    let pixels = [12, 7, 200, 31, 5, 90];
    let image = Image::<u8>::new(&pixels, 3, 2)?;
    let [[least], [greatest]] = rnpp::min_max(image).get()?;
    println!("min {least}, max {greatest}");
    Ok(())
}
