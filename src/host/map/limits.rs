//! Thresholds, and the elementwise minimum and maximum.

use super::elements::{Complex, Element, first_complex_of, first_of};
use super::floats::{Balanced, integer_modulus, rounded};
use crate::job::map::Settings;

fn is_beyond<T: PartialOrd>(settings: &Settings, value: T, level: T) -> bool {
    if settings.above { value > level } else { value < level }
}

pub fn threshold<T: Element>(settings: &Settings, a: T) -> T {
    let beyond = is_beyond(settings, a, first_of(&settings.parameter));
    if beyond { first_of(&settings.constant) } else { a }
}

/// Compares the modulus of `a` with the level. Zero is left unchanged.
pub fn threshold_complex<T: Complex>(settings: &Settings, a: T) -> T {
    let (level, round) = (first_of::<T::Part>(&settings.parameter).real(), rounded::<T::Part>);
    let (size, limited) = if T::Part::IS_FLOAT {
        let z = Balanced::new(a.parts());
        let size = round(z.squares.sqrt());
        (round(size / z.factor), z.parts.map(|part| round(part / size) * level))
    } else {
        // NPP rounds both parts in the same direction, up or down: the one that moves the real part
        // towards zero for an upper threshold, and away from zero for a lower one.
        let (size, parts) = (integer_modulus(a.parts()).into(), a.parts().map(Element::real));
        let direct = if (parts[0] < 0.0) == settings.above { f64::ceil } else { f64::floor };
        (size, parts.map(|part| direct(round(round(part * level) / size))))
    };
    if size == 0.0 || !is_beyond(settings, size, level) {
        a
    } else if settings.replaces {
        first_complex_of(&settings.constant)
    } else {
        T::new(limited.map(T::Part::from_real))
    }
}

/// Returns `a` unless `b` is strictly less, so the result is `a` if either operand is NaN.
pub fn least<T: Element>(_: &Settings, a: T, b: T) -> T {
    if b < a { b } else { a }
}

pub fn greatest<T: Element>(_: &Settings, a: T, b: T) -> T {
    if b > a { b } else { a }
}

/// The minimum of each colour channel of two AC4 pixels. The alpha channel is copied from `a`.
pub fn least_colour<T: Element>(settings: &Settings, a: [T; 4], b: [T; 4]) -> [T; 4] {
    [0, 1, 2, 3].map(|at| if at == 3 { a[at] } else { least(settings, a[at], b[at]) })
}

pub fn greatest_colour<T: Element>(settings: &Settings, a: [T; 4], b: [T; 4]) -> [T; 4] {
    [0, 1, 2, 3].map(|at| if at == 3 { a[at] } else { greatest(settings, a[at], b[at]) })
}
